//! Bad calls get an error that names the cause, and write nothing.

use argand::*;

crate::on_each_backend!(
    mismatched_operands,
    errors_name_the_calls_own_parameters,
    overlapping_operands,
    too_much_memory,
    no_elements
);

#[track_caller]
fn says<T>(result: Result<T>, message: &str) {
    assert_eq!(result.err().expect("it should be refused").to_string(), message);
}

fn mismatched_operands<B: Backend>(b: &B) {
    let values = [c32(1.0, 2.0); 6];
    let (x, mut out) = (b.upload(&values).unwrap(), b.upload(&values).unwrap());
    let short = x.slice(..4).unwrap();
    says(b.mul(&x, &short, &mut out), "`y` has 4 elements, but the call needs 6");
    says(b.conj(&short, &mut out), "`out` has 6 elements, but the call needs 4");
    says(b.dotc(&x, &short), "`y` has 4 elements, but the call needs 6");
    says(b.write(&values[..5], &mut out), "`host` has 5 elements, but the call needs 6");
    says(
        b.write_async(&mut b.pinned(7).unwrap(), &mut out),
        "`host` has 7 elements, but the call needs 6",
    );

    let mut block = out.view_mut().block(3, 2, 3, Layout::ColumnMajor).unwrap();
    says(b.conj(&x, &mut block), "`out` is 3 × 2, but the call needs 6 × 1");
    says(
        b.scale(short, &mut block),
        "`alpha` has 4 elements, but needs 1, or one for each of 2 columns",
    );
    says(b.sum_into(&x, &mut block), "this needs a vector, but the view has 2 columns");
    says(
        b.sum_into(&x, &mut out),
        "`result` has 6 elements, but needs 1, or one for each of 1 columns",
    );
    assert_eq!(b.download(&out).unwrap(), values);
}

fn errors_name_the_calls_own_parameters<B: Backend>(b: &B) {
    let (mut short, mut long) =
        (b.zeros::<Complex32>(3).unwrap(), b.zeros::<Complex32>(6).unwrap());
    let (one, parts) = (Complex32::ONE, b.zeros::<f32>(3).unwrap());
    let y_is_long = "`y` has 6 elements, but the call needs 3";
    says(b.zip_in_place(op::Mul, &mut long, &short), y_is_long);
    says(b.zip_in_place(op::MulReal, &mut long, &parts), y_is_long);
    says(b.axpy(one, &short, &mut long), y_is_long);
    says(b.axpby(one, &short, one, &mut long), y_is_long);
    says(b.swap(&mut short, &mut long), y_is_long);
    says(b.rot(&mut short, &mut long, 1.0, one), y_is_long);
    says(
        b.axpbypcz(one, &short, one, &short, one, &mut long),
        "`z` has 6 elements, but the call needs 3",
    );
    says(
        b.powf(&short.slice(..1).unwrap(), &parts, &mut long.slice_mut(..1).unwrap()),
        "`a` has 3 elements, but needs 1, or one for each of 1 columns",
    );

    let mut block = long.view_mut().block(3, 2, 3, Layout::ColumnMajor).unwrap();
    let hint = "`x` is 3 × 1, but the call needs 3 × 2; its view's `broadcast(2)` would fit";
    says(b.zip_in_place(op::Mul, &mut block, &short), hint);
    says(b.dotc(&short, &block), hint);
    b.zip_in_place(op::Mul, &mut block, &short.view().broadcast(2).unwrap()).unwrap();
    // An output cannot be broadcast.
    says(b.conj(&block, &mut short), "`x` is 3 × 2, but the call needs 3 × 1");
}

fn overlapping_operands<B: Backend>(b: &B) {
    let values = [c32(1.0, 2.0); 8];
    let mut buffer = b.upload(&values).unwrap();
    let address = buffer.as_mut_ptr();
    // SAFETY: the buffer outlives the views, and calls on views that overlap are refused.
    let view = |start, len| unsafe {
        ViewMut::<B, _>::from_raw_parts(address.wrapping_add(start), len).unwrap()
    };
    let overlap = |output, other| Err(Error::Overlap { output, other });

    assert_eq!(b.conj(&view(0, 4), &mut view(3, 4)), overlap("out", "x"));
    assert_eq!(b.conj(&view(0, 4), &mut view(0, 4)), overlap("out", "x"));
    assert_eq!(b.mul(&view(0, 2), &view(3, 2), &mut view(2, 2)), overlap("out", "y"));
    assert_eq!(b.swap(&mut view(0, 2), &mut view(1, 2)), overlap("y", "x"));
    assert_eq!(b.scale(&view(7, 1), &mut view(0, 8)), overlap("y", "alpha"));
    assert_eq!(b.sum_into(&view(0, 8), &mut view(7, 1)), overlap("result", "x"));
    assert_eq!(b.download(&view(0, 8)).unwrap(), values);

    b.conj(&view(0, 8).split_even_odd().0, &mut view(0, 8).split_even_odd().1).unwrap();
    assert_eq!(b.download(&buffer).unwrap(), [[c32(1.0, 2.0), c32(1.0, -2.0)]; 4].concat());
}

fn too_much_memory<B: Backend>(b: &B) {
    says(
        b.zeros::<Complex64>(1 << 50),
        "out of memory: could not allocate 18014398509481984 bytes",
    );
    assert_eq!(
        b.zeros::<Complex64>(usize::MAX).err(),
        Some(Error::OutOfMemory { bytes: usize::MAX as u128 * 16 })
    );
    assert!(matches!(b.pinned::<Complex64>(usize::MAX / 8), Err(Error::OutOfMemory { .. })));
    let one = b.upload(&[Complex32::I]).unwrap();
    assert!(matches!(
        b.download(&one.view().strided(1 << 55, 0).unwrap()),
        Err(Error::OutOfMemory { .. })
    ));
    assert_eq!(b.sum(&one), Ok(Complex32::I));
}

fn no_elements<B: Backend>(b: &B) {
    let (x, mut y) = (b.upload::<Complex32>(&[]).unwrap(), b.upload(&[Complex32::I]).unwrap());
    b.axpy(Complex32::ONE, &x, &mut y.slice_mut(1..).unwrap()).unwrap();
    b.fill(Complex32::ONE, &mut y.view_mut().block(0, 9, 0, Layout::ColumnMajor).unwrap()).unwrap();
    assert_eq!((b.download(&x), b.download(&y)), (Ok(vec![]), Ok(vec![Complex32::I])));
    assert_eq!(
        b.sum(&y.view().block(0, 1 << 60, 5, Layout::RowMajor).unwrap()),
        Ok(Complex32::ZERO)
    );
    assert!(b.pinned::<Complex64>(0).unwrap().as_slice().unwrap().is_empty());
}
