//! Apple's ivar layouts: which words of an instance hold strong references, and which hold weak ones.

use std::ffi::{CStr, CString};

use objc_core::__abi::{self, Mutex, is_under_construction};
use objc_core::Class;

use super::ivars::{Ownership, own_ivars};
use crate::c::{MaybeClass, Text};
use crate::failure::warn;

const WORD: usize = size_of::<usize>();
const LONGEST_RUN: usize = 15;

/// On a class: its strong and its weak layout, once they have been set or asked for.
#[derive(Default)]
struct Layouts(Mutex<[Option<&'static CStr>; 2]>);

/// Each byte says how many words to skip and then how many to take, counting from the class's own first word.
fn describe(class: &Class, ownership: Ownership) -> CString {
    let (ivars, mut bytes) = (own_ivars(class), Vec::<u8>::new());
    let mut next = ivars.first().map_or(0, |first| (first.offset() as usize).div_ceil(WORD));
    for ivar in ivars.iter().filter(|ivar| ivar.ownership() == ownership) {
        for word in (ivar.offset() as usize / WORD..).take(ivar.size() / WORD) {
            let skipped = word - std::mem::replace(&mut next, word + 1);
            match bytes.last_mut().filter(|run| skipped == 0 && usize::from(**run & 0xF) < LONGEST_RUN) {
                Some(run) => *run += 1,
                None => {
                    bytes.extend(std::iter::repeat_n(0xF0, skipped / LONGEST_RUN));
                    bytes.push(((skipped % LONGEST_RUN) as u8) << 4 | 1);
                }
            }
        }
    }
    CString::new(bytes).expect("each byte counts a word")
}

fn get(class: MaybeClass, ownership: Ownership) -> Text<'static> {
    let Some(class) = class else { return Text::NULL };
    let described = describe(class, ownership);
    let mut layouts = __abi::attachment::<Layouts>(class).0.lock();
    let layout = &mut layouts[usize::from(ownership == Ownership::Weak)];
    if layout.is_none() && !described.is_empty() {
        *layout = Some(Box::leak(described.into_boxed_c_str()));
    }
    (*layout).into()
}

fn set(class: MaybeClass, ownership: Ownership, layout: Text) {
    match class {
        Some(class) if is_under_construction(class) => {
            let kept = layout.get().map(|layout| &*Box::leak(layout.into()));
            __abi::attachment::<Layouts>(class).0.lock()[usize::from(ownership == Ownership::Weak)] = kept;
        }
        Some(class) => warn(format_args!("cannot set an ivar layout of {class}, which is registered")),
        None => {}
    }
}

#[unsafe(no_mangle)]
extern "C" fn class_getIvarLayout(class: MaybeClass) -> Text<'static> {
    get(class, Ownership::Strong)
}

#[unsafe(no_mangle)]
extern "C" fn class_getWeakIvarLayout(class: MaybeClass) -> Text<'static> {
    get(class, Ownership::Weak)
}

#[unsafe(no_mangle)]
extern "C" fn class_setIvarLayout(class: MaybeClass, layout: Text) {
    set(class, Ownership::Strong, layout);
}

#[unsafe(no_mangle)]
extern "C" fn class_setWeakIvarLayout(class: MaybeClass, layout: Text) {
    set(class, Ownership::Weak, layout);
}
