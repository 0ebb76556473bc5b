//! The generator against its published vectors, and the distributions against their definitions.

use argand_complex::random::{normal, philox, uniform};
use argand_complex::{Complex32, Complex64, c64};
use std::f64::consts::TAU;

/// The known answers of Random123, D. E. Shaw Research's implementation.
#[test]
fn philox_gives_the_published_vectors() {
    assert_eq!(philox([0; 4], [0; 2]), [0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8]);
    assert_eq!(philox([!0; 4], [!0; 2]), [0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd]);
    assert_eq!(
        philox([0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344], [0xa4093822, 0x299f31d0]),
        [0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1]
    );
}

#[test]
fn each_number_follows_from_the_documented_counter() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..10_000 {
        let (seed, index) = (rng.u64(..), rng.u64(..));
        let words = |third| {
            let [a, b, c, d] = philox(
                [index as u32, (index >> 32) as u32, third, 0],
                [seed as u32, (seed >> 32) as u32],
            );
            [[a, b], [c, d]].map(|[low, high]| u64::from(high) << 32 | u64::from(low))
        };
        let fractions =
            |bits: i32| words(0).map(|word| (word >> (64 - bits)) as f64 / 2_f64.powi(bits));
        assert_eq!(crate::parts(uniform::<Complex64>(seed, index)), fractions(53));
        assert_eq!(crate::parts(uniform::<Complex32>(seed, index)), fractions(24));
        assert_eq!(
            [uniform::<f64>(seed, index), uniform::<f32>(seed, index).into()],
            [fractions(53)[0], fractions(24)[0]]
        );

        let [size, turns] = words(1).map(|word| word as f64 / 2_f64.powi(64));
        let right = c64((TAU * turns).cos(), (TAU * turns).sin()) * (-size.ln()).sqrt();
        assert!((normal::<Complex64>(seed, index) - right).abs() < 1e-13);
        assert!((normal::<f64>(seed, index) - 2_f64.sqrt() * right.re).abs() < 1e-13);
        assert!((Complex64::from(normal::<Complex32>(seed, index)) - right).abs() < 1e-5);
    }
}

#[test]
fn the_moments_are_those_of_the_distributions() {
    const N: u64 = 400_000;
    // Within five standard errors.
    let check = |of_index: &dyn Fn(u64) -> f64, right: f64, deviation: f64| {
        let mean = (0..N).map(of_index).sum::<f64>() / N as f64;
        assert!(
            (mean - right).abs() < 5.0 * deviation / (N as f64).sqrt(),
            "{mean} is not {right}"
        );
    };
    let (x, z) = (|k| f64::from(normal::<f32>(7, k)), |k| normal::<Complex64>(7, k));
    check(&x, 0.0, 1.0);
    check(&|k| x(k).powi(2), 1.0, 1.5);
    check(&|k| x(k).powi(4), 3.0, 10.0);
    check(&|k| f64::from(x(k).abs() > 3.0), 0.0026998, 0.052);
    check(&|k| z(k).norm_sqr(), 1.0, 1.0);
    check(&|k| z(k).re * z(k).im, 0.0, 0.5);
    check(&|k| x(k) * x(k + 1), 0.0, 1.0);
    check(&|k| x(k) * normal::<f64>(8, k), 0.0, 1.0);
    check(&|k| uniform::<f64>(7, k), 0.5, 0.29);
    check(&|k| uniform::<f64>(7, k) * z(k).norm_sqr(), 0.5, 0.65);
}
