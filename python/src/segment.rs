//! The steps that a recording has gathered since it last ran.
//!
//! Recording a step only adds an *entry*: an object that says what the step does, and the numbers of the
//! entries that are its inputs. A negative input, −1 − k, means `numbers[k]`. The entries are the key of a
//! cache of formulas.

use crate::array::Array;
use crate::tensor::Tensor;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyWeakrefReference};
use rustc_hash::FxHashMap;

/// A segment is run once it has so many entries or writes, which bounds the time that it takes to compile.
const MOST_ENTRIES: usize = 4096;
const MOST_WRITES: usize = 64;

/// A segment is also run once it holds both so many arrays and so many bytes, because it keeps alive arrays
/// that the plain function might have freed.
const MOST_HELD: usize = 32;
const MOST_HELD_BYTES: usize = 1 << 30;

pub struct Write {
    pub target: Py<Array>,
    pub tensor: Py<Tensor>,
    pub value: usize,
}

/// A view of the real or the imaginary parts of a complex array. It is read through that array, because one
/// contiguous load is quicker than two strided ones.
pub struct Part {
    pub _view: Py<Array>,
    pub whole: Py<Array>,
    pub step: Py<PyAny>,
}

#[derive(Default)]
pub struct Segment {
    /// Each entry's step, and where its inputs end among `inputs`.
    entries: Vec<(Py<PyAny>, usize)>,
    inputs: Vec<isize>,
    pub operands: Vec<Py<Array>>,
    pub numbers: Vec<Py<PyAny>>,
    /// The handle of each deferred array. An array whose handle has died need not be stored.
    pub deferred: Vec<Py<PyWeakrefReference>>,
    /// The entry that loads each operand, by the address of its `Array`.
    pub loads: FxHashMap<usize, usize>,
    /// The pending writes to real arrays. No two of their targets share memory.
    pub writes: Vec<Write>,
    /// The `Array` for each of the library's arrays, by that object's address. It is filled only where the
    /// library shows a recording every call.
    pub seen: FxHashMap<usize, Py<Array>>,
    /// The known views of complex arrays' parts, by the address of the view's `Array`.
    pub parts: FxHashMap<usize, Part>,
    pub device: Option<u32>,
    pub stream: usize,
    pub held_bytes: usize,
}

/// An entry to store, and the lazy conjugation and negation of the array that it goes to.
pub type Stored = (usize, u8);

impl Segment {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Adds an entry, and gives its number.
    pub fn push(&mut self, step: &Bound<PyAny>, inputs: &[isize]) -> usize {
        self.inputs.extend(inputs);
        self.entries.push((step.clone().unbind(), self.inputs.len()));
        self.entries.len() - 1
    }

    /// Each entry's step and inputs.
    pub fn entries(&self) -> impl Iterator<Item = (&Py<PyAny>, &[isize])> {
        let mut start = 0;
        self.entries
            .iter()
            .map(move |(step, end)| (step, &self.inputs[std::mem::replace(&mut start, *end)..*end]))
    }

    /// The key for the cache of formulas. It holds the steps' addresses, so the cached value must keep those
    /// steps alive.
    pub fn key<'py>(&self, py: Python<'py>, results: &[Stored]) -> Bound<'py, PyBytes> {
        let mut key = Vec::with_capacity(12 * self.entries.len() + 4 * self.inputs.len() + 64);
        key.extend(self.entries.len().to_ne_bytes());
        for (step, end) in &self.entries {
            key.extend(step.as_ptr().addr().to_ne_bytes());
            key.extend((*end as u32).to_ne_bytes());
        }
        self.inputs.iter().for_each(|&input| key.extend((input as i32).to_ne_bytes()));
        for &(entry, lazy) in results {
            key.extend((entry as u32).to_ne_bytes());
            key.push(lazy);
        }
        PyBytes::new(py, &key)
    }

    pub fn is_full(&self) -> bool {
        let holds_much = self.operands.len() >= MOST_HELD && self.held_bytes >= MOST_HELD_BYTES;
        self.entries.len() >= MOST_ENTRIES || self.writes.len() >= MOST_WRITES || holds_much
    }

    /// Whether a tensor overlaps the target of a pending write, without being that very array.
    pub fn straddles_a_write(&self, tensor: &Tensor) -> bool {
        self.writes.iter().any(|write| tensor.straddles(write.tensor.get()))
    }

    pub fn write_to(&mut self, tensor: &Tensor) -> Option<&mut Write> {
        self.writes.iter_mut().find(|write| tensor.is_same(write.tensor.get()))
    }
}
