//! The parsed form of a type, and the one-byte codes that parsing and printing share.

/// One C or Objective-C type, as `@encode` describes it.
///
/// Equality is structural: `@` differs from `@"Cat"`, and `^{Pt}` from `^{Pt=dd}`.
///
/// A tree built by hand is not checked. Keep it within [`MAX_DEPTH`](Self::MAX_DEPTH), since printing, sizing and
/// dropping it all recurse.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Encoding {
    /// `c`: `char` or `signed char`.
    Char,
    /// `C`: `unsigned char`.
    UnsignedChar,
    /// `s`: `short`.
    Short,
    /// `S`: `unsigned short`.
    UnsignedShort,
    /// `i`: `int`.
    Int,
    /// `I`: `unsigned int`.
    UnsignedInt,
    /// `l`: a 32-bit `long`. Compilers write a 64-bit `long` as `q`.
    Long,
    /// `L`: a 32-bit `unsigned long`.
    UnsignedLong,
    /// `q`: a signed 64-bit integer.
    LongLong,
    /// `Q`: an unsigned 64-bit integer.
    UnsignedLongLong,
    /// `t`: `__int128`.
    Int128,
    /// `T`: `unsigned __int128`.
    UnsignedInt128,
    /// `B`: `_Bool`.
    Bool,
    /// `f`: `float`.
    Float,
    /// `d`: `double`.
    Double,
    /// `D`: `long double`.
    LongDouble,
    /// `v`: `void`.
    Void,
    /// `*`: a pointer to any `char` type.
    CString,
    /// `%`: a uniqued C string.
    Atom,
    /// `#`: `Class`.
    Class,
    /// `:`: `SEL`.
    Selector,
    /// `?`: an unknown type, usually the function behind a function pointer.
    Unknown,
    /// A space: a number for which clang has no code, such as `_Float16` or `__float128`.
    Blank,
    /// No text at all: what clang writes for a vector, a `_BitInt` or a C++ member pointer.
    Omitted,
    /// `@` or `@"Cat<Pet>"`: an object pointer.
    Object {
        /// The class, if one is named.
        class: Option<String>,
        /// The protocols, in written order.
        protocols: Vec<String>,
    },
    /// `@?`, or `@?<v@?i>` with its signature: a block.
    Block(Option<Box<BlockSignature>>),
    /// `^i`: a pointer.
    Pointer(Box<Encoding>),
    /// `[4i]`: an array.
    Array {
        /// The number of elements; zero for a flexible array member.
        len: u64,
        /// The type of each element.
        element: Box<Encoding>,
    },
    /// `![16,16f]`: a vector, as GCC writes it.
    Vector {
        /// The size of the whole vector in bytes.
        size: u64,
        /// Its alignment in bytes.
        align: u64,
        /// The type of each lane.
        element: Box<Encoding>,
    },
    /// `{Pt=dd}`: a struct or C++ class.
    Struct(Record),
    /// `(Num=if)`: a union.
    Union(Record),
    /// `b5` (Apple) or `b0I5` (GNU): a bit-field.
    BitField {
        /// The width in bits.
        width: u64,
        /// What the GNU form adds.
        placement: Option<BitPlacement>,
    },
    /// `jd`: a `_Complex` number.
    Complex(Box<Encoding>),
    /// `Ai`: an `_Atomic` value.
    Atomic(Box<Encoding>),
    /// `r*`: a qualified type. Several qualifiers nest, the first outermost.
    Qualified(Qualifier, Box<Encoding>),
}

impl Encoding {
    /// How many types may enclose another in parsed text. Each pointer, qualifier, array, record and so on is a level.
    pub const MAX_DEPTH: usize = 64;

    /// The type under any leading qualifiers.
    pub fn unqualified(&self) -> &Encoding {
        let mut encoding = self;
        while let Encoding::Qualified(_, inner) = encoding {
            encoding = inner;
        }
        encoding
    }
}

/// The tag and fields of a struct or union.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Record {
    /// The tag with any C++ template arguments; `?` if the record is anonymous.
    pub name: String,
    /// The fields, or `None` if they are not spelled out, as in `{Pt}`.
    pub fields: Option<Vec<Field>>,
}

/// One member of a [`Record`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The quoted name, found in instance variable encodings. It is empty for an anonymous member.
    pub name: Option<String>,
    /// The member's type.
    pub encoding: Encoding,
}

/// Where a GNU bit-field lies, and its declared type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BitPlacement {
    /// The distance in bits from the start of the record.
    pub offset: u64,
    /// The declared integer type.
    pub storage: Box<Encoding>,
}

/// The types of a block, from an extended encoding.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BlockSignature {
    /// What the block returns.
    pub result: Encoding,
    /// Its arguments, starting with the block itself.
    pub arguments: Vec<Encoding>,
}

/// A prefix that leaves a type's layout unchanged. As a `u8` it is its code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum Qualifier {
    /// `r`: `const`.
    Const = b'r',
    /// `n`: `in`.
    In = b'n',
    /// `N`: `inout`.
    InOut = b'N',
    /// `o`: `out`.
    Out = b'o',
    /// `O`: `bycopy`.
    ByCopy = b'O',
    /// `R`: `byref`.
    ByRef = b'R',
    /// `V`: `oneway`.
    OneWay = b'V',
    /// `|`: hidden from the garbage collector of GCC's runtime.
    GcInvisible = b'|',
}

impl Qualifier {
    #[inline]
    pub(crate) fn from_code(code: u8) -> Option<Self> {
        use Qualifier::*;
        [Const, In, InOut, Out, ByCopy, ByRef, OneWay, GcInvisible].into_iter().find(|&known| known as u8 == code)
    }
}

/// The types a bit-field can be declared with.
pub(super) static INTEGERS: [(u8, Encoding); 13] = [
    (b'c', Encoding::Char),
    (b'C', Encoding::UnsignedChar),
    (b's', Encoding::Short),
    (b'S', Encoding::UnsignedShort),
    (b'i', Encoding::Int),
    (b'I', Encoding::UnsignedInt),
    (b'l', Encoding::Long),
    (b'L', Encoding::UnsignedLong),
    (b'q', Encoding::LongLong),
    (b'Q', Encoding::UnsignedLongLong),
    (b't', Encoding::Int128),
    (b'T', Encoding::UnsignedInt128),
    (b'B', Encoding::Bool),
];

static OTHER_LEAVES: [(u8, Encoding); 10] = [
    (b'f', Encoding::Float),
    (b'd', Encoding::Double),
    (b'D', Encoding::LongDouble),
    (b'v', Encoding::Void),
    (b'*', Encoding::CString),
    (b'%', Encoding::Atom),
    (b'#', Encoding::Class),
    (b':', Encoding::Selector),
    (b'?', Encoding::Unknown),
    (b' ', Encoding::Blank),
];

/// Every type that is always written as one byte.
pub(super) fn leaves() -> impl Iterator<Item = &'static (u8, Encoding)> {
    INTEGERS.iter().chain(&OTHER_LEAVES)
}
