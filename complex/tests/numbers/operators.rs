//! Every form of every operator, and the conversions.

#![allow(clippy::op_ref, reason = "the forms by reference are what is tested")]

use crate::assert_same;
use argand_complex::*;

macro_rules! every_form {
    ($a:expr, $b:expr; $([$operator:tt $($assign:tt)?] $expected:expr),+) => {$({
        let (a, b, expected) = ($a, $b, $expected);
        assert_eq!([a $operator b, &a $operator b, a $operator &b, &a $operator &b], [expected; 4]);
        $(
            let (mut by_value, mut by_reference) = (a, a);
            by_value $assign b;
            by_reference $assign &b;
            assert_eq!([by_value, by_reference], [expected.cast(); 2]);
        )?
    })+};
}

macro_rules! test_type {
    ($test:ident: $Z:ident) => {
        #[test]
        fn $test() {
            let z = |re: f64, im: f64| c64(re, im).cast::<$Z>();
            let two = <PartOf<$Z>>::literal(2.0);
            let all = [z(3.0, 4.0), z(1.0, -2.0)];
            every_form!(all[0], all[1]; [+ +=] z(4.0, 2.0), [- -=] z(2.0, 6.0), [* *=] z(11.0, -2.0));
            every_form!(all[0], all[1]; [/ /=] z(-1.0, 2.0), [% %=] z(0.0, 0.0));
            every_form!(all[0], two; [+ +=] z(5.0, 4.0), [- -=] z(1.0, 4.0), [* *=] z(6.0, 8.0), [/ /=] z(1.5, 2.0));
            every_form!(two, z(1.0, 1.0); [+] z(3.0, 1.0), [-] z(1.0, -1.0), [*] z(2.0, 2.0), [/] z(1.0, -1.0));
            assert_eq!([-all[0], -&all[0]], [z(-3.0, -4.0); 2]);
            assert_eq!([all.iter().sum::<$Z>(), all.into_iter().sum()], [z(4.0, 2.0); 2]);
            assert_eq!([all.iter().product::<$Z>(), all.into_iter().product()], [z(11.0, -2.0); 2]);

            let $Z { re, im } = $Z { im: two, ..Default::default() };
            assert_eq!([$Z::from((re, im)), [re, im].into(), $Z::I * two], [z(0.0, 2.0); 3]);
            assert_eq!((<(_, _)>::from(z(0.0, 2.0)), <[_; 2]>::from(z(0.0, 2.0))), ((re, im), [re, im]));
            assert_eq!(($Z::from(two), Complex64::from(all[0])), (z(2.0, 0.0), c64(3, 4)));
        }
    };
}

test_type!(operators_of_complex32: Complex32);
test_type!(operators_of_complex64: Complex64);
test_type!(operators_of_complex_f16: ComplexF16);
test_type!(operators_of_complex_bf16: ComplexBf16);

#[test]
fn mixed_precision_gives_the_wider_type() {
    let tiny = 2.0_f64.powi(-40);
    every_form!(c32(1.0, 2.0), c64(tiny, 0.0); [+ +=] c64(1.0 + tiny, 2.0), [- -=] c64(1.0 - tiny, 2.0));
    every_form!(c32(3.0, 4.0), c64(1, -2); [* *=] c64(11, -2), [/ /=] c64(-1, 2));
    every_form!(c64(3, 4), c32(1.0, -2.0); [+ +=] c64(4, 2), [- -=] c64(2, 6), [* *=] c64(11, -2), [/ /=] c64(-1, 2));
}

#[test]
fn literals_need_no_annotation() {
    let (z, w) = (Complex32::new(3.0, 4.0), Complex64::new(3.0, 4.0));
    assert_eq!(((z * 2.0).re, (2.0 * z).im, (w / 2.0).re, (1.0 - w).im), (6.0, 8.0, 1.5, -4.0));
}

#[test]
fn a_real_operand_acts_on_the_parts() {
    let z = c32(f32::INFINITY, -0.0);
    for result in [z * 2.0, 2.0 * z, z / 2.0, z + 2.0, 2.0 + z, z - 2.0] {
        assert_same(result, z);
    }
    assert_same(2.0 - c32(1.0, 0.0), c32(1.0, -0.0));
}

#[test]
fn half_types_round_once() {
    // 3·683 = 2049 would round to 2048, but is never a part.
    let z = |re: f32, im: f32| c32(re, im).cast::<ComplexF16>();
    assert_eq!((z(3.0, 1.0) * z(683.0, 2.0)).re, f16::from_f32(2047.0));
    assert_eq!(
        [z(2048.0, 0.0), ComplexF16::ONE, ComplexF16::ONE].iter().sum::<ComplexF16>(),
        z(2050.0, 0.0)
    );
    assert_eq!(z(300.0, 400.0).abs(), f16::from_f32(500.0));
}

#[test]
fn bf16_rounds_as_the_half_crate_does() {
    for bits in (0..=u32::from(u16::MAX))
        .flat_map(|high| [0, 1, 0x7fff, 0x8000, 0x8001, 0xffff].map(|low| high << 16 | low))
    {
        assert_same(f32::from_bits(bits).cast::<bf16>(), bf16::from_f32(f32::from_bits(bits)));
    }
}

#[test]
fn slices_are_seen_as_parts_and_back() {
    let mut numbers = [c32(1.0, 2.0), c32(3.0, 4.0)];
    as_parts_mut(&mut numbers)[3] = 5.0;
    from_parts_mut::<Complex32>(as_parts_mut(&mut numbers)).unwrap()[0].re = 0.0;
    let parts = as_parts(&numbers);
    assert_eq!(from_parts(&parts[2..]), Ok(&[c32(3.0, 5.0)][..]));
    assert_eq!(from_parts::<Complex32>(&parts[1..1]), Ok(&[][..]));
    assert_eq!(from_parts::<Complex32>(&parts[..3]), Err(SliceCastError::OddLength { len: 3 }));
    assert!(
        from_parts::<Complex32>(&parts[1..3])
            .unwrap_err()
            .to_string()
            .ends_with("is not aligned to 8 bytes")
    );
    assert_eq!(parts[0], 0.0);
}
