//! Safe code can call what the macros call. Whatever it hands over is checked like their output.

use objc_core::__private::{Definitions, MethodBlock, MethodDeclaration, Role, inventory};
use objc_core::ErrorKind::{TypeMismatch, UnsafeMethod};
use objc_core::prelude::*;

use crate::support::refused;

#[objc_class]
#[derive(Default)]
struct Pebble;

#[objc_class]
#[derive(Default)]
struct Boulder {
    tons: u64,
}

static WEIGHT: MethodDeclaration = MethodDeclaration::new("weight");
static RELEASE: MethodDeclaration = MethodDeclaration::new("release");
static COLOUR: MethodDeclaration = MethodDeclaration::new("colour");

fn define(methods: &mut Definitions) {
    methods.mark_unsafe();
    methods.add(Role::Instance, &WEIGHT, |this: &Boulder| this.tons);
    methods.add(Role::Instance, &RELEASE, |_: &Pebble| {});
    methods.add(Role::Instance, &COLOUR, |_: &Pebble| 7_u8);
}

inventory::submit!(MethodBlock::of::<Pebble>(None, None, false, define));

#[test]
fn a_definition_for_another_class_or_a_reserved_selector_never_runs() {
    let pebble = Pebble::new();
    refused::<u64>(try_msg_send![pebble, weight], TypeMismatch, "Boulder");
    refused::<()>(try_msg_send![pebble, release], UnsafeMethod, "release");
}

#[test]
fn a_declaration_vouches_for_no_types() {
    let pebble = Pebble::new();
    let colour: u8 = msg_send![pebble, colour];
    assert_eq!(colour, 7);
    // The guard is open by now, and lets in only the caller's own function.
    let own = COLOUR
        .send_declared::<0, objc_core::__private::Encoded, _, _, _>(&*pebble, (), |_: &Pebble| String::from("grey"));
    assert_eq!(own, "grey");
}
