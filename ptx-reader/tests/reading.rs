//! PTX as compilers and people write it.

use argand_ptx_reader::{Malformed, Module, print};

/// Each kernel's name and the sizes of its parameters.
fn kernels(definitions: &str) -> String {
    let text = format!(".version 7.0 {definitions}");
    let module = Module::read(&text).unwrap();
    let kernels = module.definitions.iter().filter(|item| item.is("entry") && !item.is_prototype());
    kernels
        .map(|kernel| format!("{}{:?}", kernel.name, kernel.parameter_sizes().unwrap()))
        .collect()
}

#[test]
fn comments_strings_and_prototypes_declare_no_kernel() {
    let text = "// .entry commented(.param .u8 a) {}\n.file 1 \"a/.entry b(){\", 5, 6\n\
        .extern .entry declared(.param .u64 a);\n\
        .visible.entry first(\n.param .u64 .ptr .global .align 16 a, /* .param .u8 x, */\n\
        .param .align 8 .b8 b[ 24 ], .param.f32 c) .maxntid 256, 1, 1\n\
        { { .reg .pred p; } }\n.entry second() {}\n.entry third\n{}";
    assert_eq!(kernels(text), "first[8, 24, 4]second[]third[]");
}

#[test]
fn a_length_may_be_in_any_radix() {
    for length in ["16", "16U", "0x10", "0X10U", "020", "0b10000"] {
        assert_eq!(
            kernels(&format!(".entry k(.param .b16 a[{length}]) {{}}")),
            "k[32]",
            "{length}"
        );
    }
}

#[test]
fn directives_may_stand_before_the_body() {
    let text = ".extern .entry declared(); .pragma \"nounroll\"; .func f() {} .global .b8 t[1] = {1};\
        .entry first() .pragma \"nounroll\"; {}\n.entry second.maxntid 1 {}";
    assert_eq!(kernels(text), "first[]second[]");
}

#[test]
fn a_header_may_break_its_lines_anywhere() {
    let module =
        Module::read("// .version 1.0\n.version\n8.7 .target/*\n*/sm_90a,\ndebug").unwrap();
    assert_eq!((module.isa, module.target), (Some((8, 7)), Some("sm_90a")));
    assert_eq!((module.header.len(), module.definitions.len()), (2, 0));
}

#[test]
fn debug_information_is_dropped() {
    for location in
        ["", ", function_name f, inlined_at 1 2 3", ", function_name f+4, inlined_at 1 2 3"]
    {
        let text = format!(
            ".version 7.0 .func f()\n{{\n.loc 1 2 3{location}\nret;\n}} .section .debug_str {{ .b8 0 }}"
        );
        let (module, mut printed) = (Module::read(&text).unwrap(), String::new());
        for definition in module.definitions {
            print(&definition.tokens, &mut printed, |token, text| *text += token.text);
        }
        assert_eq!(printed, ".func f()\n{\nret;\n}\n");
    }
}

#[test]
fn each_refusal_names_its_cause() {
    for (text, why) in [
        ("\x7fELF .version 7.0", "it does not begin with .version"),
        (".version", "it ends inside a directive"),
        (".version 7.0 /*/", "it ends inside a comment"),
        (".version 7.0 .pragma \"", "it ends inside a string"),
        (".version 7.0 .entry k() {", "it ends inside a definition"),
        (".version 7.0 }", "a `}` closes nothing"),
        (".version 7.0 .global .b8;", "a definition has no name"),
    ] {
        assert_eq!(Module::read(text).err(), Some(Malformed(why)));
    }
}
