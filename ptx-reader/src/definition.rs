//! A top-level function, prototype or variable.

use crate::token::integer;
use crate::{Malformed, Token};

/// A top-level function, prototype or variable.
#[derive(Clone, Debug)]
pub struct Definition<'a> {
    /// The symbol that it declares.
    pub name: &'a str,
    /// All its tokens.
    pub tokens: Vec<Token<'a>>,
    name_at: usize,
    head_len: usize,
}

impl<'a> Definition<'a> {
    pub(crate) fn new(tokens: Vec<Token<'a>>) -> Result<Self, Malformed> {
        let ends_head = |token: &Token| matches!(token.text, "{" | "=");
        let head_len = tokens.iter().position(ends_head).unwrap_or(tokens.len());
        // A name in parentheses is that of a returned value, or of an attribute's argument.
        let mut depth = 0;
        let name_at = tokens[..head_len].iter().position(|token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth == 0 && token.is_identifier()
        });
        let name_at = name_at.ok_or(Malformed("a definition has no name"))?;
        let name = tokens[name_at].text.split('.').next().unwrap_or_default();
        Ok(Self { name, tokens, name_at, head_len })
    }

    /// The tokens before its body or initial value.
    pub fn head(&self) -> &[Token<'a>] {
        &self.tokens[..self.head_len]
    }

    /// Whether a directive such as `visible` or `entry` stands before its name.
    pub fn is(&self, directive: &str) -> bool {
        self.tokens[..self.name_at].iter().flat_map(Token::directives).any(|word| word == directive)
    }

    /// Whether it is a kernel or a device function.
    pub fn is_function(&self) -> bool {
        self.is("entry") || self.is("func")
    }

    /// Whether it is a function with no body.
    pub fn is_prototype(&self) -> bool {
        self.is_function() && self.head_len == self.tokens.len()
    }

    /// The size in bytes of each of a function's parameters, or `None` if any has a type of unknown size.
    pub fn parameter_sizes(&self) -> Option<Vec<usize>> {
        let list =
            self.head()[self.name_at..].split(|token| matches!(token.text, "(" | ")")).nth(1);
        let parameters = list.unwrap_or_default().split(|token| token.text == ",");
        parameters.filter(|tokens| !tokens.is_empty()).map(size).collect()
    }
}

/// The bytes of `.param .u64 .ptr .align 8 name` or `.param .align 8 .b8 name[16]`.
fn size(parameter: &[Token]) -> Option<usize> {
    let bits = (parameter.iter().flat_map(Token::directives))
        .find_map(|word| word.strip_prefix(['b', 'u', 's', 'f'])?.parse::<usize>().ok())?;
    let count = match parameter.iter().position(|token| token.text == "[") {
        Some(bracket) => integer(parameter.get(bracket + 1)?.text)?,
        None => 1,
    };
    (bits / 8).checked_mul(count)
}
