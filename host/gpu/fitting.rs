//! Fits PTX that is written for sm_75 to a newer card. No result changes.

use super::requirements::{Version, cuda_for};
use argand_ptx_reader::Module;
use std::borrow::Cow;

const BF16_ROUNDING: &str = "cvt.rn.bf16x2.f32 pair,high,low;";

/// Instruction sequences that a newer card can do in one instruction. Each entry has the sequence as argand's device
/// code emits it, its replacement, and the architecture and PTX ISA that the replacement needs.
const NEWER_INSTRUCTIONS: [(&str, &str, u32, Version); 2] = [
    (argand_complex::__bf16_rounding!(), BF16_ROUNDING, 80, (7, 0)),
    (
        argand_kernels::__pair_of_atomics!(),
        "red.global.add.v2.f32 [argand_pair],{re,im};",
        90,
        (8, 1),
    ),
];

/// The first instruction of each of our kernels, which waits for the previous kernel. None of our kernels signals its
/// successor to start early, so the stream's order holds whatever runs before or after.
const WAIT: &str = "griddepcontrol.wait;\n";

/// Replaces those sequences in any module, as far as this card and this driver support their replacements.
pub fn with_newer_instructions(
    ptx: &str,
    (major, minor): Version,
    driver: Version,
) -> Cow<'_, str> {
    let mut ptx = Cow::from(ptx);
    for (sequence, instruction, architecture, isa) in NEWER_INSTRUCTIONS {
        if 10 * major + minor >= architecture && driver >= cuda_for(isa) && ptx.contains(sequence) {
            // A module for an older card may hold instructions that later targets refuse.
            if let Some(module) =
                Module::read(&ptx).ok().filter(|module| module.architecture() >= Some(75))
            {
                ptx = module.raised(&ptx, isa, architecture).replace(sequence, instruction).into();
            }
        }
    }
    ptx
}

/// Whether the card has programmatic dependent launch: a kernel may start while the previous one is ending, and then
/// waits for it by itself.
pub fn kernels_wait(capability: Version) -> bool {
    capability >= (9, 0)
}

/// Inserts [`WAIT`] at the start of each kernel of a ready module or a formula's, if the card supports it.
pub fn waiting(ptx: &str, capability: Version) -> String {
    if !kernels_wait(capability) {
        return ptx.into();
    }
    let (mut text, mut is_in_head) = (String::new(), false);
    for line in ptx.split_inclusive('\n') {
        text += line;
        is_in_head |= line.contains(".entry ");
        if is_in_head && line == "{\n" {
            text += WAIT;
            is_in_head = false;
        }
    }
    let (header, _) = text.split_once(".address_size").expect("our modules have a header");
    Module::read(header).expect("it is well formed").raised(&text, (7, 8), 90)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ptx::{self, Placeholder};
    use crate::{Complex32, ComplexBf16};

    fn texts() -> Vec<String> {
        let x = Placeholder::<Complex32>::new([64, 64]).unwrap();
        let mut y = Placeholder::<ComplexBf16>::new([64, 64]).unwrap();
        let formula = ptx::formula((&x, &mut y), |(x, y)| *y = (x.exp() - x.sum()).cast()).unwrap();
        let texts = formula.kernels.iter().map(|kernel| kernel.ptx());
        texts.chain(ptx::all().iter().map(|kernel| kernel.ptx())).map(String::from).collect()
    }

    #[test]
    fn every_kernel_waits_before_all_else_and_only_where_it_can() {
        for text in texts() {
            let newest = waiting(&text, (12, 0));
            let module = Module::read(&newest).unwrap();
            assert!(module.target == Some("sm_90") && module.isa >= Some((7, 8)));
            for definition in module.definitions.iter().filter(|found| !found.is_prototype()) {
                let first = definition.tokens.get(definition.head().len() + 1);
                let waits = first.is_some_and(|token| token.text == "griddepcontrol.wait");
                assert_eq!(waits, definition.is("entry"), "{}", definition.name);
            }
            assert!(waiting(&text, (8, 9)) == text);
        }
    }

    #[test]
    fn no_software_rounding_is_left() {
        let rounding: Vec<_> =
            texts().into_iter().filter(|text| text.contains("0x7fff;")).collect();
        assert!(rounding.iter().any(|text| text.contains(crate::formula::NAME)));
        for text in rounding.iter().map(|text| with_newer_instructions(text, (8, 0), (11, 0))) {
            assert!(!text.contains("0x7fff;") && text.contains(BF16_ROUNDING));
        }
    }

    #[test]
    fn a_pair_of_atomics_becomes_one_only_where_all_allow_it() {
        let module = |header| {
            format!(
                "// .version 1.0\n{header}\n.entry k() {{ {} }}",
                argand_kernels::__pair_of_atomics!()
            )
        };
        let fitted = |header, card, driver| {
            with_newer_instructions(&module(header), card, driver).into_owned()
        };
        let (old, one) = (
            ".version 7.0 .target sm_75",
            "\n.entry k() { red.global.add.v2.f32 [argand_pair],{re,im}; }",
        );
        assert_eq!(
            fitted(old, (9, 0), (12, 1)),
            format!("// .version 1.0\n.version 8.1 .target sm_90{one}")
        );
        assert!(
            fitted(".version 9.0 .target sm_100a", (10, 0), (13, 0))
                .ends_with(&format!(" 9.0 .target sm_100a{one}"))
        );
        for (header, card, driver) in [
            (old, (8, 9), (13, 0)),
            (old, (9, 0), (12, 0)),
            (".version 6.0 .target sm_52", (9, 0), (13, 0)),
        ] {
            assert_eq!(fitted(header, card, driver), module(header));
        }
    }
}
