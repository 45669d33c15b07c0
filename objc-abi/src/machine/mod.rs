//! What depends on the processor: trampolines and the calling convention.
