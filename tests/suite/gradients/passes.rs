//! What a backward pass costs, and that its shortcuts change no value.

use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;

crate::on_each_backend!(
    a_chain_of_transforms_stores_on_its_way,
    many_slices_cost_one_trip_back,
    the_gradients_of_two_broadcasts_share_a_pass,
);

fn a_chain_of_transforms_stores_on_its_way<B: Backend>(b: &B) {
    for (dim, axis) in [([37, 256], 1), ([5, 1000], 1), ([60, 21], 0), ([3, 97], 1)] {
        let x = b
            .upload(&vector::<Complex32>(
                dim[0] * dim[1],
                Kind::Uniform,
                &mut fastrand::Rng::with_seed(1),
            ))
            .unwrap();
        let [mut middle, mut end, mut alone] =
            [(); 3].map(|()| b.zeros::<Complex32>(x.len()).unwrap());
        let onward = |y: Var<Complex32>| (y * y).fft(axis);
        let both = |(x, middle, end): (Var<Complex32>, &mut Var<_>, &mut Var<_>)| {
            (*middle, *end) = (x.ifft(axis), onward(x.ifft(axis)))
        };
        let x = x.view().shaped(dim).unwrap();
        let plan = b.explain(
            (x, middle.view_mut().shaped(dim).unwrap(), end.view_mut().shaped(dim).unwrap()),
            both,
        );
        assert_eq!(plan.unwrap().passes.len(), 1, "{dim:?}");
        b.fuse(
            (x, middle.view_mut().shaped(dim).unwrap(), end.view_mut().shaped(dim).unwrap()),
            both,
        )
        .unwrap();

        b.fuse((x, alone.view_mut().shaped(dim).unwrap()), |(x, y)| *y = x.ifft(axis)).unwrap();
        assert_same(&b.download(&middle).unwrap(), &b.download(&alone).unwrap());
        b.fuse((alone.view_mut().shaped(dim).unwrap(),), |(y,)| *y = onward(*y)).unwrap();
        assert_same(&b.download(&end).unwrap(), &b.download(&alone).unwrap());
    }
}

fn many_slices_cost_one_trip_back<B: Backend>(b: &B) {
    const DIM: [usize; 2] = [7, 200];
    let mut gradient = b.zeros::<f32>(DIM[0] * DIM[1]).unwrap();
    let x = b.upload(&vec![3.0_f32; gradient.len()]).unwrap();
    let formula = |(x, gradient): (Var<f32>, &mut Var<f32>)| {
        let columns = (0..DIM[1]).map(|k| x.index_axis(1, k) * k as f32);
        *gradient = columns.reduce(|sum, own| sum + own).unwrap().sum().grad(x);
    };
    let x = x.view().shaped(DIM).unwrap();
    let plan = b.explain((x, gradient.view_mut().shaped(DIM).unwrap()), formula).unwrap();
    assert!(plan.temporaries.is_empty(), "{plan}");
    b.fuse((x, gradient.view_mut().shaped(DIM).unwrap()), formula).unwrap();
    assert_eq!(
        b.download(&gradient).unwrap(),
        Vec::from_iter((0..x.len()).map(|k| (k % DIM[1]) as f32))
    );
}

fn the_gradients_of_two_broadcasts_share_a_pass<B: Backend>(b: &B) {
    let (data, gains) =
        (b.upload(&[1.0_f32; 6 * 600]).unwrap(), b.upload(&[1.0_f32, 2.0, 3.0, 4.0, 5.0]).unwrap());
    let [mut by_rows, mut by_columns] = [2, 3].map(|len| b.zeros::<f32>(len).unwrap());
    let formula =
        |(data, gains, by_rows, by_columns): (Var<f32>, Var<f32>, &mut Var<f32>, &mut Var<f32>)| {
            let (rows, columns) = (gains.slice_axis(0, ..2), gains.slice_axis(0, 2..));
            let loss = (rows.shaped([2, 1, 1]) * data * columns.shaped([3, 1])).sum();
            (*by_rows, *by_columns) = (loss.grad(rows), loss.grad(columns));
        };
    let data = data.view().shaped([2, 3, 600]).unwrap();
    let plan = b.explain((data, &gains, &mut by_rows, &mut by_columns), formula).unwrap();
    assert_eq!(plan.passes[0].summary, "6 × 600 terms: sum and sum");
    b.fuse((data, &gains, &mut by_rows, &mut by_columns), formula).unwrap();
    assert_eq!(
        [by_rows, by_columns].map(|own| b.download(&own).unwrap()),
        [vec![7200.0; 2], vec![1800.0; 3]]
    );
}
