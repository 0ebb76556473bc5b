//! Turns the bodies of formulas into text that the host can paste into a kernel without parsing it.
//!
//! The result is a module's header followed by records, separated by empty lines. A record's first line is a comment.
//! It gives the record's name, and then, in order, the names of the records that must precede a kernel that uses it.
//! The rest of the record is a block of statements for a body, and otherwise a definition.

use crate::cut::{Program, renamed, short_name};
use crate::{Error, constants};
use argand_ptx_reader::{Definition, print};
use std::collections::HashMap;

/// The prefix of the name of each kernel that is really a body.
const PREFIX: &str = "argand_body_";

/// The label that replaces a body's `ret`. A label is local to its block, so every body can use this name.
const END: &str = "$argand_end";

/// If this kernel is a body, the name of its operation.
pub fn operation_of(kernel: &str) -> Option<&str> {
    kernel.strip_prefix(PREFIX).map(|name| name.strip_suffix("_partials").unwrap_or(name))
}

/// The library of the operations that `keep` accepts, as comments to append to a user's module. The host recognizes
/// these lines by the prefix `//|`.
pub fn as_comments(program: &Program, keep: impl Fn(&str) -> bool) -> Result<String, Error> {
    if !program.exports().filter_map(operation_of).any(&keep) {
        return Ok(String::new());
    }
    Ok(library(program, keep)?.lines().flat_map(|line| ["//|", line, "\n"]).collect())
}

pub fn library(program: &Program, keep: impl Fn(&str) -> bool) -> Result<String, Error> {
    let mut bodies =
        Vec::from_iter(program.exports().filter(|name| operation_of(name).is_some_and(&keep)));
    bodies.sort_unstable();
    let used = program.in_order_of_use(&bodies);
    let internal = used.iter().filter(|used| !used.is("extern") && !used.name.starts_with(PREFIX));
    let names = HashMap::from_iter(
        internal.zip(0..).map(|(used, k)| (used.name, short_name(used.name, k))),
    );
    let name_of = |definition: &Definition| {
        names.get(definition.name).cloned().unwrap_or(definition.name.into())
    };

    let (mut text, mut pools) = (program.header(), HashMap::new());
    for definition in used {
        let body = definition.name.strip_prefix(PREFIX);
        let name = body.map_or_else(|| name_of(definition), String::from);
        let mut written = String::new();
        match body {
            Some(_) => as_block(definition, &names, &mut written)?,
            None => renamed(definition.name, &definition.tokens, &names, &mut written),
        }
        let pool = format!("$constants_{}", name.trim_start_matches('$'));
        let (declaration, written) = constants::taken_out(&written, &pool);
        if let Some(declaration) = declaration {
            text += &format!("\n// {pool}\n{declaration}");
            pools.insert(definition.name, pool);
        }
        text += &format!("\n// {name}");
        for needed in program.in_order_of_use(&[definition.name]) {
            let own = (needed.name != definition.name).then(|| name_of(needed));
            for name in pools.get(needed.name).into_iter().chain(&own) {
                text += &format!(" {name}");
            }
        }
        text += &format!("\n{written}");
    }
    Ok(text)
}

fn as_block(
    kernel: &Definition,
    names: &HashMap<&str, String>,
    text: &mut String,
) -> Result<(), Error> {
    let mut block = String::new();
    renamed(kernel.name, &kernel.tokens[kernel.head().len()..], names, &mut block);
    // Drop the ports' declaration, since the kernel that the body is pasted into has its own.
    let block =
        String::from_iter(block.split_inclusive('\n').filter(|line| !line.contains("%argand_in<")));
    let tokens = argand_ptx_reader::tokens(&block).map_err(|why| Error::Malformed(why.0.into()))?;
    let mut statements = String::new();
    print(&tokens[..tokens.len() - 1], &mut statements, |token, text| match token.text {
        "ret" | "ret.uni" | "exit" => *text += &format!("bra {END}"),
        other => *text += other,
    });
    // Most bodies return only from their last line, and then need no label.
    match statements.trim_end().strip_suffix(&format!("\nbra {END};")) {
        Some(rest) if !rest.contains(END) => *text += &format!("{rest}\n}}\n"),
        _ => *text += &format!("{statements}{END}:\n}}\n"),
    }
    Ok(())
}

#[test]
fn a_body_becomes_a_block_and_names_what_it_needs() {
    let module = ".version 8.0 .target sm_75 .address_size 64\n\
        .const .b32 table[1] = {7};\n\
        .func rare() {\nmov.u64 %rd1, table;\nmov.b64 %rd2, 4614256656552045848;\nret;\n}\n\
        .visible .entry argand_body_f() .maxntid 32 { @%p1 ret.uni; call rare; ret; }";
    let library = library(&Program::read(module).unwrap(), |_| true).unwrap();
    let records: Vec<_> =
        library.split("\n\n").skip(1).map(|record| record.split_once('\n').unwrap()).collect();
    let headings: Vec<_> = records.iter().map(|record| record.0).collect();
    assert_eq!(
        headings,
        [
            "// $0_data",
            "// $constants_1_data",
            "// $1_data $0_data $constants_1_data",
            "// f $0_data $constants_1_data $1_data"
        ]
    );
    assert_eq!(
        records[3].1,
        "{ @%p1 bra $argand_end; call $1_data; bra $argand_end;\n$argand_end:\n}\n"
    );
}
