//! Cutting modules from PTX.

use argand_build::{Error, Ptx};

const HELPER: &str = "_ZN7kernels3div7careful17h0123456789abcdefE";

fn sample() -> String {
    format!(
        "// A comment {{\n.version 7.0\n.target sm_75\n.address_size 64\n.file 1 \"/a/path\"\n\
         .global .align 1 .b8 anon_$_1[2] = {{1, 2}};\n\
         .visible .entry second()\n{{\n\tret;\n}}\n\
         .func (.param .b32 func_retval0) {HELPER}(\n\t.param .b32 {HELPER}_param_0\n)\n{{\n\
         \tmov.b64 \t%rd1,  anon_$_1; // why\n$L__BB7_1:\n\t.pragma \"a  // b\";\n}}\n\
         .visible .entry first()\n{{\n\t.loc 1 2 3\n\tcall.uni {HELPER};\n}}\n"
    )
}

#[test]
fn a_module_holds_what_its_kernels_use_under_stable_names() {
    let ptx = Ptx::parse(&sample()).unwrap();
    let header = ".version 7.0\n.target sm_75\n.address_size 64\n";
    let helper = ".func (.param .b32 func_retval0) $1_div_careful(\n.param .b32 $p0\n)";
    assert_eq!(ptx.exports().collect::<Vec<_>>(), ["second", "first"]);
    assert_eq!(
        ptx.module(|name| name == "second").unwrap(),
        format!("{header}.visible .entry second()\n{{\nret;\n}}\n")
    );
    assert_eq!(
        ptx.module(|name| name == "first").unwrap(),
        format!(
            "{header}{helper};\n.global .align 1 .b8 $0_data[2] = {{1,2}};\n\
             {helper}\n{{\nmov.b64 %rd1,$0_data;\n$L1:\n.pragma \"a  // b\";\n}}\n\
             .visible .entry first()\n{{\ncall.uni $1_div_careful;\n}}\n"
        )
    );
}

fn cut(text: &str) -> String {
    Ptx::parse(text).unwrap().module(|_| true).unwrap()
}

#[test]
fn a_string_is_kept_and_names_nothing() {
    let definitions = ".global .b8 table[1];\n.global .b8 unused[1];\n.extern .func absent();\n";
    for string in ["table", "unused", "absent", "k_param_0", "$L__BB0_1", "/* é }", "C:\\"] {
        let kernel = format!(".entry k()\n{{\n.pragma \"{string}\";\nmov.b64 %rd1,");
        assert_eq!(
            cut(&format!(".version 7.0\n{definitions}{kernel}table;\n}}\n")),
            format!(".version 7.0\n.global .b8 $0_data[1];\n{kernel}$0_data;\n}}\n")
        );
    }
}

#[test]
fn block_comments_are_dropped() {
    for comment in ["/**/", "/*/ } */", "/* \" // */", "/** { absent **/"] {
        let text = format!(
            "{comment}.version{comment}7.0\n.extern .func absent();\n/*\n.entry no() {{\n*/\n\
             .entry k()\n{{ // /*\nret; {comment}\n}} {comment}\n"
        );
        assert_eq!(cut(&text), ".version 7.0\n.entry k()\n{\nret;\n}\n", "{comment}");
    }
}

#[test]
fn a_pragma_for_the_whole_module_stays() {
    let text = ".version 7.0\n.pragma \"nounroll\";\n.entry k()\n{\n}\n";
    assert_eq!(cut(text), text);
}

#[test]
fn a_body_may_open_on_the_line_of_its_name() {
    assert_eq!(
        cut(".version 7.0\n.visible .func f() {\nret;\n}\n"),
        ".version 7.0\n.visible .func f();\n.visible .func f() {\nret;\n}\n"
    );
}

#[test]
fn what_is_not_ptx_is_refused() {
    let ends = [
        "}",
        ".func f } {;",
        ".entry k()\n{",
        "/*",
        ".global \"a;",
        ".target sm_75,",
        ".visible .func (\n{\n) inside;\n}",
    ];
    let damaged = ends.map(|end| format!(".version 7.0\n{end}"));
    for text in damaged.iter().map(String::as_str).chain(["", "hello"]) {
        assert!(matches!(Ptx::parse(text), Err(Error::Malformed(_))), "{text:?}");
    }
}

#[test]
fn damaged_text_never_panics() {
    let (sample, mut rng, mut parsed) =
        (sample().chars().collect::<Vec<_>>(), fastrand::Rng::with_seed(1), 0);
    for _ in 0..30_000 {
        let mut text = sample.clone();
        for _ in 0..rng.usize(1..4) {
            let (start, from) = (rng.usize(..text.len()), rng.usize(..sample.len()));
            let end = (start + rng.usize(..20)).min(text.len());
            let filler = sample[from..]
                .iter()
                .copied()
                .take(rng.usize(..20))
                .chain(rng.choice(['é', '"', '\n', '(']));
            text.splice(start..end, filler.collect::<Vec<_>>());
        }
        parsed += usize::from(
            Ptx::parse(&String::from_iter(text)).and_then(|ptx| ptx.module(|_| true)).is_ok(),
        );
    }
    assert!(parsed > 3000);
}
