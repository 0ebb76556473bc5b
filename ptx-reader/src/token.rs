//! Words, strings and punctuation, without comments.

use crate::Malformed;

/// A word with its dots, such as `ld.global.f32`; a string with its quotes; or one other character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    /// The token's source text.
    pub text: &'a str,
    gap: Gap,
}

/// The white space that preceded a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Nothing,
    Space,
    Line,
}

impl<'a> Token<'a> {
    /// Whether it may name a function, variable, parameter or label.
    pub fn is_identifier(&self) -> bool {
        self.text
            .starts_with(|first: char| first.is_ascii_alphabetic() || matches!(first, '_' | '$'))
    }

    /// Directives need no space between them: `.param.u64` holds `param` and `u64`.
    pub(crate) fn directives(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let word = if self.text.starts_with('"') { "" } else { self.text };
        word.split('.').skip(1)
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$' | '%' | '.')
}

/// Splits a module, or any part of one, into tokens.
pub fn tokens(mut rest: &str) -> Result<Vec<Token<'_>>, Malformed> {
    let (mut tokens, mut gap) = (Vec::new(), Gap::Line);
    while let Some(first) = rest.chars().next() {
        let (len, is_token) = if rest.starts_with("//") {
            (rest.find('\n').unwrap_or(rest.len()), false)
        } else if let Some(comment) = rest.strip_prefix("/*") {
            (comment.find("*/").ok_or(Malformed("it ends inside a comment"))? + 4, false)
        } else if let Some(string) = rest.strip_prefix('"') {
            // PTX has no escapes, so every quote counts.
            (string.find('"').ok_or(Malformed("it ends inside a string"))? + 2, true)
        } else if is_in_word(first) {
            (rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()), true)
        } else {
            (first.len_utf8(), !first.is_whitespace())
        };
        let text;
        (text, rest) = rest.split_at(len);
        if is_token {
            tokens.push(Token { text, gap });
            gap = Gap::Nothing;
        } else {
            gap = gap.max(if text.contains('\n') { Gap::Line } else { Gap::Space });
        }
    }
    Ok(tokens)
}

/// Appends tokens to `text`, keeping their line breaks but few spaces, and ends the last line. `spell` appends one
/// token, and may rename it.
pub fn print(tokens: &[Token], text: &mut String, mut spell: impl FnMut(&Token, &mut String)) {
    for (k, token) in tokens.iter().enumerate() {
        match token.gap {
            Gap::Line if k > 0 => text.push('\n'),
            Gap::Space if k > 0 && !text.ends_with(',') => text.push(' '),
            _ => {}
        }
        spell(token, text);
    }
    text.push('\n');
}

/// PTX writes 16 as `16`, `0x10`, `020` or `0b10000`, each with or without a `U`.
pub(crate) fn integer(literal: &str) -> Option<usize> {
    let literal = literal.strip_suffix('U').unwrap_or(literal);
    let (digits, radix) = match literal.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&literal[2..], 16),
        [b'0', b'b' | b'B', ..] => (&literal[2..], 2),
        [b'0', ..] => (literal, 8),
        _ => (literal, 10),
    };
    usize::from_str_radix(digits, radix).ok()
}
