//! Where each argument of a method lives, worked out from its type encoding.

use std::alloc::Layout;

use objc_core::encoding::{Encoding, MethodEncoding};

use super::arch;
use super::frame::{Chunk, Frame, Passing, Taken};
use super::scalars::layout_of;

/// The most bytes that a call's arguments and result may have together.
const MAX_BYTES: usize = 1 << 24;

/// The places of a C function's arguments and result.
pub(crate) struct CallLayout {
    pub(super) arguments: Vec<Value>,
    pub(super) result: Value,
    pub(super) x87_results: usize,
    pub(super) stack_chunks: usize,
    /// The length of a buffer that holds a copy of every value.
    pub(super) copy_chunks: usize,
}

impl CallLayout {
    pub(crate) fn new(types: &MethodEncoding) -> Result<Self, String> {
        let (mut taken, mut copy_chunks) = (Taken::default(), 0);
        let mut place = |encoding: &Encoding, convention: Convention| {
            let encoding = as_passed(encoding);
            let layout = if *encoding == Encoding::Void { Layout::new::<()>() } else { layout_of(encoding)? };
            if layout.align() > align_of::<Chunk>() {
                return Err("its alignment is too large".to_owned());
            }
            let copy_at = copy_chunks;
            copy_chunks += layout.size().div_ceil(size_of::<Chunk>());
            if copy_chunks > MAX_BYTES / size_of::<Chunk>() {
                return Err(format!("the call would pass more than {MAX_BYTES} bytes"));
            }
            let passing = match layout.size() {
                0 => Passing::Direct(Vec::new()),
                _ => convention(encoding, layout, &mut taken)?,
            };
            let signed = matches!(encoding, Encoding::Char | Encoding::Short | Encoding::Int | Encoding::Long);
            Ok(Value { size: layout.size(), signed, passing, copy_at })
        };

        let result = place(types.result(), arch::place_result)
            .map_err(|why| format!("cannot return `{}` from `{types}`: {why}", types.result()))?;
        let arguments = types.arguments().iter().enumerate().map(|(index, argument)| {
            let encoding = &argument.encoding;
            match encoding.unqualified() {
                Encoding::Void => Err("it is void".to_owned()),
                // An array parameter is a pointer, though it is encoded as it was declared.
                Encoding::Array { .. } => place(&Encoding::CString, arch::place_argument),
                _ => check_offsets(types, index).and_then(|()| place(encoding, arch::place_argument)),
            }
            .map_err(|why| format!("cannot pass `{encoding}`, argument {index} of `{types}`: {why}"))
        });
        Ok(CallLayout {
            arguments: arguments.collect::<Result<_, _>>()?,
            x87_results: arch::x87_results(&result.passing),
            result,
            stack_chunks: taken.stack.div_ceil(size_of::<Chunk>()),
            copy_chunks,
        })
    }

    /// Whether the caller passes the address at which the result is to be written.
    pub(crate) fn returns_in_memory(&self) -> bool {
        matches!(self.result.passing, Passing::Indirect(_))
    }

    /// The size in bytes of an argument. The receiver has index 0.
    pub(crate) fn argument_size(&self, index: usize) -> usize {
        self.arguments[index].size
    }

    pub(crate) fn result_size(&self) -> usize {
        self.result.size
    }
}

type Convention = fn(&Encoding, Layout, &mut Taken) -> Result<Passing, String>;

/// Qualifiers change nothing, and an atomic scalar is passed as the scalar.
fn as_passed(encoding: &Encoding) -> &Encoding {
    match encoding.unqualified() {
        Encoding::Atomic(value) if !is_record(value) && !matches!(**value, Encoding::Complex(_)) => as_passed(value),
        other => other,
    }
}

fn is_record(encoding: &Encoding) -> bool {
    matches!(encoding.unqualified(), Encoding::Struct(_) | Encoding::Union(_))
}

/// A record's encoding omits packing, extra alignment and vector fields, but the offsets around it betray them.
fn check_offsets(types: &MethodEncoding, index: usize) -> Result<(), String> {
    let argument = &types.arguments()[index];
    let end = match types.arguments().get(index + 1) {
        Some(next) => next.offset.map(|offset| offset.bytes),
        None => types.frame_size().and_then(|size| size.try_into().ok()),
    };
    let room = argument.offset.zip(end).and_then(|(start, end)| usize::try_from(end.checked_sub(start.bytes)?).ok());
    match (room, argument.encoding.layout().map(|layout| layout.size())) {
        // Some compilers round each argument up to a word.
        (Some(room), Some(size))
            if is_record(&argument.encoding) && !(size..=size.next_multiple_of(8)).contains(&room) =>
        {
            Err(format!("its fields make {size} bytes but it takes {room}, so it is packed, aligned or holds a vector"))
        }
        _ => Ok(()),
    }
}

/// One argument, or the result.
pub(super) struct Value {
    pub size: usize,
    signed: bool,
    pub passing: Passing,
    copy_at: usize,
}

impl Value {
    /// This value's part of a buffer of [`CallLayout::copy_chunks`].
    pub fn copy_in(&self, buffer: *mut Chunk) -> *mut u8 {
        buffer.wrapping_add(self.copy_at).cast()
    }

    /// Copies the value from `source` to its places.
    ///
    /// # Safety
    /// `source` has `self.size` bytes. `frame` is one of this value's layout, with the address of an indirect value
    /// set.
    pub unsafe fn store(&self, source: *const u8, frame: Frame) {
        // SAFETY: every range lies within the value, and fits its place, which is at least an aligned word.
        unsafe {
            match &self.passing {
                Passing::Direct(parts) => {
                    for (bytes, place) in parts {
                        // Objective-C code expects a narrow integer to arrive extended.
                        let negative = self.signed && source.add(self.size - 1).cast::<i8>().read() < 0;
                        frame.address(*place).cast::<i64>().write(-i64::from(negative));
                        frame.address(*place).copy_from(source.add(bytes.start), bytes.len());
                    }
                }
                Passing::Indirect(place) => frame.address(*place).cast::<*mut u8>().read().copy_from(source, self.size),
            }
        }
    }

    /// Copies the value from its places to `destination`.
    ///
    /// # Safety
    /// `destination` has room for `self.size` bytes, and `frame` holds this value.
    pub unsafe fn load(&self, frame: Frame, destination: *mut u8) {
        // SAFETY: every range lies within the value, and fits its place.
        unsafe {
            match &self.passing {
                Passing::Direct(parts) => {
                    for (bytes, place) in parts {
                        destination.add(bytes.start).copy_from(frame.address(*place), bytes.len());
                    }
                }
                Passing::Indirect(place) => {
                    destination.copy_from(frame.address(*place).cast::<*const u8>().read(), self.size)
                }
            }
        }
    }
}
