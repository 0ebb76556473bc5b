//! Extracts small, reproducible modules from a compiler's whole output.

use crate::Error;
use argand_ptx_reader::{Definition, Module, Token, print};
use std::collections::{HashMap, HashSet};

/// What the driver itself defines when it loads a module.
const DRIVER_FUNCTIONS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

pub struct Program<'a> {
    module: Module<'a>,
    /// Where each symbol is defined, or failing that declared.
    places: HashMap<&'a str, usize>,
}

impl<'a> Program<'a> {
    pub fn read(text: &'a str) -> Result<Self, Error> {
        let module = Module::read(text).map_err(|why| Error::Malformed(why.0.into()))?;
        let mut places = HashMap::new();
        for (place, definition) in module.definitions.iter().enumerate() {
            if !definition.is_prototype() || !places.contains_key(definition.name) {
                places.insert(definition.name, place);
            }
        }
        Ok(Self { module, places })
    }

    pub fn header(&self) -> String {
        let mut text = String::new();
        self.module.header.iter().for_each(|directive| as_written(directive, &mut text));
        text
    }

    pub fn definitions(&self) -> impl Iterator<Item = &Definition<'a>> {
        self.module.definitions.iter()
    }

    pub fn exports(&self) -> impl Iterator<Item = &'a str> {
        self.definitions().filter(|definition| is_export(definition)).map(|export| export.name)
    }

    pub fn cut(&self, keep: impl Fn(&str) -> bool) -> Result<String, Error> {
        let mut roots: Vec<&str> = self.exports().filter(|name| keep(name)).collect();
        roots.sort_unstable();
        let used = self.in_order_of_use(&roots);

        let names = Self::short_names(&used)?;

        let (functions, variables): (Vec<&Definition>, _) =
            used.iter().partition(|used| used.is_function() && !used.is_prototype());
        // Prototypes come first, because functions and tables may refer to one another in any order.
        let mut text = self.header();
        for function in functions.iter().filter(|function| function.is("func")) {
            renamed(function.name, function.head(), &names, &mut text);
            text.insert(text.len() - 1, ';');
        }
        for definition in variables.iter().chain(&functions) {
            renamed(definition.name, &definition.tokens, &names, &mut text);
        }
        Ok(text)
    }

    /// Short new names for the internal definitions. It is an error if a function is undefined.
    fn short_names(used: &[&Definition<'a>]) -> Result<HashMap<&'a str, String>, Error> {
        let mut names = HashMap::new();
        for &definition @ Definition { name, .. } in used {
            if definition.is_prototype() && !DRIVER_FUNCTIONS.contains(name) {
                return Err(Error::Undefined(demangled(name).unwrap_or(name.to_string())));
            }
            if !is_export(definition) && !definition.is("extern") {
                names.insert(*name, short_name(name, names.len()));
            }
        }
        Ok(names)
    }

    /// The roots and everything that they refer to, with each definition after those that it refers to.
    pub fn in_order_of_use(&self, roots: &[&'a str]) -> Vec<&Definition<'a>> {
        let (mut order, mut seen) = (Vec::new(), HashSet::new());
        let mut stack: Vec<_> = roots.iter().rev().map(|&name| (name, false)).collect();
        while let Some((name, is_expanded)) = stack.pop() {
            let Some(&place) = self.places.get(name) else { continue };
            let definition = &self.module.definitions[place];
            if is_expanded {
                order.push(definition);
            } else if seen.insert(name) {
                stack.push((name, true));
                let named = definition.tokens.iter().rev().filter(|token| token.is_identifier());
                stack.extend(named.map(|token| (token.text, false)));
            }
        }
        order
    }
}

/// Whether the user chose this definition's name, so that the host or a linker can find it.
fn is_export(definition: &Definition) -> bool {
    let visible = definition.is("visible") && demangled(definition.name).is_none();
    !definition.is_prototype() && (definition.is("entry") || visible)
}

pub fn demangled(name: &str) -> Option<String> {
    rustc_demangle::try_demangle(name).ok().map(|name| format!("{name:#}"))
}

/// A name that does not depend on the checkout's path, as a Rust symbol's hashes do. It keeps the last two segments.
pub fn short_name(symbol: &str, serial: usize) -> String {
    let path = demangled(symbol).unwrap_or_else(|| "data".into());
    let path = path.split("::<").next().unwrap_or_default();
    let mut segments: Vec<_> = path.rsplit("::").take(2).collect();
    segments.reverse();
    let name = segments.join("_").replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    format!("${serial}_{name}")
}

pub fn as_written(tokens: &[Token], text: &mut String) {
    print(tokens, text, |token, text| *text += token.text);
}

/// Prints tokens with their new names. It also removes the function's name from its parameters, and the function's
/// number from its labels, so that the text does not depend on other functions.
pub fn renamed(owner: &str, tokens: &[Token], names: &HashMap<&str, String>, text: &mut String) {
    print(tokens, text, |&Token { text: word, .. }, text| {
        let parameter = word.strip_prefix(owner).and_then(|rest| rest.strip_prefix("_param_"));
        let label = word.strip_prefix("$L__BB").and_then(|id| id.split_once('_'));
        text.extend(match (names.get(word), parameter, label) {
            (Some(name), ..) => ["", name],
            (_, Some(number), _) => ["$p", number],
            (.., Some((_, block))) => ["$L", block],
            _ => ["", word],
        });
    });
}
