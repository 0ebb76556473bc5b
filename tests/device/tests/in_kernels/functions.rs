//! Every function gives the CPU's bits inside a kernel.

use crate::{PTX, kernel};
use argand::*;
use argand_test_kernels::functions::*;
use argand_testing::inputs::{aim_at_every_method, vector};
use argand_testing::numbers::{assert_same, bytes_of, first_difference};
use argand_testing::scaled;

fn compare<T: Floating>(family: &str, names: &[&str], evaluate: fn(u32, T, T, T) -> T) {
    let (b, function) = kernel(&format!("{family}_{}", T::KIND.name()));
    let (n, mut rng) = (scaled(1 << 18, 200), fastrand::Rng::with_seed(1));
    let [mut xs, mut ys, zs] = [(); 3].map(|()| vector::<T>(n, None, &mut rng));
    if family == "bessel" {
        aim_at_every_method(&mut xs, &mut ys, &mut rng);
    }
    let ([x, y, z], mut out) =
        ([&xs, &ys, &zs].map(|values| b.upload(values).unwrap()), b.zeros::<T>(n).unwrap());
    for (which, name) in (0_u32..).zip(names) {
        // SAFETY: each operand holds n elements.
        unsafe {
            b.launch(&function, Launch::for_elements(n), &[&n, &which, &x, &y, &z, &out.view_mut()])
                .unwrap()
        };
        let found = b.download(&out).unwrap();
        let expected: Vec<T> = (0..n).map(|k| evaluate(which, xs[k], ys[k], zs[k])).collect();
        if let Some(k) = first_difference(T::KIND, bytes_of(&found), bytes_of(&expected)) {
            panic!(
                "{name} at {:?}: the GPU gives {:?}, the CPU {:?}",
                (xs[k], ys[k], zs[k]),
                found[k],
                expected[k]
            );
        }
    }
}

macro_rules! tests {
    ($($test:ident: $family:literal $names:ident $evaluate:expr;)+) => {$(
        #[test]
        fn $test() {
            compare($family, $names, $evaluate);
        }
    )+};
}

tests! {
    methods_of_cf32: "method" METHODS method::<Complex32>;
    methods_of_cf64: "method" METHODS method::<Complex64>;
    methods_of_cf16: "method" METHODS method::<ComplexF16>;
    methods_of_cbf16: "method" METHODS method::<ComplexBf16>;
    special_in_cf32: "special" SPECIAL special_function::<Complex32>;
    special_in_cf64: "special" SPECIAL special_function::<Complex64>;
    special_in_f32: "real_special" REAL_SPECIAL real_special_function::<f32>;
    special_in_f64: "real_special" REAL_SPECIAL real_special_function::<f64>;
    bessel_in_cf32: "bessel" BESSEL bessel_function::<Complex32>;
    bessel_in_cf64: "bessel" BESSEL bessel_function::<Complex64>;
    real_in_f32: "real" REAL real_function::<f32>;
    real_in_f64: "real" REAL real_function::<f64>;
    ghost_on_f32: "ghost" GHOST ghost_function::<f32>;
    ghost_on_f64: "ghost" GHOST ghost_function::<f64>;
    ghost_on_cf32: "ghost" GHOST ghost_function::<Complex32>;
    ghost_on_cf64: "ghost" GHOST ghost_function::<Complex64>;
}

#[test]
fn mul_add_and_mul_conj_add_are_four_fmas_each() {
    let body =
        PTX.split_once(".entry fused_multiply_adds(").unwrap().1.split(".entry").next().unwrap();
    let count = |opcode| body.matches(opcode).count();
    assert_eq!([count("fma.rn"), count("mul.rn"), count("add.rn"), count("sub.rn")], [8, 0, 0, 0]);
}

#[test]
fn no_kernel_has_local_memory() {
    assert!(!PTX.contains(".local"));
}

#[test]
fn using_our_crates_adds_none_of_our_kernels() {
    assert!(PTX.contains(".entry Square(") && !PTX.contains(".entry argand_"));
}

#[test]
fn every_half_value_converts_as_the_half_crate_does() {
    conversions(f16::from_bits, f16::to_f32, f16::from_f32);
    conversions(bf16::from_bits, bf16::to_f32, bf16::from_f32);
}

/// Widens every value. Then rounds each, the midpoint to the next, and the floats beside that.
fn conversions<H: Part>(from_bits: fn(u16) -> H, widen: fn(H) -> f32, narrow: fn(f32) -> H) {
    let b = kernel("visit").0;
    let halves: Vec<_> =
        (0..=u16::MAX).map(|bits| [bits, bits.wrapping_add(1)].map(from_bits)).collect();
    let x = b
        .upload(&halves.iter().map(|&[re, im]| ComplexOf::<H>::new(re, im)).collect::<Vec<_>>())
        .unwrap();
    let mut wide = b.zeros::<Complex32>(halves.len()).unwrap();
    b.cast(&x, &mut wide).unwrap();
    assert_same(
        as_parts(&b.download(&wide).unwrap()),
        &halves.concat().into_iter().map(widen).collect::<Vec<_>>(),
    );

    let around = |&[low, high]: &[H; 2]| {
        let middle = (f64::from(widen(low)) / 2.0 + f64::from(widen(high)) / 2.0) as f32;
        [c32(widen(low), middle), c32(middle.next_down(), middle.next_up())]
    };
    let limits = [
        c32(65520.0, 65519.996),
        c32(f32::MAX, f32::from_bits(0x7f7f_8000)),
        c32(f32::from_bits(!0), 1e-45),
    ];
    let floats: Vec<_> = halves.iter().flat_map(around).chain(limits).collect();
    let mut rounded = b.zeros::<ComplexOf<H>>(floats.len()).unwrap();
    b.cast(&b.upload(&floats).unwrap(), &mut rounded).unwrap();
    assert_same(
        as_parts(&b.download(&rounded).unwrap()),
        &as_parts(&floats).iter().copied().map(narrow).collect::<Vec<_>>(),
    );
}
