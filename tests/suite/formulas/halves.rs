//! The shorter `tanh` of half types, on every one of their values.

use argand::*;
use argand_testing::numbers::assert_same;

crate::on_each_backend!(every_tanh_is_correctly_rounded);

fn every_tanh_is_correctly_rounded<B: Backend>(b: &B) {
    macro_rules! of {
        ($($H:ty),+) => {$(
            let all = Vec::from_iter((0..=u16::MAX).step_by(argand_testing::scaled(1, 97)).map(<$H>::from_bits));
            let right = Vec::from_iter(all.iter().map(|x| x.cast::<f64>().tanh().cast::<$H>()));
            let mut x = b.upload(&all).unwrap();
            let explained = format!("{:#}", b.explain((&mut x,), |(x,)| *x = x.tanh()).unwrap());
            assert!(explained.contains("tanh_of_half"), "{explained}");
            b.fuse((&mut x,), |(x,)| *x = x.tanh()).unwrap();
            assert_same(&b.download(&x).unwrap(), &right);
            // The full function rounds to the same.
            assert_same(&Vec::from_iter(all.iter().map(|x| real::tanh(x.cast::<f32>()).cast::<$H>())), &right);
        )+};
    }
    of!(f16, bf16);
}
