//! Views of any number of axes, and the ready calls on them.

use crate::formulas::operands::{Operand, random_dim};
use argand::*;
use argand_testing::numbers::assert_same;
use argand_testing::scaled;

crate::on_each_backend!(
    each_method_picks_its_elements,
    bad_axes_are_refused,
    ready_calls_take_any_strides,
    arrays_are_elements
);

fn each_method_picks_its_elements<B: Backend>(b: &B) {
    let memory = b.upload(&(0..24).collect::<Vec<i32>>()).unwrap();
    let (x, read) = (memory.view().shaped([2, 3, 4]).unwrap(), |view: Result<View<B, i32>>| {
        b.download(&view.unwrap()).unwrap()
    });
    assert_eq!(
        (x.ndim(), x.dim(), x.axis_strides(), x.shape()),
        (3, &[2, 3, 4][..], &[12, 4, 1][..], (2, 12))
    );
    assert_eq!(read(x.slice_axis(2, 1..2).and_then(|x| x.invert_axis(1))), [9, 5, 1, 21, 17, 13]);
    assert_eq!(read(x.strided_axis(2, 2, -3).and_then(|x| x.index_axis(1, 2))), [11, 8, 23, 20]);
    assert_eq!(read(x.swap_axes(0, 2).and_then(|x| x.row(1))), [1, 13, 5, 17, 9, 21]);
    assert_eq!(
        read(x.slice_axis(2, ..2).and_then(|x| x.shaped([6, 2])?.column(1)?.shaped([2, 1, 3]))),
        [1, 5, 9, 13, 17, 21]
    );
    assert_eq!(
        read(memory.slice(..2).and_then(|x| x.insert_axis(1)?.broadcast_to([2, 2, 2]))),
        [0, 0, 1, 1, 0, 0, 1, 1]
    );
    assert_eq!(read(memory.view().with_strides(5, [2, 3], [1, -2])), [5, 3, 1, 6, 4, 2]);
    assert_eq!(read(memory.slice(7..8).and_then(|x| x.shaped([]))), [7]);
    // SAFETY: the strides stay within the buffer.
    let foreign =
        unsafe { View::from_raw_parts_strided(memory.as_ptr().wrapping_add(20), [2, 2], [-10, 3]) };
    assert_eq!(read(foreign), [20, 23, 10, 13]);
}

fn bad_axes_are_refused<B: Backend>(b: &B) {
    let mut memory = b.zeros::<f32>(24).unwrap();
    let x = memory.view().shaped([2, 3, 4]).unwrap();
    let why = |view: Result<View<B, f32>>| view.unwrap_err().to_string();
    assert_eq!(why(x.shaped([5, 5])), "`view` has 24 elements, but the call needs 25");
    assert_eq!(why(x.shaped([1; 9])), "there are 9 axes, but this takes at most 8");
    assert_eq!(
        why(x.slice_axis(2, ..3).and_then(|x| x.shaped([18]))),
        "this needs adjacent elements, but the view's stride is 4"
    );
    assert_eq!(why(x.index_axis(3, 0)), "there is no axis 3: `view` has 3");
    assert_eq!(why(x.permuted_axes([0, 1, 1])), "[0, 1, 1] does not name each of 3 axes once");
    assert_eq!(
        why(x.broadcast_to([2, 6, 4])),
        "`view` has the shape [2, 3, 4], which does not fit [2, 6, 4] of `dim`"
    );
    assert_eq!(
        why(memory.view().with_strides(1, [2, 2], [20, 3])),
        "the view needs 1..25, but only 0..24 exists"
    );
    assert_eq!(
        why(memory.view().with_strides(1, [3], [-2])),
        "the view starts 3 elements before its vector does"
    );
    // SAFETY: it is refused.
    let huge =
        unsafe { View::<B, f32>::from_raw_parts_strided(memory.as_ptr(), [3], [isize::MIN]) };
    assert!(matches!(huge, Err(Error::TooLarge { .. })));
    let mut other = b.zeros::<f32>(24).unwrap();
    let error = b.copy(&x, &mut other.view_mut().shaped([2, 4, 3]).unwrap()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "`out` has the shape [2, 4, 3], which does not fit [2, 3, 4] of `x`"
    );
    assert_eq!(
        memory.view_mut().with_strides(0, [3, 3], [2, 1]).unwrap_err(),
        Error::RepeatedElement { stride: 2, least: 3 }
    );
}

/// The larger ones are those that run as formulas even with two axes.
fn ready_calls_take_any_strides<B: Backend>(b: &B) {
    let rng = &mut fastrand::Rng::with_seed(8);
    for round in 0..scaled(48, 4) {
        let dim = random_dim(scaled(if round % 2 == 0 { 400_000 } else { 500 }, 300), rng);
        let [mut x, y] = [(); 2].map(|()| Operand::<Complex32>::random(&dim, rng));
        x.memory.fill_with(|| c32(rng.i8(-9..9), rng.i8(-9..9)));
        let (source, mut target) = (b.upload(&x.memory).unwrap(), b.upload(&y.memory).unwrap());
        let (view, array) = (x.cut.view(source.view()), x.array());
        assert_same(&b.download(&view).unwrap(), &array.data);

        let sums = array.fold(Some(&[0]), |line| line.iter().sum::<Complex32>());
        let mut found = b.zeros(sums.data.len()).unwrap();
        b.sum_into(&view, &mut found).unwrap();
        assert_same(&b.download(&found).unwrap(), &sums.data);
        let largest = array.data.iter().map(Complex32::l1_norm).fold(0.0, f32::max);
        assert_eq!(b.iamax(&view).unwrap(), array.data.iter().position(|z| z.l1_norm() == largest));

        b.mix(5, 1 << 60, &view, &mut y.cut.view(target.view_mut())).unwrap();
        b.zip_in_place(op::Div, &mut y.cut.view(target.view_mut()), &view).unwrap();
        b.axpy(c32(0.5, 2.0), &view, &mut y.cut.view(target.view_mut())).unwrap();
        let mut expected = array.clone();
        for (k, z) in expected.data.iter_mut().enumerate() {
            let turns = ((k / sums.data.len()) as u64).wrapping_mul(1 << 60) + 5;
            *z = z.mul_add(c32(0.5, 2.0), *z * Complex32::cis_turns(turns) / *z);
        }
        assert_same(&b.download(&target).unwrap(), &y.after(&expected));
    }
}

fn arrays_are_elements<B: Backend>(b: &B) {
    let mut x = b.upload(&(0..18).map(|k| c32(k as f32, 0.0)).collect::<Vec<_>>()).unwrap();
    let (mut even, odd) =
        x.slice_mut(1..13).unwrap().view_as::<[Complex32; 3]>().unwrap().split_even_odd();
    let read = |view: &View<B, [Complex32; 3]>| {
        b.download(view).unwrap().concat().iter().map(|z| z.re).collect::<Vec<_>>()
    };
    b.copy(&odd.view().reversed(), &mut even).unwrap();
    assert_eq!(read(&even.view()), [10.0, 11.0, 12.0, 4.0, 5.0, 6.0]);
    b.fill([Complex32::ONE, Complex32::I, -Complex32::ONE], &mut even).unwrap();
    assert_eq!(read(&even.view()), [1.0, 0.0, -1.0, 1.0, 0.0, -1.0]);
    assert_eq!(
        x.view_as::<[Complex32; 4]>().unwrap_err(),
        Error::PartialArray { bytes: 144, element_bytes: 32 }
    );
}

#[test]
fn a_cpu_buffer_lends_its_slice() {
    let mut x = Cpu::new().zeros::<[f32; 2]>(2).unwrap();
    x.as_mut_slice()[1] = [1.0, 2.0];
    assert_eq!(x.as_slice(), [[0.0; 2], [1.0, 2.0]]);
    assert!(Cpu::new().zeros::<Complex64>(0).unwrap().as_slice().is_empty());
}

#[cfg(feature = "ndarray")]
#[test]
fn ndarrays_arrays_go_in_and_come_back() {
    use ndarray::{Array2, Array3, ArrayViewD, ArrayViewMutD, Axis, s};
    let (b, x) =
        (Cpu::new(), Array3::from_shape_fn((2, 3, 4), |(i, j, k)| (100 * i + 10 * j + k) as f64));
    let (part, mut out) =
        (x.slice(s![..;-1, .., 1..;2]).reversed_axes(), Array2::<f64>::zeros((2, 2)));
    b.fuse((&part, &mut out), |(x, out)| *out = x.sum_axis(1)).unwrap();
    assert_eq!(out, part.sum_axis(Axis(1)));
    assert_eq!(ArrayViewD::from(View::try_from(part.into_dyn()).unwrap()), part.into_dyn());
    assert_eq!(
        ArrayViewD::from(out.as_view().row(0).unwrap().broadcast_to([3, 2]).unwrap()),
        out.row(0).broadcast((3, 2)).unwrap().into_dyn()
    );
    ArrayViewMutD::from(out.as_view_mut().reversed())[[0, 1]] = -1.0;
    assert_eq!(out[[1, 1]], -1.0);
    assert_eq!(ArrayViewD::from(out.as_view().slice(..0).unwrap()).shape(), [0, 2]);
    let nine = ndarray::ArrayD::<f64>::zeros(vec![1; 9]);
    assert_eq!(View::try_from(nine.view()).unwrap_err(), Error::TooManyAxes { found: 9, most: 8 });
}
