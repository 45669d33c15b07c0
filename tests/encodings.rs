//! Type encodings, against text written by clang 19 and GCC 12.

use objc_core::encoding::{BitPlacement, BlockSignature, Encoding, Field, MethodEncoding, Qualifier, Record};
use objc_core::{Error, ErrorKind};

#[track_caller]
fn parse(text: &str) -> Encoding {
    let encoding: Encoding = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(encoding.to_string(), text);
    encoding
}

#[track_caller]
fn method(text: &str) -> MethodEncoding {
    let method: MethodEncoding = text.parse().unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!(method.to_string(), text);
    method
}

#[track_caller]
fn layout(text: &str) -> Option<(usize, usize)> {
    parse(text).layout().map(|layout| (layout.size(), layout.align()))
}

#[track_caller]
fn record(text: &str) -> Record {
    let (Encoding::Struct(record) | Encoding::Union(record)) = parse(text) else { panic!("{text} is no record") };
    record
}

/// Each field as `name=type`, or just its type, separated by spaces.
#[track_caller]
fn fields(text: &str) -> String {
    let show = |field: Field| format!("{}{}", field.name.map(|name| name + "=").unwrap_or_default(), field.encoding);
    record(text).fields.unwrap().into_iter().map(show).collect::<Vec<_>>().join(" ")
}

/// Each argument as `type/offset`, separated by spaces.
#[track_caller]
fn arguments(text: &str) -> String {
    let method = method(text);
    let shown = method.arguments().iter().map(|argument| match argument.offset {
        Some(offset) => format!("{}/{}", argument.encoding, offset.bytes),
        None => argument.encoding.to_string(),
    });
    shown.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check_error(error: Error, position: usize, cause: &str) {
    assert_eq!(error.to_string(), format!("invalid type encoding at byte {position}: {cause}"));
    assert_eq!((error.kind(), error.position()), (ErrorKind::InvalidEncoding, Some(position)));
}

fn rows(table: &str) -> Vec<Vec<&str>> {
    table.lines().skip(1).map(|line| line.split('\t').collect()).collect()
}

/// Whether this target lays types out as the one that the compilers measured.
const MEASURED_TARGET: bool = cfg!(all(target_arch = "x86_64", target_pointer_width = "64", unix));

#[test]
fn type_table() {
    let rows = rows(include_str!("data/encodings.tsv"));
    assert_eq!(rows.len(), 68);
    for row in rows {
        let expected = match row[2] {
            "" | "A{Tri}" => None,
            // Packing and vector fields leave no trace, so these read as plain structs.
            "{Tight=ci}" => Some((8, 4)),
            "{Vec=i}" => Some((4, 4)),
            _ => Some((row[3].parse().unwrap(), row[4].parse().unwrap())),
        };
        let actual = layout(row[2]);
        if MEASURED_TARGET {
            assert_eq!(actual, expected, "{}", row[1]);
        }
    }
}

#[test]
fn method_table() {
    let rows = rows(include_str!("data/method-encodings.tsv"));
    assert_eq!(rows.len(), 18);
    for row in rows {
        for text in row[2..4].iter().filter(|text| **text != "-") {
            assert_eq!(method(text).arguments().len(), 2 + row[1].matches(':').count(), "{text}");
        }
    }
}

#[test]
#[cfg_attr(not(all(target_arch = "x86_64", unix)), ignore = "measured on x86-64")]
fn layouts_beyond_the_table() {
    for (text, size, align) in [
        ("l", 4, 4),
        ("L", 4, 4),
        ("%", 8, 8),
        ("Ajf", 8, 8),
        ("[2ri]", 8, 4),
        ("{B2=b0I5ib64I3}", 12, 4),
        ("{B3=cb32i0c}", 5, 1),
        (r#"{B4="c"c""b8i3}"#, 2, 1),
        ("{B5=cb32i30}", 8, 4),
        ("{B8=cb32i0}", 4, 1),
        ("{B9=b0I2b2q3}", 8, 8),
        ("{BB=b0B1b1t100}", 16, 16),
        ("(U=b0i3c)", 4, 4),
        ("{HE={Em=}i}", 4, 4),
        ("{Vec=i![16,16f]i[2![16,16f]]^![16,16f]}", 96, 16),
    ] {
        assert_eq!(layout(text), Some((size, align)), "{text}");
    }
}

#[test]
fn undetermined_layouts() {
    let open = ["v", "?", " ", "{Pt}", "(U)", "[2{Pt}]", "{S=i?}", "[2]", r#"{S="v""m"i}"#, "![16,3f]", "![0,0f]"];
    let bit_fields = ["b3", "b0I3", "{Bits=b1b5b2}", "{Packed=cb8i30}", "{Packed=cib40i3}", "{Wide=b0C9}"];
    let huge = [
        "[18446744073709551615i]",
        "[4294967296[4294967296c]]",
        "{S=[9223372036854775807c][9223372036854775807c]i}",
        "{S=b18446744073709551615i18446744073709551615}",
    ];
    for text in [&open[..], &bit_fields, &huge].concat() {
        assert_eq!(layout(text), None, "{text}");
    }
}

#[test]
fn bit_field_dialects() {
    assert_eq!(fields("{B2=b5ib3}"), "b5 i b3");
    assert_eq!(fields("{B2=b0I5ib64I3}"), "b0I5 i b64I3");
    assert_eq!(parse("b5"), Encoding::BitField { width: 5, placement: None });
    let placement = Some(BitPlacement { offset: 1888, storage: Box::new(Encoding::UnsignedInt) });
    assert_eq!(parse("b1888I3"), Encoding::BitField { width: 3, placement });
}

#[test]
fn field_names_and_class_names() {
    assert_eq!(fields(r#"{O="a"@"b"@"Cat""c"@"d"@"e"@"Cat"}"#), r#"a=@ b=@"Cat" c=@ d=@ e=@"Cat""#);
    assert_eq!(fields(r#"{O="p"^@"q"^@"Cat""r"[2@"Cat"]"b"@?}"#), r#"p=^@ q=^@"Cat" r=[2@"Cat"] b=@?"#);
    assert_eq!(fields(r#"{An=""b3"o"@""(?="j"i)}"#), r#"=b3 o=@ =(?="j"i)"#);
    assert_eq!(fields(r#"{Vec="n"i"v""m"i"w"[2]"p"^}"#), "n=i v= m=i w=[2] p=^");
    assert_eq!(fields(r#"{S=@"Cat"i}"#), r#"@"Cat" i"#);
}

#[test]
fn classes_and_protocols() {
    let protocols = vec!["Pet".to_owned(), "Toy".to_owned()];
    assert_eq!(parse(r#"@"<Pet><Toy>""#), Encoding::Object { class: None, protocols: protocols.clone() });
    assert_eq!(parse(r#"@"Cat<Pet><Toy>""#), Encoding::Object { class: Some("Cat".into()), protocols });
}

#[test]
fn block_signatures() {
    for (result, arguments) in
        [("i", &["@?", "@", "d"][..]), ("@?<v@?>", &["@?"]), ("", &["@?", r#"@"Cat""#, r#"@?<v@?@"<Pet>">"#, "^"])]
    {
        let signature =
            BlockSignature { result: parse(result), arguments: arguments.iter().map(|a| parse(a)).collect() };
        assert_eq!(parse(&format!("@?<{result}{}>", arguments.concat())), Encoding::Block(Some(Box::new(signature))));
    }
}

#[test]
fn template_tags() {
    for tag in [
        "A<int, -3, '='>",
        "A<int, 3, '}'>",
        r"A<int, 3, '\''>",
        "F<void (*)(int)>",
        "F<F<(anonymous namespace)::Z>>",
        "F<(lambda at Zoë's/a=b.mm:3:30)>",
        "G<&Q::operator>>",
        "G<&Q::operator<>",
        "G<&Q::operator==>",
        "G<V{1}>",
    ] {
        for text in [format!("{{{tag}=i}}"), format!("{{{tag}}}"), format!("({tag}=i)"), format!("({tag})")] {
            assert_eq!(record(&text).name, tag);
        }
    }
}

#[test]
fn qualifiers() {
    use Qualifier::*;
    let all = [Const, In, InOut, Out, ByCopy, ByRef, OneWay, GcInvisible];
    let expected = all.into_iter().rfold(Encoding::CString, |inner, next| Encoding::Qualified(next, Box::new(inner)));
    assert_eq!(parse("rnNoORV|*"), expected);
    assert_eq!(expected.unqualified(), &Encoding::CString);
}

#[test]
fn prefixes() {
    for (front, rest) in [("{Pt=dd}", "16@0:8"), (r#"@"Cat""#, ",&,N"), ("b5", "i"), ("", "16@0:8"), ("", "")] {
        assert_eq!(Encoding::parse_prefix(&format!("{front}{rest}")).unwrap(), (parse(front), rest));
    }
    check_error(Encoding::parse_prefix("}").unwrap_err(), 0, "expected a type, found `}`");
}

#[test]
fn offsets() {
    assert_eq!(arguments("v@:i"), "@ : i");
    assert_eq!(arguments("Vv26@0:8 16rn*18"), "@/0 :/8  /16 rn*/18");
    assert_eq!(arguments("v20@0:8{Em=}16i16{Em=}20"), "@/0 :/8 {Em=}/16 i/16 {Em=}/20");
    assert_eq!(arguments("v12@+8:+12i-4"), "@/8 :/12 i/-4");
    assert_eq!(arguments("@8@8:12"), "@/8 :/12");
    assert_eq!(arguments("v824@0:8{Big=[800c]}16q816"), "@/0 :/8 {Big=[800c]}/16 q/816");
    let marks: Vec<_> = method("v8@+8:4").arguments().iter().map(|a| a.offset.unwrap().in_register).collect();
    assert_eq!(marks, [true, false]);
    assert_eq!((method("v16@0:8").frame_size(), method("v@:").frame_size()), (Some(16), None));
}

#[test]
fn offsets_that_run_together() {
    assert_eq!(arguments("v36@0:816i32"), "@/0 :/8 /16 i/32");
    assert_eq!(arguments("60@0:816i32^3644"), "@/0 :/8 /16 i/32 ^/36 /44");
    assert_eq!(method("60@0:816i32^3644").result(), &Encoding::Omitted);
    assert_eq!(arguments("v128@0:8163248648096112"), "@/0 :/8 /16 /32 /48 /64 /80 /96 /112");
    assert_eq!(arguments("v1056@0:816{Big=[1024c]}32"), "@/0 :/8 /16 {Big=[1024c]}/32");
    assert_eq!(arguments("v32@0:8{Em=}1616"), "@/0 :/8 {Em=}/16 /16");
    assert_eq!(arguments("v24@?08"), "@?/0 /8");
}

#[test]
fn errors() {
    for (text, position, cause) in [
        ("x", 0, "expected a type, found `x`"),
        ("^é", 1, "expected a type, found `é`"),
        ("ii", 1, "expected nothing after the type, found `i`"),
        ("j", 1, "expected a type, found the end of the text"),
        ("[i]", 1, "expected an array length, found `i`"),
        ("[02i]", 1, "an array length has a leading zero"),
        ("[18446744073709551616i]", 1, "an array length is too large"),
        ("{S=i", 4, "expected `}` to close the struct, found the end of the text"),
        ("(U=i}", 4, "expected `)` to close the union, found `}`"),
        ("{S\0=i}", 2, r"expected `}` to close the struct, found `\0`"),
        ("{S=i4}", 4, "expected a type, found `4`"),
        ("{S=\"x", 5, "expected `\"` to close the field name, found the end of the text"),
        ("@\"Cat<Pet\"", 9, "expected `>` to close the protocol name, found `\"`"),
        ("@?<v@?", 6, "expected `>` to close the block signature, found the end of the text"),
        ("![16f]", 4, "expected `,` after the vector size, found `f`"),
    ] {
        check_error(text.parse::<Encoding>().unwrap_err(), position, cause);
    }
    for (text, position, cause) in [
        ("", 0, "expected a result type, found the end of the text"),
        ("v16@0:8}", 7, "expected a type, found `}`"),
        ("v@+:", 3, "expected an offset, found `:`"),
        ("v@-0", 3, "an offset is negative zero"),
        ("v16@0:99999999999999999999", 6, "an offset is too large"),
    ] {
        check_error(text.parse::<MethodEncoding>().unwrap_err(), position, cause);
    }
}

#[test]
fn nesting_is_limited_and_fits_a_small_stack() {
    let check = || {
        let kinds = [("^", ""), ("r", ""), ("A", ""), ("j", ""), ("[1", "]"), ("![4,4", "]"), ("@?<", ">")];
        for (open, close) in kinds.into_iter().chain([("{S=", "}"), ("(U=\"f\"", ")")]) {
            let nested = |depth| format!("{}i{}", open.repeat(depth), close.repeat(depth));
            let deepest = parse(&nested(Encoding::MAX_DEPTH));
            assert_eq!(deepest.clone(), deepest);
            assert_eq!(deepest.layout().is_some(), open != "j");
            for depth in [Encoding::MAX_DEPTH + 1, 100_000] {
                let error = nested(depth).parse::<Encoding>().unwrap_err();
                check_error(error, open.len() * 65, "types nest more than 64 deep");
            }
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(check).unwrap().join().unwrap();
}

/// Long enough that quadratic work would stall the suite.
#[test]
#[cfg_attr(miri, ignore = "slow")]
fn long_input() {
    const N: usize = 100_000;
    assert_eq!(record(&format!("{{S={}}}", "\"a\"@".repeat(N))).fields.unwrap().len(), N);
    assert_eq!(method(&format!("v{}", "@".repeat(N))).arguments().len(), N);
    let run: String = (1..N).map(|index| (index * 8).to_string()).collect();
    assert_eq!(method(&format!("v{}@0:{run}", N * 8)).arguments().len(), N);
    let unclosed = "{".repeat(N).parse::<Encoding>().unwrap_err();
    check_error(unclosed, N, "expected `}` to close the struct, found the end of the text");
}

/// A seeded xorshift generator of trees whose text has only one reading.
struct Generator(u64);

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 % bound as u64) as usize
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    fn number(&mut self) -> u64 {
        self.pick(&[0, 1, 3, 8, 16, 100, u64::MAX])
    }

    fn several<T>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(4)).map(|_| make(self)).collect()
    }

    fn tree(&mut self, depth: usize) -> Encoding {
        use Encoding::*;
        let inner = |this: &mut Self| Box::new(this.tree(depth - 1));
        match self.below(if depth == 0 { 3 } else { 13 }) {
            0 => {
                self.pick(&[Char, Int, Long, UnsignedLongLong, Bool, Double, LongDouble, Void, Blank, Class, Selector])
            }
            1 => self.pick(&[CString, Pointer(Box::new(Unknown)), Block(None)]),
            2 => Object {
                class: self.pick(&[None, Some("Cat".into())]),
                protocols: self.several(|this| this.pick(&["Pet", "Toy"]).into()),
            },
            3 => Pointer(inner(self)),
            4 => Array { len: self.number(), element: inner(self) },
            5 => Vector { size: self.number(), align: self.number(), element: inner(self) },
            6 => Complex(inner(self)),
            7 => Atomic(inner(self)),
            8 => Qualified(self.pick(&[Qualifier::Const, Qualifier::Out, Qualifier::OneWay]), inner(self)),
            9 => {
                let arguments = [vec![Block(None)], self.several(|this| this.tree(depth - 1))].concat();
                Block(Some(Box::new(BlockSignature { result: *inner(self), arguments })))
            }
            10 => Union(self.record(depth - 1)),
            _ => Struct(self.record(depth - 1)),
        }
    }

    fn record(&mut self, depth: usize) -> Record {
        let named = self.below(2) == 0;
        let fields = self.several(|this| {
            let placement = Some(BitPlacement { offset: this.number(), storage: Box::new(Encoding::Int) });
            let encoding = match this.below(4) {
                0 => Encoding::BitField { width: this.number(), placement: this.pick(&[None, placement]) },
                _ => this.tree(depth),
            };
            Field { name: named.then(|| this.pick(&["", "x", "Cat"]).into()), encoding }
        });
        let name = self.pick(&["?", "Pt", "Größe", "F<void (*)(int), '='>"]).into();
        Record { name, fields: (self.below(5) > 0).then_some(fields) }
    }

    fn mutate(&mut self, text: &str) -> String {
        let alphabet: Vec<char> = "{}()[]<>\"'\\=@?^!,+-0189biIrjA é\0".chars().collect();
        let mut chars: Vec<char> = text.chars().collect();
        for _ in 0..=self.below(3) {
            let at = self.below(chars.len() + 1);
            match self.below(8) {
                0 => chars.truncate(at),
                1..4 if at < chars.len() => drop(chars.remove(at)),
                _ => chars.insert(at, self.pick(&alphabet)),
            }
        }
        chars.into_iter().collect()
    }
}

const CASES: usize = if cfg!(miri) { 20 } else { 20_000 };

#[test]
fn generated_trees_print_and_parse_back() {
    let mut generator = Generator(0x5eed_0001);
    for _ in 0..CASES {
        let tree = generator.tree(4);
        assert_eq!(parse(&tree.to_string()), tree);
    }
}

#[test]
fn mutated_text_is_refused_or_prints_back() {
    let mut generator = Generator(0x5eed_0002);
    for _ in 0..CASES {
        let tree = generator.tree(3);
        let text = generator.mutate(&tree.to_string());
        match text.parse::<Encoding>() {
            Ok(encoding) => {
                assert_eq!(encoding.to_string(), text);
                assert_eq!(encoding.layout().map_or(0, |layout| layout.size() % layout.align()), 0, "{text}");
            }
            Err(error) => assert!(text.is_char_boundary(error.position().unwrap()), "{text}"),
        }
        let text = generator.mutate(&format!("v52@0:816{tree}32i48"));
        match text.parse::<MethodEncoding>() {
            Ok(method) => assert_eq!(method.to_string(), text),
            Err(error) => assert!(text.is_char_boundary(error.position().unwrap()), "{text}"),
        }
    }
}
