//! What a reload of 100 classes of 10 methods takes and keeps, and what a send costs before and after.

#[path = "../tests/main/build.rs"]
mod build;

use std::fs;
use std::hint::black_box;
use std::time::{Duration, Instant};

use objc_core::prelude::*;
use shared as _;

const RELOADS: usize = 1000;

fn source(version: u32) -> String {
    let methods: String = (0..10)
        .map(|index| format!("#[objc_method] fn step{index}(&self) -> u32 {{ self.size + {version} }}"))
        .collect();
    let class = |index| {
        format!(
            "#[objc_class] #[derive(Default)] struct C{index} {{ size: u32 }} #[objc_class] impl C{index} {{ {methods} }}"
        )
    };
    (0..100).map(class).collect()
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The least of 200 rounds, in nanoseconds for each send.
#[inline(never)]
fn time_sends(object: &AnyObject) -> f64 {
    let round = |_| timed(|| (0..100_000).for_each(|_| _ = black_box::<u32>(msg_send![black_box(object), step0])));
    (0..200).map(round).min().unwrap_or_default().as_secs_f64() * 1e4
}

/// The bytes in use on glibc's heap. A program that shares the standard library cannot replace its allocator.
fn heap() -> usize {
    unsafe extern "C" {
        safe fn mallinfo2() -> Info;
    }
    #[repr(C)]
    struct Info([usize; 10]);
    let Info(info) = mallinfo2();
    info[4] + info[7]
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

fn main() {
    let versions = [1, 2].map(|version| fs::read(build::build("many", &source(version))).unwrap());
    let path = build::dependencies().with_file_name("plugins/many/libmany.so");
    let mut plugin = build::load(&path).unwrap();
    let objects: Vec<_> = plugin.classes().iter().map(|class| class.instantiate().unwrap()).collect();
    let (send_before, heap_before) = (time_sends(&objects[0]), heap());
    let mut times = Vec::with_capacity(RELOADS);
    for round in 0..RELOADS {
        fs::write(&path, &versions[round % 2]).unwrap();
        times.push(timed(|| assert_eq!(build::reload(&mut plugin).unwrap().kept.len(), 100)));
        objects
            .iter()
            .for_each(|object| assert_eq!(object.send::<(), u32>(sel!(step0), ()).unwrap(), round as u32 % 2 + 1));
    }
    let (send_after, kept) = (time_sends(&objects[0]), (heap() - heap_before) / RELOADS);
    println!("| Work | Figure |\n|---|--:|");
    println!("| A reload, `dlopen` included: median of the first 100 | {:.1} ms |", median(times[..100].to_vec()));
    println!("| The same, of the last 100 | {:.1} ms |", median(times[RELOADS - 100..].to_vec()));
    println!("| The library's file | {} KB |", versions[0].len() / 1000);
    println!("| Heap kept for each reload, the loader's included | {} KB |", kept / 1000);
    println!("| An erased send before the first reload | {send_before:.2} ns |");
    println!("| An erased send after the last | {send_after:.2} ns |");
}
