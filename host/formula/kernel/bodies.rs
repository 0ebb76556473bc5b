//! The compiled bodies that formulas paste into their kernels. `bodies.rs` in `argand-build` defines their format.

use crate::custom::CustomStep;
use crate::{Error, Result};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::any::TypeId;
use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock};

#[derive(PartialEq)]
pub struct Library {
    /// `.version`, `.target` and `.address_size`.
    pub header: String,
    records: FxHashMap<Box<str>, Record>,
}

#[derive(PartialEq)]
pub struct Record {
    needs: Box<str>,
    pub text: Box<str>,
}

/// argand's own bodies. The build script compresses them, because every program with a `Gpu` contains them all.
pub static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let text = miniz_oxide::inflate::decompress_to_vec(include_bytes!(concat!(
        env!("OUT_DIR"),
        "/bodies.deflate"
    )));
    Library::read(str::from_utf8(&text.expect("it was compressed so")).expect("it was text"))
});

impl Library {
    fn read(text: &str) -> Self {
        let mut parts = text.split("\n\n// ");
        let record = |part: &str| {
            let (heading, text) = part.split_once('\n')?;
            let (name, needs) = heading.split_once(' ').unwrap_or((heading, ""));
            Some((name.into(), Record { needs: needs.into(), text: text.into() }))
        };
        Self {
            header: parts.next().unwrap_or_default().into(),
            records: parts.filter_map(record).collect(),
        }
    }

    /// Reads the bodies that `argand-build` left as comments in a user's module. Their internal names all begin with
    /// `$`, and get a hash of the text as a prefix, so that they cannot clash with another library's.
    fn in_module(ptx: &str) -> Self {
        let lines = ptx.lines().filter_map(|line| line.strip_prefix("//|"));
        let text = String::from_iter(lines.flat_map(|line| [line, "\n"]));
        Self::read(&text.replace('$', &format!("$u{:x}_", FxBuildHasher.hash_one(&text))))
    }

    pub fn record(&self, name: &str) -> &Record {
        self.records.get(name).unwrap_or_else(|| panic!("`{name}` has no body"))
    }

    /// A body, if every definition that it depends on is in the library too.
    fn whole_body(&self, name: &str) -> Option<&Record> {
        self.records
            .get(name)
            .filter(|body| body.needs().all(|needed| self.records.contains_key(needed)))
    }
}

impl Record {
    /// The definitions that must precede a kernel that uses this body, in order.
    pub fn needs(&self) -> impl Iterator<Item = &str> {
        self.needs.split_whitespace()
    }
}

/// The bodies in the modules that a user has loaded.
#[derive(Clone, Default)]
pub struct CustomBodies {
    by_operation: FxHashMap<TypeId, Arc<Library>>,
    /// The modules given to `load_all`, the newest last. They are searched for operations that `by_operation` lacks.
    offered: Vec<Arc<Library>>,
}

impl CustomBodies {
    /// Registers the module for one operation. Like `offer`, it returns whether any body may have changed.
    #[cfg(feature = "gpu")]
    pub fn load(&mut self, operation: TypeId, ptx: &str) -> bool {
        let library = Arc::new(Library::in_module(ptx));
        self.by_operation.insert(operation, library.clone()) != Some(library)
    }

    pub fn offer(&mut self, ptx: &str) -> bool {
        let library = Arc::new(Library::in_module(ptx));
        let is_new = self.offered.last() != Some(&library);
        self.offered.extend(is_new.then_some(library));
        is_new
    }

    /// The library that has a step's body.
    pub(super) fn find(&self, step: &CustomStep) -> Result<Arc<Library>> {
        let (name, body) = (step.signature.name, step.to_string());
        let offered = || self.offered.iter().rfind(|library| library.records.contains_key(&*body));
        let without_bodies = || self.offered.iter().find(|library| library.records.is_empty());
        let library =
            self.by_operation.get(&(step.identity)()).or_else(offered).or_else(without_bodies);
        let library = library.ok_or(Error::NotLoaded { name })?;
        let fingerprint = format!("argand_signature_{};", step.signature.body_fingerprint());
        match library.whole_body(&body).ok_or(Error::NoBody { name })?.text.contains(&fingerprint) {
            true => Ok(library.clone()),
            false => Err(Error::signature_mismatch(step.signature.to_string(), step.signature)),
        }
    }
}
