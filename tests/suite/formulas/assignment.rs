//! An output keeps its shape, whatever is assigned to it or to a part of it.

use argand::*;

crate::on_each_backend!(
    an_assigned_output_keeps_its_shape,
    a_value_of_two_possible_shapes_is_refused,
    only_the_assigned_part_changes,
    a_var_knows_its_shape,
    an_assignment_that_would_mislead_is_refused,
);

/// What a formula leaves of a 4×4 block of zeros, given the row (1, 2, 3, 4).
fn after<B: Backend>(b: &B, formula: fn(Var<f32>, &mut Var<f32>)) -> Result<Vec<f32>> {
    let (x, mut m) = (b.upload(&[1.0, 2.0, 3.0, 4.0])?, b.zeros(16)?);
    b.fuse((&x, m.view_mut().shaped([4, 4])?), |(x, m)| formula(x, m))?;
    b.download(&m)
}

fn an_assigned_output_keeps_its_shape<B: Backend>(b: &B) {
    let mut y = b.zeros::<f32>(4).unwrap();
    assert_eq!(b.fuse((&mut y,), |(y,)| (*y = 2.0.into(), y.sum()).1), Ok(8.0));
    assert_eq!(b.fuse((&mut y,), |(y,)| (*y = 2.0.into(), (*y * 3.0).sum()).1), Ok(24.0));
    assert_eq!(b.fuse((&mut y,), |(y,)| (y.assign(2.0), (*y * 3.0).sum()).1), Ok(24.0));

    let rows = |row: [f32; 4]| Ok(row.repeat(4));
    let shares = rows([1.0, 2.0, 3.0, 4.0].map(|x| x / 40.0));
    assert_eq!(after(b, |x, m| (*m = x, *m /= m.sum()).1), shares);
    assert_eq!(after(b, |x, m| (*m = x, *m = m.roll(0, 1)).1), rows([1.0, 2.0, 3.0, 4.0]));
    assert_eq!(after(b, |x, m| (*m = x, *m = m.sum_axis(0)).1), rows([4.0, 8.0, 12.0, 16.0]));
    assert_eq!(after(b, |x, m| (*m = x, *m += 1.0, *m = m.sum()).2), rows([56.0; 4]));
    assert_eq!(after(b, |x, m| (m.assign(x), *m = x.sum() + (*m * 2.0).sum()).1), rows([90.0; 4]));
    let row_numbers = Vec::from_iter((0..16).map(|k| (k / 4) as f32));
    assert_eq!(after(b, |x, m| (*m = x, *m = m.index(0).cast()).1), Ok(row_numbers));
}

fn a_value_of_two_possible_shapes_is_refused<B: Backend>(b: &B) {
    let refusal =
        Err(Error::AmbiguousShape { output: "operand 1", own: vec![4], broadcast: vec![4, 4] });
    assert_eq!(after(b, |x, m| (*m = x, *m = (*m * 2.0).sum()).1), refusal);
    assert_eq!(after(b, |x, m| (*m = x, *m = x.roll(0, 1)).1), refusal);

    let [mut short, mut long] = [4, 6].map(|len| b.zeros::<f32>(len).unwrap());
    let either = b.fuse((&mut short, &mut long), |(short, long)| {
        let two = Var::from(2.0);
        (*short, *long) = (two, two);
        (*short * 3.0).sum()
    });
    assert!(matches!(either, Err(Error::AmbiguousShape { .. })), "{either:?}");
}

fn only_the_assigned_part_changes<B: Backend>(b: &B) {
    let found = after(b, |x, m| {
        m.index_axis_mut(0, 0).assign(x);
        m.slice_axis_mut(0, 2..).strided_axis(1, 2, -3).assign(x.slice_axis(0, ..2));
        m.index_axis_mut(1, 3).mapv_inplace(|column| column + 10.0);
    });
    let rows = [[1, 2, 3, 14], [0, 0, 0, 10], [2, 0, 0, 11], [2, 0, 0, 11]];
    assert_eq!(found, Ok(rows.concat().into_iter().map(|x| x as f32).collect()));

    // Each element is read as it was, though its neighbour is written.
    let n = argand_testing::scaled(1 << 20, 700);
    let mut x = b.upload(&Vec::from_iter(0..n as u32)).unwrap();
    b.fuse((&mut x,), |(x,)| {
        let earlier = x.slice_axis(0, ..n - 1);
        x.slice_axis_mut(0, 1..).assign(earlier);
    })
    .unwrap();
    assert!(b.download(&x).unwrap().into_iter().eq((0..n as u32).map(|k| k.saturating_sub(1))));

    let edge = b.explain((&mut x,), |(x,)| x.slice_axis_mut(0, ..3).assign(7)).unwrap();
    assert_eq!((edge.passes.len(), edge.passes[0].bytes_written), (1, 12));
}

fn a_var_knows_its_shape<B: Backend>(b: &B) {
    let found = after(b, |x, m| {
        assert_eq!((x.dim(), (x + *m).dim(), x.sum().ndim()), (vec![4], vec![4, 4], 0));
        assert_eq!(m.slice_axis(1, 1..).len_of(1), 3);
        let terms = (0..3).map(|k| (m.signed_index(1) - k).cast::<f32>());
        *m = terms.sum();
    });
    assert_eq!(found, Ok([-3.0, 0.0, 3.0, 6.0].repeat(4)));
}

fn an_assignment_that_would_mislead_is_refused<B: Backend>(b: &B) {
    // A slice is a copy, so this write would be lost. It is not, if the copy is used.
    let lost = Err(Error::AssignedToACopy);
    assert_eq!(after(b, |x, m| (m.assign(x), m.slice_axis(0, ..1).assign(0.0)).1), lost);
    assert_eq!(after(b, |_, m| m.index_axis(0, 1).index_axis_mut(0, 0).assign(1.0)), lost);
    let twice = after(b, |x, m| {
        m.assign(x);
        let mut row = m.index_axis(0, 1);
        row += 1.0;
        row.index_axis_mut(0, 0).assign(0.0);
    });
    assert_eq!(twice, lost);
    let found = after(b, |x, m| {
        let mut reversed = x.invert_axis(0);
        reversed.index_axis_mut(0, 0).assign(0.0);
        m.assign(reversed);
    });
    assert_eq!(found, Ok([0.0, 3.0, 2.0, 1.0].repeat(4)));

    // The sum of the total is 10, and that of the output 160.
    let either = after(b, |x, m| {
        let total = x.sum();
        *m = total;
        *m = total.sum();
    });
    assert!(matches!(either, Err(Error::AmbiguousShape { .. })), "{either:?}");

    let gradient = |start: fn(Var<f32>, &mut Var<f32>)| {
        let (x, mut y) = (b.upload(&[1.0, 2.0, 3.0])?, b.zeros(3)?);
        b.fuse((&x, &mut y), |(x, y)| (start(x, y), *y = (*y * x).sum().grad(*y)).1)?;
        b.download(&y)
    };
    assert_eq!(gradient(|x, y| *y = x), Err(Error::AmbiguousDerivative { output: "operand 1" }));
    assert_eq!(gradient(|x, y| y.assign(x)), Ok(vec![1.0, 2.0, 3.0]));
    assert_eq!(gradient(|x, y| (*y += x, *y = x - 0.5 * *y).1), Ok(vec![1.0, 2.0, 3.0]));

    let panicked = after(b, |x, m| m.assign(x.shaped([3, 2]).dim()[0] as f32));
    assert!(matches!(panicked, Err(Error::Broadcast { .. })), "{panicked:?}");
}
