//! PTX as a list of definitions, from which small and reproducible modules are cut.

use crate::Error;
use std::collections::HashMap;
use std::path::PathBuf;
use std::{env, fmt, fs};

/// A compiled PTX module, without comments, indentation or debug information.
#[derive(Clone, Debug)]
pub struct Ptx {
    /// `.version`, `.target`, `.address_size` and the whole module's `.pragma`s.
    header: String,
    items: Vec<Item>,
}

/// A top-level function, prototype or variable.
#[derive(Clone, Debug)]
struct Item {
    name: String,
    text: String,
    /// `text` with its strings blanked, so that nothing in them is taken for syntax or a name.
    code: String,
}

impl Item {
    /// The directives and names before the parameters, body or value.
    fn has_directive(&self, directive: &str) -> bool {
        let head = self.code.split(['(', '{', '=']).next().unwrap_or_default();
        head.split_whitespace().any(|word| word == directive)
    }

    fn is_function(&self) -> bool {
        self.has_directive(".entry") || self.has_directive(".func")
    }

    fn is_prototype(&self) -> bool {
        self.is_function() && !self.text.ends_with("}\n")
    }

    /// Whether the user chose its name, for the host or a linker to find.
    fn is_export(&self) -> bool {
        let visible = self.has_directive(".visible") && demangled(&self.name).is_none();
        !self.is_prototype() && (self.has_directive(".entry") || visible)
    }
}

impl Ptx {
    /// Reads the PTX that rustc or Rust-CUDA wrote.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let malformed = |why: &str| Error::Malformed(why.into());
        let (mut header, mut items) = (String::new(), Vec::new());
        let (mut open, mut depth) = (String::new(), 0_usize);
        let mut in_comment = false;
        for line in text.lines().map(|line| tidy(line, &mut in_comment)) {
            match line.split(' ').next() {
                // These have no semicolon, so only the line's end says where they stop.
                Some(word @ (".version" | ".target" | ".address_size" | ".file" | ".loc"))
                    if line == word || line.ends_with(',') =>
                {
                    return Err(malformed(&format!("a {word} does not end on its line")));
                }
                Some("" | ".file" | ".loc") => continue,
                _ if line.matches('"').count() % 2 == 1 => {
                    return Err(malformed("a string does not end on its line"));
                }
                Some(".version" | ".target" | ".address_size") if open.is_empty() => {
                    header += &line;
                    header.push('\n');
                    continue;
                }
                _ => {}
            }
            for brace in without_strings(&line).matches(['{', '}']) {
                depth = depth
                    .checked_add_signed(if brace == "{" { 1 } else { -1 })
                    .ok_or_else(|| malformed("a `}` closes nothing"))?;
            }
            open += &line;
            open.push('\n');
            if depth == 0 && line.ends_with([';', '}']) {
                let text = std::mem::take(&mut open);
                let code = without_strings(&text);
                match name_of(&code) {
                    _ if text.starts_with(".section") => {}
                    Some(name) => items.push(Item { name: name.into(), text, code }),
                    None if text.starts_with(".pragma") => header += &text,
                    None => return Err(malformed("a definition has no name")),
                }
            }
        }
        if in_comment {
            return Err(malformed("it ends inside a comment"));
        }
        if !open.is_empty() {
            return Err(malformed("it ends inside a definition"));
        }
        if !header.starts_with(".version") {
            return Err(malformed("it has no .version"));
        }
        Ok(Self { header, items })
    }

    /// The names of the kernels, and of the other symbols that a host or linker can see.
    pub fn exports(&self) -> impl Iterator<Item = &str> {
        self.items.iter().filter(|item| item.is_export()).map(|item| item.name.as_str())
    }

    /// A module of the exports that `keep` accepts, and of all that they use.
    ///
    /// Its order, internal names and labels follow from those exports alone, so it does not change
    /// with the checkout's folder or with other kernels.
    pub fn module(&self, keep: impl Fn(&str) -> bool) -> Result<String, Error> {
        let mut by_name: HashMap<&str, &Item> = HashMap::new();
        for item in &self.items {
            if !item.is_prototype() || !by_name.contains_key(item.name.as_str()) {
                by_name.insert(&item.name, item);
            }
        }
        let mut roots: Vec<&str> = self.exports().filter(|name| keep(name)).collect();
        roots.sort_unstable();
        let used = in_order_of_use(&roots, &by_name);

        let mut names = HashMap::new();
        for item in &used {
            if item.is_prototype() && !DRIVER_FUNCTIONS.contains(&item.name.as_str()) {
                return Err(Error::Undefined(demangled(&item.name).unwrap_or(item.name.clone())));
            }
            if !item.is_export() && !item.has_directive(".extern") {
                names.insert(item.name.as_str(), short_name(&item.name, names.len()));
            }
        }

        // Prototypes first, because functions and tables may name one another in any order.
        let mut module = self.header.clone();
        for item in used.iter().filter(|item| item.has_directive(".func") && !item.is_prototype()) {
            let head = item.text[..item.code.find('{').unwrap_or_default()].trim_end();
            module += &renamed(&item.name, &format!("{head};\n"), &names);
        }
        let (functions, variables): (Vec<&Item>, _) =
            used.iter().partition(|item| item.is_function() && !item.is_prototype());
        for item in variables.iter().chain(&functions) {
            module += &renamed(&item.name, &item.text, &names);
        }
        Ok(module)
    }

    /// Writes the module into a build script's `OUT_DIR`.
    pub fn write_to_out_dir(&self, file_name: &str) -> Result<(), Error> {
        let path =
            PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NotInBuildScript)?).join(file_name);
        fs::write(&path, self.to_string()).map_err(Error::io(&path))
    }
}

impl fmt::Display for Ptx {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.header)?;
        self.items.iter().try_for_each(|item| f.write_str(&item.text))
    }
}

/// What the driver itself defines when it loads a module.
const DRIVER_FUNCTIONS: [&str; 4] = ["vprintf", "malloc", "free", "__assertfail"];

/// The roots and all that they name, each after what it names.
fn in_order_of_use<'a>(roots: &[&'a str], by_name: &HashMap<&str, &'a Item>) -> Vec<&'a Item> {
    let (mut order, mut seen) = (Vec::new(), std::collections::HashSet::new());
    let mut stack: Vec<_> = roots.iter().rev().map(|&name| (name, false)).collect();
    while let Some((name, is_expanded)) = stack.pop() {
        let Some(&item) = by_name.get(name) else { continue };
        if is_expanded {
            order.push(item);
        } else if seen.insert(name) {
            stack.push((name, true));
            let named = identifiers(&item.code).filter(|word| by_name.contains_key(word));
            stack.extend(named.rev().map(|word| (word, false)));
        }
    }
    order
}

/// A line without its comments, and with only the spaces that it needs. Strings stay as they are.
///
/// `in_comment` carries an open `/*` from line to line.
fn tidy(line: &str, in_comment: &mut bool) -> String {
    let (mut tidy, mut in_string) = (String::with_capacity(line.len()), false);
    let mut letters = line.chars().peekable();
    while let Some(mut letter) = letters.next() {
        if *in_comment {
            *in_comment = !(letter == '*' && letters.next_if_eq(&'/').is_some());
            continue;
        }
        if !in_string && letter == '/' && letters.next_if_eq(&'*').is_some() {
            (*in_comment, letter) = (true, ' ');
        }
        in_string ^= letter == '"';
        match letter {
            _ if in_string => tidy.push(letter),
            '/' if letters.peek() == Some(&'/') => break,
            _ if !letter.is_whitespace() => tidy.push(letter),
            _ if tidy.is_empty() || tidy.ends_with([' ', ',']) => {}
            _ => tidy.push(' '),
        }
    }
    tidy.truncate(tidy.trim_end().len());
    tidy
}

/// Each byte between quotes becomes a space. PTX has no escapes, so every quote counts.
fn without_strings(text: &str) -> String {
    let mut code = String::from(text);
    let mut quotes = text.match_indices('"').map(|(at, _)| at);
    while let (Some(open), Some(close)) = (quotes.next(), quotes.next()) {
        code.replace_range(open + 1..close, &" ".repeat(close - open - 1));
    }
    code
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$' | '%' | '.')
}

fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let starts_name = |letter: char| letter.is_ascii_alphabetic() || matches!(letter, '_' | '$');
    text.split(|letter| !is_in_word(letter)).filter(move |word| word.starts_with(starts_name))
}

/// The first identifier of a definition's head, apart from the name of its return value.
fn name_of(text: &str) -> Option<&str> {
    let head = text.split(['{', '=', ';']).next()?;
    let (before, parenthesis) = head.split_once('(').unwrap_or((head, ""));
    identifiers(before).next().or_else(|| identifiers(parenthesis.split_once(')')?.1).next())
}

fn demangled(name: &str) -> Option<String> {
    rustc_demangle::try_demangle(name).ok().map(|name| format!("{name:#}"))
}

/// A Rust symbol holds hashes of the checkout's path. Its last two segments say enough.
fn short_name(symbol: &str, serial: usize) -> String {
    let path = demangled(symbol).unwrap_or_else(|| "data".into());
    let path = path.split("::<").next().unwrap_or_default();
    let mut segments: Vec<_> = path.rsplit("::").take(2).collect();
    segments.reverse();
    let name = segments.join("_").replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    format!("${serial}_{name}")
}

/// Applies new names, and takes the owner's name out of its parameters and its number out of labels.
fn renamed(owner: &str, text: &str, names: &HashMap<&str, String>) -> String {
    let (mut result, mut in_string) = (String::with_capacity(text.len()), false);
    for piece in text.split_inclusive(|letter| !is_in_word(letter)) {
        let word = piece.trim_end_matches(|letter| !is_in_word(letter));
        if in_string {
            result += word;
        } else if let Some(name) = names.get(word) {
            result += name;
        } else if let Some(number) =
            word.strip_prefix(owner).and_then(|rest| rest.strip_prefix("_param_"))
        {
            result.extend(["$p", number]);
        } else if let Some((_, block)) =
            word.strip_prefix("$L__BB").and_then(|id| id.split_once('_'))
        {
            result.extend(["$L", block]);
        } else {
            result += word;
        }
        result += &piece[word.len()..];
        in_string ^= piece.ends_with('"');
    }
    result
}
