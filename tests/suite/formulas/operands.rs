//! Operands of random shapes and strides.

use super::plain::Array;
use argand::ptx::Placeholder;
use argand::*;
use argand_testing::inputs::{Kind, vector};
use fastrand::Rng;

/// Where an operand's elements lie in a buffer.
pub struct Cut {
    pub first: usize,
    pub dim: Vec<usize>,
    pub strides: Vec<isize>,
    pub room: usize,
}

impl Cut {
    /// Often contiguous, and otherwise turned, stepped, padded, reversed or offset.
    pub fn random(dim: &[usize], rng: &mut Rng) -> Self {
        let (mut order, is_plain) = ((0..dim.len()).rev().collect::<Vec<_>>(), rng.bool());
        if rng.u8(..3) == 0 {
            rng.shuffle(&mut order);
        }
        let mut now_and_then = || usize::from(!is_plain && rng.u8(..4) == 0);
        let (mut strides, mut first, mut span) =
            (vec![0; dim.len()], now_and_then(), 1 + now_and_then());
        for axis in order {
            let is_reversed = now_and_then() == 1;
            strides[axis] = if is_reversed { -(span as isize) } else { span as isize };
            first += usize::from(is_reversed) * span * dim[axis].saturating_sub(1);
            span = span * dim[axis] + now_and_then();
        }
        Self { first, dim: dim.into(), strides, room: span + 2 }
    }

    pub fn view<B: Backend, T: Element, A: Access>(
        &self,
        whole: ViewOf<B, T, A>,
    ) -> ViewOf<B, T, A> {
        whole.with_strides(self.first, &self.dim, &self.strides).unwrap()
    }

    fn places(&self) -> Array<usize> {
        let offset = |index: &[usize]| {
            index.iter().zip(&self.strides).map(|(&k, stride)| k as isize * stride).sum::<isize>()
        };
        Array::from_fn(&self.dim, |index| self.first.wrapping_add_signed(offset(index)))
    }
}

pub struct Operand<T> {
    pub cut: Cut,
    pub memory: Vec<T>,
}

impl<T: Element> Operand<T> {
    pub fn random(dim: &[usize], rng: &mut Rng) -> Self {
        let (cut, kind) = (Cut::random(dim, rng), (rng.u8(..4) > 0).then_some(Kind::Uniform));
        Self { memory: vector(cut.room, kind, rng), cut }
    }

    /// With these elements, and random strides.
    pub fn holding(array: &Array<T>, rng: &mut Rng) -> Self {
        let own = Self::random(&array.dim, rng);
        Self { memory: own.after(array), ..own }
    }

    pub fn array(&self) -> Array<T> {
        self.cut.places().map(|place| self.memory[place])
    }

    /// Its whole buffer, once it has been assigned this.
    pub fn after(&self, value: &Array<T>) -> Vec<T> {
        let mut memory = self.memory.clone();
        self.cut
            .places()
            .zip(value, |place, x| (place, x))
            .unwrap()
            .data
            .into_iter()
            .for_each(|(place, x)| memory[place] = x);
        memory
    }

    pub fn placeholder(&self) -> Placeholder<T> {
        Placeholder::with_strides(&self.cut.dim, &self.cut.strides).unwrap()
    }
}

/// A shape of about `size` elements, whose axes are often very short.
pub fn random_dim(size: usize, rng: &mut Rng) -> Vec<usize> {
    let ndim = if rng.u8(..8) == 0 { rng.usize(1..=8) } else { rng.usize(1..=3) };
    let (mut dim, mut left) = (Vec::new(), rng.usize(1..=size));
    for _ in 1..ndim {
        let most = if ndim > 3 { 3 } else { [4, 40, 300][rng.usize(..3)] };
        dim.push(rng.usize(1..=most.min(left)));
        left /= dim[dim.len() - 1];
    }
    dim.push(left);
    rng.shuffle(&mut dim);
    dim
}
