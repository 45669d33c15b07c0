//! Sizes and alignments, by the C rules of the compilation target.

use std::alloc::Layout;
use std::ffi::{c_int, c_short, c_void};

use super::{BitPlacement, Encoding, Field};

impl Encoding {
    /// The size and alignment of this type on the compilation target.
    ///
    /// This is `None` if the encoding visibly leaves them open (`v`, `?`, `{Pt}`, Apple bit-fields, blank and omitted
    /// types, and anything holding one by value), or if the size exceeds `isize::MAX`.
    ///
    /// Encodings do not record packing or extra alignment, and clang leaves vector fields out. For such a struct the
    /// answer is that of the plain struct with the same encoding.
    pub fn layout(&self) -> Option<Layout> {
        use Encoding::*;
        match self {
            Char | UnsignedChar | Bool => Some(Layout::new::<u8>()),
            Short | UnsignedShort => Some(Layout::new::<c_short>()),
            Int | UnsignedInt => Some(Layout::new::<c_int>()),
            Long | UnsignedLong => Some(Layout::new::<i32>()),
            LongLong | UnsignedLongLong => Some(Layout::new::<i64>()),
            Int128 | UnsignedInt128 => Some(Layout::new::<i128>()),
            Float => Some(Layout::new::<f32>()),
            Double => Some(Layout::new::<f64>()),
            LongDouble => long_double(),
            CString | Atom | Class | Selector | Object { .. } | Block(_) | Pointer(_) => {
                Some(Layout::new::<*const c_void>())
            }
            Void | Unknown | Blank | Omitted | BitField { .. } => None,
            Array { len, element } => repeat(element.layout()?, *len),
            Vector { size, align, .. } => padded(*size, usize::try_from(*align).ok()?),
            Struct(record) => record_layout(record.fields.as_ref()?, false),
            Union(record) => record_layout(record.fields.as_ref()?, true),
            Complex(part) => repeat(part.layout()?, 2),
            Atomic(value) => atomic(value.layout()?),
            Qualified(_, inner) => inner.layout(),
        }
    }
}

fn padded(size: impl TryInto<usize>, align: usize) -> Option<Layout> {
    Some(Layout::from_size_align(size.try_into().ok()?, align).ok()?.pad_to_align())
}

fn repeat(element: Layout, len: u64) -> Option<Layout> {
    padded(len.checked_mul(element.size() as u64)?, element.align())
}

/// Clang widens a small atomic to a power of two and aligns it to its size.
fn atomic(value: Layout) -> Option<Layout> {
    let widest = if cfg!(any(target_arch = "x86_64", target_arch = "riscv32")) {
        16
    } else if cfg!(target_arch = "loongarch64") {
        8
    } else {
        2 * size_of::<usize>()
    };
    if value.size() > widest {
        return Some(value);
    }
    let size = value.size().next_power_of_two();
    padded(size, size)
}

/// Positions are counted in bits, as `u128` so that no field can overflow them.
fn record_layout(fields: &[Field], is_union: bool) -> Option<Layout> {
    let (mut end, mut align) = (0u128, 1);
    for field in fields {
        let free = if is_union { 0 } else { end };
        let (field_end, field_align) = match field.encoding.unqualified() {
            Encoding::BitField { width, placement } => {
                let unnamed = *width == 0 || field.name.as_deref() == Some("");
                place_bit_field(free, u128::from(*width), placement.as_ref()?, unnamed)?
            }
            other => {
                let layout = other.layout()?;
                (free.next_multiple_of(bits(layout.align())) + bits(layout.size()), layout.align())
            }
        };
        end = end.max(field_end);
        align = align.max(field_align);
    }
    padded(end.div_ceil(8), align)
}

/// The bit at which a bit-field ends, and the alignment it asks of its record.
fn place_bit_field(free: u128, width: u128, placement: &BitPlacement, unnamed: bool) -> Option<(u128, usize)> {
    // Windows compilers choose between two sets of rules, and the encoding does not say which.
    if cfg!(windows) {
        return None;
    }
    let storage = placement.storage.layout()?;
    let (unit, unit_align) = (bits(storage.size()), bits(storage.align()));
    let fits = width != 0 && free % unit_align + width <= unit;
    let start = if fits { free } else { free.next_multiple_of(unit_align) };
    // Any other offset betrays packing, extra alignment or an omitted field.
    if start != u128::from(placement.offset) || width > unit {
        return None;
    }
    let unnamed_fields_align =
        cfg!(all(any(target_arch = "arm", target_arch = "aarch64"), not(target_vendor = "apple")));
    Some((start + width, if unnamed && !unnamed_fields_align { 1 } else { storage.align() }))
}

fn bits(bytes: usize) -> u128 {
    bytes as u128 * 8
}

/// Rust has no `c_longdouble` to ask. A target that is not listed gets `None` rather than a guess.
fn long_double() -> Option<Layout> {
    let same_as_double = cfg!(any(
        target_env = "msvc",
        target_arch = "arm",
        all(target_arch = "aarch64", any(target_vendor = "apple", windows)),
        all(target_arch = "x86", target_os = "android"),
        all(target_arch = "powerpc64", any(target_env = "musl", target_os = "freebsd")),
    ));
    if same_as_double {
        Some(Layout::new::<f64>())
    } else if cfg!(all(target_arch = "x86", not(target_vendor = "apple"))) {
        padded(12, 4)
    } else if cfg!(any(target_arch = "s390x", target_os = "emscripten")) {
        padded(16, 8)
    } else if cfg!(any(
        target_arch = "x86",
        target_arch = "x86_64",
        target_arch = "aarch64",
        target_arch = "riscv32",
        target_arch = "riscv64",
        target_arch = "loongarch64",
        target_arch = "wasm32",
        all(target_arch = "powerpc64", target_os = "linux"),
    )) {
        padded(16, 16)
    } else {
        None
    }
}
