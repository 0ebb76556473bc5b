//! The compiled bodies, as `argand-build` wrote them down: see its `bodies.rs` for the form.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

pub struct Library {
    /// `.version`, `.target` and `.address_size`.
    pub header: &'static str,
    records: FxHashMap<&'static str, Record>,
}

#[derive(Clone, Copy)]
pub struct Record {
    needs: &'static str,
    pub text: &'static str,
}

pub static LIBRARY: LazyLock<Library> = LazyLock::new(|| {
    let mut parts = include_str!(concat!(env!("ARGAND_PTX_DIR"), "bodies.txt")).split("\n\n// ");
    let record = |part: &'static str| {
        let (heading, text) = part.split_once('\n')?;
        let (name, needs) = heading.split_once(' ').unwrap_or((heading, ""));
        Some((name, Record { needs, text }))
    };
    Library {
        header: parts.next().unwrap_or_default(),
        records: parts.filter_map(record).collect(),
    }
});

impl Library {
    pub fn record(&self, name: &str) -> Record {
        *self.records.get(name).unwrap_or_else(|| panic!("`{name}` has no body"))
    }
}

impl Record {
    /// The definitions that must stand before a kernel that has it, in order.
    pub fn needs(self) -> impl Iterator<Item = &'static str> {
        self.needs.split_whitespace()
    }
}
