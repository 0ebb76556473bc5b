//! Checks that the modules of the host crate have no import cycles.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// The code of a module and all that it holds, without comments.
fn code_of(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| code_of(&entry.unwrap().path())).collect(),
        Err(_) => {
            let text = fs::read_to_string(path).unwrap();
            text.lines().flat_map(|line| [line.split("//").next().unwrap(), " "]).collect()
        }
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// The first name of each path that follows this prefix, as in `crate::{a::b, c}`.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        let (mut depth, mut starts) = (0, vec![0]);
        for (at, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => starts.push(at + 1),
                _ => {}
            }
        }
        names.extend(starts.into_iter().filter_map(|at| words(rest[at..].trim_start()).next()));
    }
    names
}

/// The modules of a folder that are in an import cycle, or import a module that is. `prefix` is the folder's module
/// path.
fn circles(folder: &str, root: &str, prefix: &str) -> Vec<String> {
    let folder = crate::cargo::root().join(folder);
    let paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
    let modules: BTreeMap<String, String> = paths
        .filter(|path| !path.ends_with(root))
        .map(|path| {
            let code = code_of(&path);
            let code = if path.is_file() { code.replace("super::", prefix) } else { code };
            (path.file_stem().unwrap().to_str().unwrap().into(), code)
        })
        .collect();

    // A name that the root exports counts as the module that it comes from.
    let (root, mut homes) = (code_of(&folder.join(root)), BTreeMap::new());
    for export in root.split("use ").skip(1).filter_map(|rest| rest.split(';').next()) {
        if let Some(home) = words(export).next().filter(|&home| modules.contains_key(home)) {
            homes.extend(words(export).filter(|name| !name.is_empty()).map(|name| (name, home)));
        }
    }
    homes.extend(modules.keys().map(|name| (name.as_str(), name.as_str())));

    let imported =
        |code| names_after(code, prefix).into_iter().filter_map(|name| homes.get(name).copied());
    let mut left: BTreeMap<&str, BTreeSet<&str>> =
        modules.iter().map(|(name, code)| (name.as_str(), imported(code).collect())).collect();
    assert!(left.values().map(BTreeSet::len).sum::<usize>() > left.len(), "no imports were found");
    let is_free = |left: &BTreeMap<_, BTreeSet<_>>, name: &&str| {
        left[name].iter().all(|other| other == name || !left.contains_key(other))
    };
    while let Some(free) = left.keys().copied().find(|name| is_free(&left, name)) {
        left.remove(free);
    }
    left.iter().map(|(name, imports)| format!("{name} imports {imports:?}")).collect()
}

#[test]
fn imports_run_one_way() {
    assert_eq!(circles("host", "lib.rs", "crate::"), [""; 0]);
    assert_eq!(circles("host/formula", "mod.rs", "crate::formula::"), [""; 0]);
}
