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
    let (head, body) = text.split_at(text.find(['{', ';'])?);
    let (name, parameters) = head.split_once('(').unwrap_or((head, ""));
    let parameters =
        parameters.split(')').next()?.split(',').filter(|text| !text.trim().is_empty());
    let entry = Entry {
        name: name.split_whitespace().next()?.into(),
        parameter_sizes: parameters.map(size).collect::<Option<_>>()?,
        fingerprint: body
            .split_once("argand_signature_")
            .and_then(|(_, digits)| digits.split(';').next()?.parse().ok()),
    };
    // A prototype has no body.
    body.starts_with('{').then_some(entry)
}

/// The bytes of `.param .u64 .ptr .align 8 name` or `.param .align 8 .b8 name[16]`.
fn size(parameter: &str) -> Option<usize> {
    let bits = parameter
        .split(['.', ' ', '\t', '\n', '\r'])
        .find_map(|word| word.strip_prefix(['b', 'u', 's', 'f'])?.parse::<usize>().ok())?;
    let count = match parameter.split_once('[') {
        Some((_, count)) => count.split(']').next()?.trim().parse().ok()?,
        None => 1,
    };
    (bits / 8).checked_mul(count)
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
