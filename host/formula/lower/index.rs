//! Indices as sums, so that moves cost nothing: they only rearrange a sum's terms.
//!
//! A reshape needs quotients and remainders. The remainder of e is written e − n·⌊e / n⌋, so where memory
//! has the old axes contiguous, the quotients cancel in the address and are never computed.

use std::rc::Rc;

/// An index expression: a constant plus a multiple of each of some atoms. All arithmetic wraps, as addresses do.
#[derive(Clone, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Index {
    pub constant: isize,
    /// The (atom, factor) pairs, sorted by atom. No factor is 0.
    pub terms: Vec<(Atom, isize)>,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Atom {
    /// The loop's index along this axis of the program's space.
    Axis(usize),
    /// The `u64` that a line of the program computes.
    Line(usize),
    Quotient(Rc<Index>, usize),
}

impl From<Atom> for Index {
    fn from(atom: Atom) -> Self {
        Self { constant: 0, terms: vec![(atom, 1)] }
    }
}

impl Index {
    pub fn constant(constant: isize) -> Self {
        Self { constant, terms: Vec::new() }
    }

    /// self + factor·other.
    pub fn plus(mut self, factor: isize, other: &Self) -> Self {
        self.constant = self.constant.wrapping_add(factor.wrapping_mul(other.constant));
        for (atom, own) in &other.terms {
            let added = factor.wrapping_mul(*own);
            match self.terms.binary_search_by(|term| term.0.cmp(atom)) {
                Ok(k) => self.terms[k].1 = self.terms[k].1.wrapping_add(added),
                Err(k) => self.terms.insert(k, (atom.clone(), added)),
            }
        }
        self.terms.retain(|term| term.1 != 0);
        self
    }

    /// The sum of each index times its stride.
    pub fn dot(indices: &[Self], strides: &[isize]) -> Self {
        indices
            .iter()
            .zip(strides)
            .fold(Self::default(), |sum, (index, &stride)| sum.plus(stride, index))
    }

    /// The expression with the index along axis 0 set to 0.
    pub fn at_start_of_axis_0(&self) -> Self {
        self.terms.iter().fold(Self::constant(self.constant), |sum, (atom, factor)| match atom {
            Atom::Axis(0) => sum,
            Atom::Quotient(dividend, divisor) => sum.plus(
                *factor,
                &Atom::Quotient(dividend.at_start_of_axis_0().into(), *divisor).into(),
            ),
            other => sum.plus(*factor, &other.clone().into()),
        })
    }

    /// Its least and greatest value over a space, if it depends only on the loop's indices.
    pub fn range(&self, space: &[usize]) -> Option<(i128, i128)> {
        self.terms.iter().try_fold(
            (self.constant as i128, self.constant as i128),
            |(low, high), (atom, factor)| {
                let Atom::Axis(axis) = *atom else { return None };
                let reach = *factor as i128 * (space[axis] as i128 - 1);
                Some((low + reach.min(0), high + reach.max(0)))
            },
        )
    }

    /// Whether it lies in `0..len`, or `None` unless the answer is known to be the same everywhere in the space.
    pub fn is_below(&self, len: usize, space: &[usize]) -> Option<bool> {
        let ((low, high), len) = (self.range(space)?, len as i128);
        if 0 <= low && high < len { Some(true) } else { (high < 0 || len <= low).then_some(false) }
    }

    /// ⌊self / divisor⌋, wherever self is not negative.
    pub fn quotient(&self, divisor: usize, space: &[usize]) -> Self {
        let n = divisor as isize;
        let (whole, rest): (Vec<_>, Vec<_>) =
            self.terms.iter().cloned().partition(|term| term.1 % n == 0);
        let rest = Self { constant: self.constant, terms: rest }.range(space);
        match rest.map(|(low, high)| [low, high].map(|end| end.div_euclid(n as i128))) {
            Some([low, high]) if low == high => Self {
                constant: low as isize,
                terms: whole.into_iter().map(|(atom, factor)| (atom, factor / n)).collect(),
            },
            _ => Atom::Quotient(self.clone().into(), divisor).into(),
        }
    }

    /// The index along each axis of a shape, of the element with this row-major number.
    pub fn unflattened(&self, dim: &[usize], space: &[usize]) -> Vec<Self> {
        let (mut indices, mut inner, mut quotient) =
            (vec![Self::default(); dim.len()], 1, self.clone());
        let mut moving = (0..dim.len()).rev().filter(|&axis| dim[axis] != 1).peekable();
        while let Some(axis) = moving.next() {
            inner *= dim[axis];
            let next =
                if moving.peek().is_some() { self.quotient(inner, space) } else { Self::default() };
            indices[axis] =
                std::mem::replace(&mut quotient, next).plus(-(dim[axis] as isize), &quotient);
        }
        indices
    }
}
