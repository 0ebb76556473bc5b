//! Transfers, pinned memory, events and second streams.

use argand::*;
use argand_testing::cut::Cut;
use argand_testing::scaled;

crate::on_each_backend!(
    transfers_follow_the_layout,
    pinned_memory_waits_for_its_copy,
    events_order_two_streams
);

/// Large enough for several pieces of staging memory, by rows and by columns.
fn transfers_follow_the_layout<B: Backend>(b: &B) {
    let n = scaled(300_000, 3000);
    let blocks =
        [Cut::block(n, 2, 1, Layout::ColumnMajor), Cut::block(n / 3, 3, 2, Layout::RowMajor)];
    for cut in [Cut::vector(1, n, 1), Cut::vector(1, n, -2)].into_iter().chain(blocks) {
        let values: Vec<u64> = (1..=(cut.rows * cut.columns) as u64).collect();
        let mut expected = vec![0; cut.end() + 1];
        for (k, &value) in values.iter().enumerate() {
            let by_rows = cut.columns == 3;
            expected[if by_rows {
                cut.index(k / 3, k % 3)
            } else {
                cut.index(k % cut.rows, k / cut.rows)
            }] = value;
        }
        let mut buffer = b.zeros::<u64>(expected.len()).unwrap();
        b.write(&values, &mut cut.of(buffer.view_mut())).unwrap();
        assert!(
            b.download(&buffer).unwrap() == expected
                && b.download(&cut.of(buffer.view())).unwrap() == values
        );

        let (mut pinned, mut second) =
            (b.pinned(values.len()).unwrap(), b.zeros::<u64>(expected.len()).unwrap());
        b.read_async(&cut.of(buffer.view()), &mut pinned).unwrap();
        b.write_async(&mut pinned, &mut cut.of(second.view_mut())).unwrap();
        assert!(pinned.as_slice().unwrap() == values && b.download(&second).unwrap() == expected);
    }
}

fn pinned_memory_waits_for_its_copy<B: Backend>(b: &B) {
    let n = scaled(1 << 22, 1 << 10);
    let (mut pinned, mut x) = (b.pinned::<Complex32>(n).unwrap(), b.zeros::<Complex32>(n).unwrap());
    pinned.as_mut_slice().unwrap().fill(Complex32::I);
    b.write_async(&mut pinned, &mut x).unwrap();
    pinned.as_mut_slice().unwrap()[n - 1] = Complex32::ONE;
    b.write_async(pinned.range(n - 1..).unwrap(), &mut x.slice_mut(..1).unwrap()).unwrap();
    drop(pinned);
    assert_eq!(b.sum(&x), Ok(c32(1.0, (n - 1) as f32)));
}

fn events_order_two_streams<B: Backend>(b: &B) {
    let (other, n) = (b.new_stream().unwrap(), scaled(1 << 20, 1 << 10));
    let (x, mut y) = (b.upload(&vec![Complex64::I; n]).unwrap(), b.zeros::<Complex64>(n).unwrap());
    let start = b.record().unwrap();
    for _ in 0..50 {
        b.axpy(Complex64::ONE, &x, &mut y).unwrap();
    }
    let end = b.record().unwrap();
    other.wait(&end).unwrap();
    assert_eq!(other.sum(&y), Ok(c64(0.0, 50.0 * n as f64)));
    assert_eq!(end.is_done(), Ok(true));
    assert!(!end.elapsed_since(&start).unwrap().is_zero());
}
