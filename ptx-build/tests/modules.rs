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

#[test]
fn what_is_not_ptx_is_refused() {
    for text in ["", "hello", ".version 7.0\n}", ".version 7.0\n.entry k()\n{"] {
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
