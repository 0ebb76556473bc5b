//! Whole numbers, truth values, arrays, and casts between any two types.

use super::functions::{Inputs, check};
use argand::*;
use argand_testing::inputs::vector;
use argand_testing::numbers::{bytes_of, first_difference, float_part, read_part, write_part};
use argand_testing::scaled;

crate::on_each_backend!(whole_numbers_wrap, arrays_have_members, casts_round_once_and_saturate);

fn whole_numbers_wrap<B: Backend>(b: &B) {
    macro_rules! of {
        ($($N:ty),+) => {$(
            let inputs = Inputs::<B, $N>::new(b);
            check! { inputs, x y z:
                (x + y) * z - 3 => x.wrapping_add(y).wrapping_mul(z).wrapping_sub(3),
                x / y => if y == 0 { 0 } else { x.wrapping_div(y) },
                x % (y >> 4) => if y >> 4 == 0 { 0 } else { x.wrapping_rem(y >> 4) },
                !x & y ^ (z | 5), x.min(y).max(z),
                (x << 67) ^ (y >> 131) => x.wrapping_shl(67) ^ y.wrapping_shr(131),
                (x.lt(y) ^ !y.ge(z) & x.ne(y)).select(x, z) => if (x < y) ^ (y < z && x != y) { x } else { z },
            }
        )+};
    }
    of!(i8, u8, i16, u16, i32, u32, i64, u64);
    let inputs = Inputs::<B, i8>::new(b);
    check!(inputs, x y z: -x / -1 => x.wrapping_neg().wrapping_div(-1));
}

fn arrays_have_members<B: Backend>(b: &B) {
    let inputs = Inputs::<B, [Complex32; 3]>::new(b);
    check! { inputs, x y z:
        Var::from_members([x.members()[2] * y.members()[0], z.members()[1]]) => [x[2] * y[0], z[1]],
        x.eq(y).select(z, [Complex32::I; 3]) => if x == y { z } else { [Complex32::I; 3] },
    }
    let inputs = Inputs::<B, [[u8; 3]; 5]>::new(b);
    check!(inputs, x y z: Var::from_members([x.members()[3], y.members()[0], z.members()[2]]) => [x[3], y[0], z[2]]);
}

/// A part of one kind as one of another, by way of an `i128` or an `f64`.
fn converted(from: ElementKind, bytes: &[u8], to: ElementKind) -> Vec<u8> {
    let is_signed = |kind: ElementKind| kind.name().starts_with('i');
    let whole = || {
        let mut wide = [if is_signed(from) && bytes[bytes.len() - 1] > 127 { 255 } else { 0 }; 16];
        wide[..bytes.len()].copy_from_slice(bytes);
        i128::from_le_bytes(wide)
    };
    let (float, mut result) =
        (float_part(from).map(|_| read_part(from, bytes)), vec![0; to.size()]);
    if float_part(to).is_some() {
        // Where an f64 cannot hold it, its lost bits must still count towards a narrower type.
        let sticky = |n: i128| {
            if n.abs() >> 53 == 0 || to == ElementKind::F64 {
                n
            } else {
                n >> 12 << 12 | i128::from(n & 0xfff != 0) << 11
            }
        };
        write_part(to, float.unwrap_or_else(|| sticky(whole()) as f64), &mut result);
    } else {
        let top = 1 << (8 * to.size() - usize::from(is_signed(to)));
        let n = float
            .map_or_else(whole, |x| x.round_ties_even() as i128)
            .clamp(if is_signed(to) { -top } else { 0 }, top - 1);
        result.copy_from_slice(&n.to_le_bytes()[..to.size()]);
    }
    result
}

fn compare(from: ElementKind, given: &[u8], to: ElementKind, found: &[u8]) {
    let element = |element: &[u8]| {
        let mut parts: Vec<_> = element
            .chunks(from.part().size())
            .flat_map(|part| converted(from.part(), part, to.part()))
            .collect();
        parts.resize(to.size(), 0);
        parts
    };
    let expected: Vec<_> = given.chunks(from.size()).flat_map(element).collect();
    assert_eq!(
        first_difference(to, found, &expected),
        None,
        "from {} to {}",
        from.name(),
        to.name()
    );
}

fn casts_round_once_and_saturate<B: Backend>(b: &B) {
    fn inputs<T: Element>() -> Vec<T> {
        let mut numbers = vector::<T>(scaled(2000, 5), None, &mut fastrand::Rng::with_seed(5));
        let edges = [
            0.5,
            1.5,
            2.5,
            -0.5,
            127.5,
            -128.5,
            255.5,
            2147483520.0,
            2147483648.0,
            9.223372036854776e18,
            1.8446744073709552e19,
            16842753.0,
        ];
        let parts =
            argand_testing::numbers::bytes_of_mut(&mut numbers).chunks_mut(T::KIND.part().size());
        for (part, edge) in parts.zip(edges) {
            part.copy_from_slice(&converted(
                ElementKind::F64,
                &f64::to_le_bytes(edge),
                T::KIND.part(),
            ));
        }
        numbers
    }
    macro_rules! casts {
        ([$($T:ty),+] $targets:tt) => { $(casts!($T, $targets);)+ };
        ($T:ty, [$($out:ident: $U:ty),+]) => {{
            let given = inputs::<$T>();
            $(let mut $out = b.zeros::<$U>(given.len()).unwrap();)+
            b.fuse((&b.upload(&given).unwrap(), $(&mut $out),+), |(x, $($out),+)| { $(*$out = x.cast() ;)+ }).unwrap();
            $(compare(<$T>::KIND, bytes_of(&given), <$U>::KIND, bytes_of(&b.download(&$out).unwrap()));)+
        }};
    }
    casts!([f32, f64, f16, bf16, i8, u8, i16, u16, i32, u32, i64, u64]
        [o0: f32, o1: f64, o2: f16, o3: bf16, o4: i8, o5: u8, o6: i16, o7: i32, o8: u32, o9: i64, o10: u64, o11: Complex64, o12: ComplexI16, o13: u16]);
    casts!([Complex32, Complex64, ComplexF16, ComplexBf16, ComplexI16, ComplexI8, ComplexU8]
        [o0: Complex32, o1: Complex64, o2: ComplexF16, o3: ComplexBf16, o4: ComplexI16, o5: ComplexI8, o6: ComplexU8]);
}
