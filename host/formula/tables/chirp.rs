//! The two tables of Bluestein's method: the chirp and its spectrum. The spectrum is computed by an FFT in 62-bit fixed
//! point, so that it adds almost no error of its own.

use super::Fixed;
use crate::fft::roots::{FRACTION_BITS, fixed_root};

pub fn chirp(len: u64) -> Vec<Fixed> {
    (0..len).map(|k| fixed_root(k * k, 2 * len)).collect()
}

pub fn spectrum(len: u64, padded: usize) -> Vec<Fixed> {
    let mut wrapped = vec![(0, 0); padded];
    for (k, (re, im)) in chirp(len).into_iter().enumerate() {
        (wrapped[k], wrapped[(padded - k) % padded]) = ((re, -im), (re, -im));
    }
    mean_transform(wrapped)
}

/// The FFT divided by the length, by Stockham's method with a stage for each prime factor.
fn mean_transform(mut from: Vec<Fixed>) -> Vec<Fixed> {
    let (len, mut to, mut done) = (from.len(), from.clone(), 1);
    let roots = Vec::from_iter((0..len as u64).map(|k| fixed_root(k, len as u64)));
    while let Some(radix) = (2..=len / done).find(|&radix| (len / done).is_multiple_of(radix)) {
        let (width, apart, divisor) = (done * radix, len / radix, radix as i64);
        from.iter_mut().for_each(|(re, im)| (*re, *im) = (*re / divisor, *im / divisor));
        for (place, result) in to.iter_mut().enumerate() {
            let (k, half) = (place % width, 1_i128 << (FRACTION_BITS - 1));
            let first = place / width * done + k % done;
            let (re, im) = (0..radix).fold((half, half), |(re, im), r| {
                let ((a, b), (c, d)) =
                    (from[first + r * apart], roots[r * k % width * (len / width)]);
                let [a, b, c, d] = [a, b, c, d].map(i128::from);
                (re + a * c - b * d, im + a * d + b * c)
            });
            *result = ((re >> FRACTION_BITS) as i64, (im >> FRACTION_BITS) as i64);
        }
        (from, to, done) = (to, from, width);
    }
    from
}
