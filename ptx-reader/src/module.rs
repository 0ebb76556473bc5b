//! Splits tokens into top-level statements.

use crate::token::tokens;
use crate::{Definition, Malformed, Token};

/// A PTX text, without its comments and debug information.
#[derive(Clone, Debug, Default)]
pub struct Module<'a> {
    /// The major and minor numbers of `.version`.
    pub isa: Option<(u32, u32)>,
    /// The first word of `.target`, such as `sm_90a`.
    pub target: Option<&'a str>,
    /// `.version`, `.target`, `.address_size` and the `.pragma`s that hold for the whole module.
    pub header: Vec<Vec<Token<'a>>>,
    /// All other top-level statements, in order.
    pub definitions: Vec<Definition<'a>>,
}

impl<'a> Module<'a> {
    /// Reads a text, which must begin with `.version`.
    pub fn read(text: &'a str) -> Result<Self, Malformed> {
        let (tokens, mut module) = (tokens(text)?, Self::default());
        if tokens.first().is_none_or(|first| first.text != ".version") {
            return Err(Malformed("it does not begin with .version"));
        }
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            let statement;
            (statement, rest) = rest.split_at(statement_len(rest)?);
            match (first.text, statement.get(1).map(|token| token.text)) {
                (".file" | ".section", _) => continue,
                (".version", Some(numbers)) => module.isa = version(numbers),
                (".target", target) => module.target = module.target.or(target),
                (".address_size" | ".pragma", _) => {}
                _ => {
                    module.definitions.push(Definition::new(without_locations(statement))?);
                    continue;
                }
            }
            module.header.push(statement.to_vec());
        }
        Ok(module)
    }
}

impl Module<'_> {
    /// The number in its target: 90 for `sm_90a`.
    pub fn architecture(&self) -> Option<u32> {
        self.target?
            .strip_prefix("sm_")?
            .split(|letter: char| !letter.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    }

    /// Returns `text` with its version and its target raised to at least these. This module must have been read from
    /// `text` itself, or from a prefix of it.
    pub fn raised(&self, text: &str, isa: (u32, u32), architecture: u32) -> String {
        let mut raised = text.to_owned();
        for directive in self.header.iter().rev() {
            let new = match directive[0].text {
                ".version" if self.isa < Some(isa) => format!("{}.{}", isa.0, isa.1),
                ".target" if self.architecture() < Some(architecture) => {
                    format!("sm_{architecture}")
                }
                _ => continue,
            };
            let old = directive[1].text;
            let start = old.as_ptr().addr() - text.as_ptr().addr();
            raised.replace_range(start..start + old.len(), &new);
        }
        raised
    }
}

fn version(numbers: &str) -> Option<(u32, u32)> {
    let (major, minor) = numbers.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

fn statement_len(tokens: &[Token]) -> Result<usize, Malformed> {
    let len = match tokens[0].text {
        ".version" | ".address_size" | ".target" => list_len(tokens, 2),
        ".file" => list_len(tokens, 3),
        _ => return definition_len(tokens),
    };
    if len <= tokens.len() { Ok(len) } else { Err(Malformed("it ends inside a directive")) }
}

/// The length of a directive with no semicolon: `least` tokens, and one more after each comma.
fn list_len(tokens: &[Token], least: usize) -> usize {
    let commas = tokens.iter().skip(least).step_by(2).take_while(|token| token.text == ",");
    least + 2 * commas.count()
}

/// A definition ends at a semicolon, or with a body. An initial value's braces are not a body.
fn definition_len(tokens: &[Token]) -> Result<usize, Malformed> {
    let (mut depth, mut has_value, mut in_pragma) = (0_usize, false, false);
    for (k, token) in tokens.iter().enumerate() {
        match (token.text, depth) {
            ("{", _) => depth += 1,
            ("}", 0) => return Err(Malformed("a `}` closes nothing")),
            ("}", 1) if !has_value => return Ok(k + 1),
            ("}", _) => depth -= 1,
            ("=", 0) => has_value = true,
            // A pragma before a body has a semicolon of its own.
            (".pragma", 0) => in_pragma = k > 0,
            (";", 0) if in_pragma => in_pragma = false,
            (";", 0) => return Ok(k + 1),
            _ => {}
        }
    }
    Err(Malformed("it ends inside a definition"))
}

/// Drops each `.loc file line column [, function_name label [+ offset], inlined_at file line column]`.
fn without_locations<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let text = |k: usize| tokens.get(k).map(|token| token.text);
    let (mut kept, mut k) = (Vec::with_capacity(tokens.len()), 0);
    while let Some(token) = tokens.get(k) {
        if token.text != ".loc" {
            kept.push(*token);
            k += 1;
            continue;
        }
        k += 4;
        if text(k) == Some(",") {
            k += if text(k + 3) == Some("+") { 10 } else { 8 };
        }
    }
    kept
}
