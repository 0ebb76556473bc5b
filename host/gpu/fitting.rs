//! Fits argand's own PTX, which is written for sm_75, to a newer card. No result changes.
//!
//! From sm_80 one instruction rounds to bf16. From sm_90 a kernel may be started while the one
//! before it is ending, if it waits for that one itself.

use argand_ptx_reader::Module;

const END_OF_HEADER: &str = ".address_size 64\n";
const BF16_ROUNDING: &str = "cvt.rn.bf16x2.f32 pair,high,low;";

/// The first thing that every thread does. No kernel of ours lets its successor start sooner than
/// any other would, so the order that a stream promises holds whatever comes before or after.
const WAIT: &str = "griddepcontrol.wait;\n";

/// Whether the kernels that are fitted to this card wait for their predecessors themselves.
pub fn kernels_wait(capability: (u32, u32)) -> bool {
    capability >= (9, 0)
}

/// `ptx` is a ready module or a formula's.
pub fn fitted(ptx: &str, capability: (u32, u32)) -> String {
    let (target, least_isa) = match capability {
        (9.., _) => (90, (7, 8)),
        (8, _) => (80, (7, 0)),
        _ => return ptx.into(),
    };
    let (header, body) = ptx.split_once(END_OF_HEADER).expect("our modules have a header");
    let isa = Module::read(header).ok().and_then(|header| header.isa);
    let (major, minor) = isa.unwrap_or_default().max(least_isa);
    let mut text = format!(".version {major}.{minor}\n.target sm_{target}\n{END_OF_HEADER}");

    let body = body.replace(argand_complex::__bf16_rounding!(), BF16_ROUNDING);
    let mut is_in_head = false;
    for line in body.split_inclusive('\n') {
        text += line;
        is_in_head |= line.contains(".entry ");
        if is_in_head && line == "{\n" && kernels_wait(capability) {
            text += WAIT;
            is_in_head = false;
        }
    }
    text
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
            let newest = fitted(&text, (12, 0));
            let module = Module::read(&newest).unwrap();
            assert!(module.target == Some("sm_90") && module.isa >= Some((7, 8)));
            for definition in module.definitions.iter().filter(|found| !found.is_prototype()) {
                let first = definition.tokens.get(definition.head().len() + 1);
                let waits = first.is_some_and(|token| token.text == "griddepcontrol.wait");
                assert_eq!(waits, definition.is("entry"), "{}", definition.name);
            }
            assert!(!fitted(&text, (8, 9)).contains(WAIT));
            assert!(fitted(&text, (7, 5)) == text);
        }
    }

    #[test]
    fn no_software_rounding_is_left() {
        let rounding: Vec<_> =
            texts().into_iter().filter(|text| text.contains("0x7fff;")).collect();
        assert!(rounding.iter().any(|text| text.contains(crate::formula::NAME)));
        for text in rounding.iter().map(|text| fitted(text, (8, 0))) {
            assert!(!text.contains("0x7fff;") && text.contains(BF16_ROUNDING));
        }
    }
}
