//! Takes a type apart into the scalars by which calling conventions classify it.

use std::alloc::Layout;
use std::ops::Range;

use objc_core::encoding::{Encoding, Field};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// An integer, a pointer or a bit-field.
    Integer,
    /// A floating-point number: `long double` if it has 16 bytes.
    Float,
}

pub(super) struct Scalar {
    pub kind: Kind,
    /// The bytes it occupies in the whole value.
    pub bytes: Range<usize>,
}

pub(super) fn layout_of(encoding: &Encoding) -> Result<Layout, String> {
    encoding.layout().ok_or_else(|| "the encoding does not give its size".into())
}

/// Every scalar in `encoding`. Arrays are spelled out, so this is for types that are small enough for registers.
pub(super) fn scalars(encoding: &Encoding) -> Result<Vec<Scalar>, String> {
    let mut found = Vec::new();
    collect(encoding, 0, &mut found)?;
    Ok(found)
}

fn collect(encoding: &Encoding, start: usize, found: &mut Vec<Scalar>) -> Result<(), String> {
    let bytes = start..start + layout_of(encoding)?.size();
    match encoding.unqualified() {
        Encoding::Float | Encoding::Double | Encoding::LongDouble => found.push(Scalar { kind: Kind::Float, bytes }),
        Encoding::Array { len: 0, .. } => {
            return Err("a flexible array and an empty one are encoded alike but passed differently".into());
        }
        Encoding::Array { element, .. } | Encoding::Complex(element) => {
            for start in bytes.step_by(layout_of(element)?.size().max(1)) {
                collect(element, start, found)?;
            }
        }
        Encoding::Struct(record) => collect_fields(record.fields.iter().flatten(), start, false, found)?,
        Encoding::Union(record) => collect_fields(record.fields.iter().flatten(), start, true, found)?,
        Encoding::Atomic(_) => return Err("compilers disagree on how an atomic aggregate is passed".into()),
        Encoding::Vector { .. } => return Err("vectors are not supported".into()),
        _ => found.push(Scalar { kind: Kind::Integer, bytes }),
    }
    Ok(())
}

fn collect_fields<'a>(
    fields: impl Iterator<Item = &'a Field>,
    start: usize,
    overlapping: bool,
    found: &mut Vec<Scalar>,
) -> Result<(), String> {
    let mut end = 0_usize;
    for field in fields {
        if let Encoding::BitField { width, placement: Some(placement) } = field.encoding.unqualified() {
            end = (placement.offset + width).div_ceil(8) as usize;
            if *width != 0 {
                found.push(Scalar { kind: Kind::Integer, bytes: start + placement.offset as usize / 8..start + end });
            }
        } else {
            let layout = layout_of(&field.encoding)?;
            let offset = if overlapping { 0 } else { end.next_multiple_of(layout.align()) };
            collect(&field.encoding, start + offset, found)?;
            end = offset + layout.size();
        }
    }
    Ok(())
}
