// Usage: node run.mjs MODULE.wasm. A failed assertion in the module prints its message and traps.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const print = (start, length) => console.log(Buffer.from(instance.exports.memory.buffer, start, length).toString());
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { host: { print } });

// Each call into a module may run its constructors again, so each part is a call of its own.
for (const part of ["sends", "run_time_classes", "observers", "foundation"]) {
  assert.equal(instance.exports[part](), 1);
  console.log(`${part} ... ok`);
}
