//! Random moves, each made in a formula and on a plain array.

use super::plain::Array;
use argand::*;
use fastrand::Rng;

/// A value in the formula, and in the plain loops.
pub type Twin<T> = (Var<T>, Array<T>);

pub fn any<T: Element>((var, array): &Twin<T>, axis: usize, rng: &mut Rng) -> Twin<T> {
    let (len, ndim) = (array.dim[axis], array.dim.len());
    let (first, other) = (rng.usize(..len), rng.usize(..ndim));
    let count = rng.usize(1..=len - first);
    let with_axis = |len| [&array.dim[..axis], &[len], &array.dim[axis..]].concat();
    match rng.u8(..if ndim < 8 { 15 } else { 13 }) {
        0 => {
            let part = array.along(axis, count, |k| Some(first + k));
            (var.slice_axis(axis, first..first + count), part)
        }
        1 => {
            let step = rng.usize(..4);
            let count = rng.usize(1..=len.div_ceil(step.max(1)));
            let (sign, last) = (if rng.bool() { 1 } else { -1 }, count - 1);
            let part =
                array.along(axis, count, |k| Some(step * if sign < 0 { last - k } else { k }));
            (var.strided_axis(axis, count, sign * step as isize), part)
        }
        2 => (var.invert_axis(axis), array.along(axis, len, |k| Some(len - 1 - k))),
        3 => {
            let mut part = array.along(axis, 1, |_| Some(first));
            part.dim.remove(axis);
            (var.index_axis(axis, first), part)
        }
        4 => {
            let mut axes = Vec::from_iter(0..ndim);
            rng.shuffle(&mut axes);
            (var.permuted_axes(&axes), array.permuted(&axes))
        }
        5 => {
            let mut axes = Vec::from_iter(0..ndim);
            axes.swap(axis, other);
            (var.swap_axes(axis, other), array.permuted(&axes))
        }
        6 => {
            let mut dim = array.dim.clone();
            rng.shuffle(&mut dim);
            (var.shaped(&dim), Array { dim, data: array.data.clone() })
        }
        7 => {
            let [before, after] = [(); 2].map(|()| rng.usize(..4));
            let padded = array.along(axis, before + len + after, |k| k.checked_sub(before));
            (var.pad(axis, before, after), padded)
        }
        8 => {
            let vars = [var.slice_axis(axis, first..), *var, var.slice_axis(axis, ..first)];
            let (tail, head) = (
                array.along(axis, len - first, |k| Some(first + k)),
                array.along(axis, first, Some),
            );
            (Var::concatenate(axis, &vars), Array::concatenate(axis, &[tail, array.clone(), head]))
        }
        9 => (var.fftshift(axis), array.roll(axis, len as isize / 2)),
        10 => (var.ifftshift(axis), array.roll(axis, -(len as isize / 2))),
        11 | 12 => {
            let shift = [1, -1, rng.isize(..), isize::MIN][rng.usize(..4)];
            (var.roll(axis, shift), array.roll(axis, shift))
        }
        13 => {
            let arrays = [array.clone(), array.roll(other, 1)];
            let arrays = arrays.map(|Array { data, .. }| Array { dim: with_axis(1), data });
            (Var::stack(axis, &[*var, var.roll(other, 1)]), Array::concatenate(axis, &arrays))
        }
        _ => {
            let thin = Array { dim: with_axis(1), data: array.data.clone() };
            (var.insert_axis(axis).broadcast_to(with_axis(2)), thin.along(axis, 2, |_| Some(0)))
        }
    }
}

/// The elements in their order, cut short or followed by zeros, in another shape.
pub fn fitted<T: Element>((var, array): &Twin<T>, dim: &[usize]) -> Twin<T> {
    let (mut data, len, wanted) = (array.data.clone(), array.data.len(), dim.iter().product());
    data.resize(wanted, T::default());
    let flat = var.shaped([len]).pad(0, 0, wanted.saturating_sub(len));
    (flat.slice_axis(0, ..wanted).shaped(dim), Array { dim: dim.into(), data })
}

/// Every first, second or third place of a range gets elements of another value.
pub fn with_a_part_assigned<T: Element>(
    whole: &Twin<T>,
    source: &Twin<T>,
    rng: &mut Rng,
) -> Twin<T> {
    let (mut var, array) = (whole.0, &whole.1);
    let Some(axis) = rng.choice(0..array.dim.len()) else { return whole.clone() };
    let (first, step) = (rng.usize(..array.dim[axis]), rng.usize(1..=3));
    let mut dim = array.dim.clone();
    dim[axis] = rng.usize(1..=(dim[axis] - first).div_ceil(step));
    let part = if source.1.dim == array.dim && step == 1 {
        let from = [0, first][rng.usize(..2)];
        let same = source.1.along(axis, dim[axis], |k| Some(from + k));
        (source.0.slice_axis(axis, from..from + dim[axis]), same)
    } else {
        fitted(source, &dim)
    };
    var.slice_axis_mut(axis, first..).strided_axis(axis, dim[axis], step as isize).assign(part.0);
    let assigned = Array::from_fn(&array.dim, |index| match index[axis].checked_sub(first) {
        Some(k) if k % step == 0 && k / step < dim[axis] => {
            part.1.at(&[&index[..axis], &[k / step], &index[axis + 1..]].concat())
        }
        _ => array.at(index),
    });
    // A random formula may never use it, and an assigned slice that no step reads is refused as a lost write.
    (var.detach(), assigned)
}

/// So many steps that their loads may outgrow a kernel.
pub fn stencil<Z: ComplexFloat>(start: &Twin<Z>, rng: &mut Rng) -> Twin<Z> {
    (0..rng.usize(..9)).fold(start.clone(), |(var, array), _| {
        let Some(axis) = rng.choice(0..array.dim.len()) else { return (var, array) };
        let (len, shift) = (array.dim[axis], rng.isize(-2..=2));
        let behind = array.along(axis, len, |k| k.checked_sub(1));
        let sides = array.roll(axis, shift).zip(&behind, |a, b| a - b).unwrap();
        let own = var.roll(axis, shift) - var.pad(axis, 1, 0).slice_axis(axis, ..len);
        (own + var, sides.zip(&array, |a, b| a + b).unwrap())
    })
}
