//! Reads a function's language-specific data area: the table of its landing pads and catch clauses.
//!
//! The area has a header, then call sites sorted by address, then chains of actions, and last the caught types, which
//! are indexed backwards from their end.

use std::ffi::c_void;
use std::ptr;

/// Where a frame wants control while an exception passes.
#[derive(Debug, PartialEq)]
pub(super) struct Landing {
    pub address: usize,
    /// The number of the clause that catches, or zero if there are only clean-ups to run.
    pub clause: usize,
    /// The type that the clause names: null for `@catch (...)`, `@finally` and clean-ups.
    pub caught_type: *const c_void,
}

/// The table uses a pointer encoding that no compiler for this target writes.
#[derive(Debug, PartialEq)]
pub(super) struct Unreadable;

const OMITTED: u8 = 0xff;
const INDIRECT: u8 = 0x80;
const RELATIVE_TO_ITSELF: u8 = 0x10;

/// The landing for an exception raised at `address`, with the first clause that `catches`. A catch-all
/// names null.
///
/// # Safety
/// `area` is the data area of the function that starts at `function`.
pub(super) unsafe fn find_landing(
    area: *const u8,
    function: usize,
    address: usize,
    catches: impl Fn(*const c_void) -> bool,
) -> Result<Option<Landing>, Unreadable> {
    let mut reader = Reader(area);
    // SAFETY: each read follows the format of the area.
    unsafe {
        let pads = match reader.read() {
            OMITTED => function,
            encoding => reader.pointer(encoding)?,
        };
        let type_encoding = reader.read();
        let types_end = if type_encoding == OMITTED { ptr::null() } else { reader.end_of_table() };
        let site_encoding = reader.read();
        let actions = reader.end_of_table();

        let (pad, action) = loop {
            if reader.0 >= actions {
                return Ok(None);
            }
            let mut field = || reader.number(site_encoding);
            let (start, len, pad, action) = (function + field()?, field()?, field()?, reader.leb128(false));
            if (start..start + len).contains(&address) {
                break (pad, action);
            }
        };
        if pad == 0 {
            return Ok(None);
        }
        let clean_up = Landing { address: pads + pad, clause: 0, caught_type: ptr::null() };
        let mut has_clean_up = action == 0;
        let mut next = (action != 0).then(|| actions.add(action - 1));
        while let Some(record) = next {
            reader.0 = record;
            let clause = reader.leb128(true);
            let link = reader.0;
            next = Some(reader.leb128(true) as isize).filter(|&distance| distance != 0).map(|to| link.offset(to));
            has_clean_up |= clause == 0;
            // A negative number is a C++ exception specification.
            if clause as isize > 0 {
                let entry = Reader(types_end.sub(clause * fixed_size(type_encoding)?)).pointer(type_encoding)?;
                let caught_type = ptr::with_exposed_provenance::<c_void>(entry);
                if catches(caught_type) {
                    return Ok(Some(Landing { clause, caught_type, ..clean_up }));
                }
            }
        }
        Ok(has_clean_up.then_some(clean_up))
    }
}

fn fixed_size(encoding: u8) -> Result<usize, Unreadable> {
    match encoding & 0x07 {
        2 => Ok(2),
        3 => Ok(4),
        0 | 4 => Ok(8),
        _ => Err(Unreadable),
    }
}

/// A position in a data area.
struct Reader(*const u8);

impl Reader {
    /// # Safety
    /// The area has a `T` here.
    unsafe fn read<T>(&mut self) -> T {
        let place = self.0.cast::<T>();
        self.0 = place.wrapping_add(1).cast();
        // SAFETY: the `T` is inside the area, which is never written.
        unsafe { place.read_unaligned() }
    }

    /// # Safety
    /// The area has a LEB128 number here.
    unsafe fn leb128(&mut self, signed: bool) -> usize {
        let (mut value, mut shift) = (0, 0);
        loop {
            // SAFETY: the number goes on until a byte lacks its top bit.
            let byte: u8 = unsafe { self.read() };
            value |= usize::from(byte & 0x7f).unbounded_shl(shift);
            shift += 7;
            if byte & 0x80 == 0 {
                return if signed && byte & 0x40 != 0 { value | usize::MAX.unbounded_shl(shift) } else { value };
            }
        }
    }

    /// Reads a distance, and returns the address that it leads to.
    ///
    /// # Safety
    /// The area has a LEB128 number here.
    unsafe fn end_of_table(&mut self) -> *const u8 {
        // SAFETY: a distance is a LEB128 number.
        let distance = unsafe { self.leb128(false) };
        self.0.wrapping_add(distance)
    }

    /// # Safety
    /// The area has a number of this encoding here.
    unsafe fn number(&mut self, encoding: u8) -> Result<usize, Unreadable> {
        // SAFETY: the low bits of the encoding give the type of the number that is here.
        Ok(unsafe {
            match encoding & 0x0f {
                0x0 | 0x4 | 0xc => self.read(),
                0x1 => self.leb128(false),
                0x2 => self.read::<u16>().into(),
                0x3 => self.read::<u32>() as usize,
                0x9 => self.leb128(true),
                0xa => self.read::<i16>() as usize,
                0xb => self.read::<i32>() as usize,
                _ => return Err(Unreadable),
            }
        })
    }

    /// # Safety
    /// The area has a pointer of this encoding here.
    unsafe fn pointer(&mut self, encoding: u8) -> Result<usize, Unreadable> {
        let base = match encoding & 0x70 {
            0 => 0,
            RELATIVE_TO_ITSELF => self.0.addr(),
            _ => return Err(Unreadable),
        };
        // SAFETY: a pointer is stored as a number, and an indirect one leads to a word of the same image.
        unsafe {
            Ok(match self.number(encoding)? {
                0 => 0,
                offset if encoding & INDIRECT == 0 => base.wrapping_add(offset),
                offset => ptr::with_exposed_provenance::<usize>(base.wrapping_add(offset)).read_unaligned(),
            })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_call_site_gets_its_own_clauses() {
        #[rustfmt::skip]
        let area = [
            OMITTED, 0x03, 43, 0x01, 21,
            // Call sites: no pad, a clean-up, two typed clauses, the same and a clean-up, a catch-all.
            0, 10, 0, 0,   10, 10, 50, 0,   20, 10, 60, 3,   30, 10, 70, 5,   40, 10, 0x80, 1, 7,
            // Actions, each linked back to the one before but for the last.
            1, 0,   2, 0x7d,   0, 0x7d,   3, 0,
            // Types 3, 2 and 1.
            0, 0, 0, 0,   22, 0, 0, 0,   11, 0, 0, 0,
        ];
        let find = |offset: usize, thrown: usize| {
            // SAFETY: the area is well formed.
            let landing = unsafe {
                find_landing(area.as_ptr(), 1000, 1000 + offset, |caught| [0, thrown].contains(&caught.addr()))
            };
            landing.unwrap().map(|landing| (landing.address, landing.clause))
        };
        assert_eq!([find(9, 11), find(50, 11), find(25, 33)], [None; 3]);
        assert_eq!([find(10, 11), find(39, 33)], [Some((1050, 0)), Some((1070, 0))]);
        assert_eq!([find(20, 11), find(29, 22), find(30, 11)], [Some((1060, 1)), Some((1060, 2)), Some((1070, 1))]);
        assert_eq!(find(40, 33), Some((1128, 3)));
    }
}
