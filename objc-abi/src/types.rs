//! Method encodings, each parsed once, and what they amount to in Rust.

use std::ffi::{CStr, c_void};
use std::sync::{LazyLock, OnceLock};

use foldhash::HashMap;
use objc_core::__abi::Mutex;
use objc_core::__abi::{self, CValue, type_info};
use objc_core::encoding::{Encoding, MethodEncoding};
use objc_core::{AnyObject, Id, Imp, Sel, Signature, TypeInfo};

use crate::machine::CallLayout;
use crate::names::{self, c_string};

/// A method encoding, with all that is worked out from it. There is one for each text, and it is never freed.
pub(crate) struct Types {
    pub(crate) text: &'static CStr,
    /// `None` if the text is malformed, which the C functions allow.
    pub(crate) parsed: Option<MethodEncoding>,
    /// The signature of an invocation, which holds each value as data.
    pub(crate) data_signature: &'static Signature,
    /// The signature of an Objective-C method. A getter's or setter's has real Rust types, so that it can be observed.
    pub(crate) method_signature: &'static Signature,
    layout: OnceLock<Result<CallLayout, String>>,
    /// The IMP that turns a call of these types into an invocation.
    pub(crate) forwarder: OnceLock<Imp>,
}

impl Types {
    pub(crate) fn of(text: &CStr) -> &'static Self {
        static KNOWN: LazyLock<Mutex<HashMap<&'static CStr, &'static Types>>> = LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock();
        known.get(text).copied().unwrap_or_else(|| {
            let types = &*Box::leak(Box::new(Self::new(Box::leak(text.into()))));
            known.insert(types.text, types);
            types
        })
    }

    pub(crate) fn of_signature(signature: &Signature) -> &'static Self {
        Self::of(&c_string(&signature.type_encoding()))
    }

    fn new(text: &'static CStr) -> Self {
        let encoding = names::keep(names::from_c(text));
        let parsed = encoding.parse::<MethodEncoding>().ok();
        let result = parsed.as_ref().map_or(&Encoding::Void, MethodEncoding::result);
        let parameters: Vec<_> =
            parsed.iter().flat_map(MethodEncoding::arguments).skip(2).map(|a| &a.encoding).collect();
        let infos = parameters.iter().map(|parameter| rust_type(parameter).info).collect();
        // SAFETY: `rust_type` chose each of these types from this encoding.
        let data_signature = unsafe { __abi::signature_of_data(infos, rust_type(result).info, encoding) };
        let accessor = match (result.unqualified(), &parameters[..]) {
            (Encoding::Void, [value]) => rust_type(value).accessors.map(|[_, setter]| setter),
            (result, []) => rust_type(result).accessors.map(|[getter, _]| getter),
            _ => None,
        };
        let method_signature = accessor.filter(|_| parsed.is_some()).unwrap_or(data_signature);
        Self { text, parsed, data_signature, method_signature, layout: OnceLock::new(), forwarder: OnceLock::new() }
    }

    /// Where the arguments and result go in a call.
    pub(crate) fn layout(&self) -> Result<&CallLayout, String> {
        let new = || match self.parsed.as_ref().filter(|parsed| parsed.arguments().len() >= 2) {
            Some(parsed) => CallLayout::new(parsed),
            None => Err("it is not the encoding of a method".into()),
        };
        self.layout
            .get_or_init(new)
            .as_ref()
            .map_err(|cause| format!("cannot call with the types {:?}: {cause}", self.text))
    }

    pub(crate) fn returns_in_memory(&self) -> bool {
        self.layout().is_ok_and(CallLayout::returns_in_memory)
    }

    /// The type of an argument, counting `self` and `_cmd`.
    pub(crate) fn argument(&self, index: usize) -> Option<&Encoding> {
        Some(&self.parsed.as_ref()?.arguments().get(index)?.encoding)
    }

    pub(crate) fn argument_count(&self) -> usize {
        self.parsed.as_ref().map_or(0, |parsed| parsed.arguments().len())
    }

    pub(crate) fn result(&self) -> Option<&Encoding> {
        self.parsed.as_ref().map(MethodEncoding::result)
    }
}

struct RustType {
    info: &'static TypeInfo,
    /// The signatures of a getter and of a setter.
    accessors: Option<[&'static Signature; 2]>,
}

/// The Rust type of a value that a key can get and set.
#[cfg(feature = "foundation")]
pub(crate) fn accessor_type(encoding: &Encoding) -> Option<&'static TypeInfo> {
    let RustType { info, accessors } = rust_type(encoding);
    accessors.map(|_| info)
}

fn rust_type(encoding: &Encoding) -> RustType {
    macro_rules! value {
        ($type:ty) => {
            value!($type, $type)
        };
        ($type:ty, $parameter:ty) => {
            RustType {
                info: type_info::<$type>(),
                accessors: Some([Signature::of::<(), $type>(), Signature::of::<($parameter,), ()>()]),
            }
        };
    }
    let other = |info| RustType { info, accessors: None };
    match encoding.unqualified() {
        Encoding::Bool => value!(bool),
        Encoding::Char => value!(i8),
        Encoding::UnsignedChar => value!(u8),
        Encoding::Short => value!(i16),
        Encoding::UnsignedShort => value!(u16),
        Encoding::Int | Encoding::Long => value!(i32),
        Encoding::UnsignedInt | Encoding::UnsignedLong => value!(u32),
        Encoding::LongLong => value!(i64),
        Encoding::UnsignedLongLong => value!(u64),
        Encoding::Float => value!(f32),
        Encoding::Double => value!(f64),
        // A setter borrows, since C may give it what cannot be retained: a block on the stack, or a dying object.
        Encoding::Object { .. } | Encoding::Class | Encoding::Block(_) => {
            value!(Option<Id<AnyObject>>, Option<&AnyObject>)
        }
        Encoding::Void => other(type_info::<()>()),
        Encoding::Selector => other(type_info::<Option<Sel>>()),
        Encoding::Pointer(_) | Encoding::CString | Encoding::Atom => other(type_info::<*mut c_void>()),
        _ => other(type_info::<CValue>()),
    }
}
