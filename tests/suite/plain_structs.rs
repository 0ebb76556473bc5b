//! Buffers of a user's own structs.

use argand::*;

crate::on_each_backend!(structs_go_through_any_view);

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
struct Record<T, const N: usize> {
    id: T,
    rest: [T; N],
}

// SAFETY: its fields are all of one type, which is an element.
unsafe impl<T: Element, const N: usize> Plain for Record<T, N> {}

fn structs_go_through_any_view<B: Backend>(b: &B) {
    fn of<B: Backend, T: Element + From<u8>, const N: usize>(b: &B) {
        let record = |k: u8| Record::<T, N> {
            id: k.into(),
            rest: std::array::from_fn(|j| (k ^ j as u8).into()),
        };
        let records = Vec::from_iter((0..=255).map(record));
        let mut x = b.upload(&records).unwrap();
        assert_eq!(b.download(&x).unwrap(), records);
        assert_eq!(
            b.download(&x.view().strided(3, -100).unwrap()).unwrap(),
            [200, 100, 0].map(record)
        );
        let inverted = x.view().shaped([2; 8]).unwrap().invert_axis(7).unwrap();
        assert_eq!(
            b.download(&inverted).unwrap(),
            Vec::from_iter((0..=255).map(|k| record(k ^ 1)))
        );

        b.write(&[7, 8].map(record), &mut x.view_mut().strided(2, 2).unwrap()).unwrap();
        let mut pinned = b.pinned(4).unwrap();
        b.read_async(&x.slice(..4).unwrap().reversed(), &mut pinned).unwrap();
        assert_eq!(pinned.as_slice().unwrap(), [3, 8, 1, 7].map(record));
        assert_eq!(
            b.download(&x.view_as::<T>().unwrap().strided(3, N as isize + 1).unwrap()).unwrap(),
            [7, 1, 8].map(T::from)
        );
        let zero = Record { id: T::default(), rest: [T::default(); N] };
        assert_eq!(b.download(&b.zeros::<Record<T, N>>(2).unwrap()).unwrap(), [zero; 2]);
    }
    of::<B, u8, 2>(b);
    of::<B, u16, 0>(b);
    of::<B, f32, 300>(b);
    of::<B, f64, 4>(b);
}
