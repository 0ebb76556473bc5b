//! The kernels that a PTX text declares, read from the text itself.

/// A kernel's name and parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub parameter_sizes: Vec<usize>,
    /// What `operation!` left in the kernel, if it made it.
    pub fingerprint: Option<u64>,
}

pub fn entries(ptx: &str) -> Vec<Entry> {
    let code = without_comments(ptx);
    let kernels = code.split(".entry").skip(1).filter(|rest| rest.starts_with(char::is_whitespace));
    kernels.filter_map(entry).collect()
}

/// `text` runs from one `.entry` to the next.
fn entry(text: &str) -> Option<Entry> {
    let (head, body) = text.split_at(text.find('{')?);
    // A prototype ends with a semicolon, but so does a pragma before a body.
    if head.matches(';').count() > head.matches(".pragma").count() {
        return None;
    }
    let (name, parameters) = head.split_once('(').unwrap_or((head, ""));
    let parameters =
        parameters.split(')').next()?.split(',').filter(|text| !text.trim().is_empty());
    Some(Entry {
        name: name.split('.').next()?.split_whitespace().next()?.into(),
        parameter_sizes: parameters.map(size).collect::<Option<_>>()?,
        fingerprint: body
            .split_once("argand_signature_")
            .and_then(|(_, digits)| digits.split(';').next()?.parse().ok()),
    })
}

/// The bytes of `.param .u64 .ptr .align 8 name` or `.param .align 8 .b8 name[16]`.
fn size(parameter: &str) -> Option<usize> {
    let bits = parameter
        .split(['.', ' ', '\t', '\n', '\r'])
        .find_map(|word| word.strip_prefix(['b', 'u', 's', 'f'])?.parse::<usize>().ok())?;
    let count = match parameter.split_once('[') {
        Some((_, count)) => integer(count.split(']').next()?.trim())?,
        None => 1,
    };
    (bits / 8).checked_mul(count)
}

/// PTX writes 16 as `16`, `0x10`, `020` or `0b10000`, each with or without a `U`.
fn integer(literal: &str) -> Option<usize> {
    let literal = literal.strip_suffix('U').unwrap_or(literal);
    let (digits, radix) = match literal.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&literal[2..], 16),
        [b'0', b'b' | b'B', ..] => (&literal[2..], 2),
        [b'0', ..] => (literal, 8),
        _ => (literal, 10),
    };
    usize::from_str_radix(digits, radix).ok()
}

/// Comments and strings become spaces.
pub fn without_comments(mut ptx: &str) -> String {
    let mut code = String::with_capacity(ptx.len());
    while let Some(at) = ptx.find(['/', '"']) {
        code += &ptx[..at];
        ptx = &ptx[at..];
        let skipped =
            [("//", "\n"), ("/*", "*/"), ("\"", "\"")].into_iter().find_map(|(open, close)| {
                Some(ptx.strip_prefix(open)?.split_once(close).unwrap_or_default().1)
            });
        code.push(if skipped.is_some() { ' ' } else { '/' });
        ptx = skipped.unwrap_or(&ptx[1..]);
    }
    code + ptx
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_compilers_and_people_write() {
        let ptx = "// .entry commented(.param .u8 a) {}\n.file 1 \"a/.entry b(){\"\n\
            .extern .entry declared(.param .u64 a);\n\
            .visible .entry first(\n.param .u64 .ptr .global .align 16 a, /* .param .u8 x, */\n\
            .param .align 8 .b8 b[ 24 ], .param.f32 c) .maxntid 256, 1, 1\n\
            { { .reg .pred argand_signature_42; } }\n.entry second() {}\n.entry third\n{}";
        let entry = |name: &str, sizes: &[usize], fingerprint| Entry {
            name: name.into(),
            parameter_sizes: sizes.into(),
            fingerprint,
        };
        let expected = [
            entry("first", &[8, 24, 4], Some(42)),
            entry("second", &[], None),
            entry("third", &[], None),
        ];
        assert_eq!(entries(ptx), expected);
    }

    #[test]
    fn a_length_may_be_in_any_radix() {
        for length in ["16", "16U", "0x10", "0X10U", "020", "0b10000"] {
            let entries = entries(&format!(".entry k(.param .b16 a[{length}]) {{}}"));
            assert_eq!(entries[0].parameter_sizes, [32], "{length}");
        }
    }

    #[test]
    fn directives_may_stand_before_the_body() {
        let ptx = ".extern .entry declared(); .pragma \"nounroll\"; .func f() {}\n\
            .entry first() .pragma \"nounroll\"; {}\n.entry second.maxntid 1 {}";
        let names: Vec<_> = entries(ptx).into_iter().map(|entry| entry.name).collect();
        assert_eq!(names, ["first", "second"]);
    }

    #[test]
    fn every_kernel_has_the_parameters_that_its_description_gives() {
        for kernel in crate::ptx::all() {
            let entries = entries(kernel.ptx());
            let entry = entries.iter().find(|entry| entry.name == kernel.name()).unwrap();
            let sizes: Vec<_> =
                kernel.parameters().iter().map(|parameter| parameter.ty.size()).collect();
            assert_eq!(entry.parameter_sizes, sizes, "{}", kernel.name());
            assert!(entry.fingerprint.is_some(), "{}", kernel.name());
        }
    }
}
