//! Small matrices, against exact rational arithmetic.

use argand_complex::generic::Numeric;
use argand_complex::{Complex32, Complex64, c32, c64, matrix};
use fastrand::Rng;
use num_complex::Complex;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

type Exact = Complex<BigRational>;

fn exact(z: Complex64) -> Exact {
    Complex::new(BigRational::from_float(z.re).unwrap(), BigRational::from_float(z.im).unwrap())
}

fn rounded(z: Exact) -> Complex64 {
    c64(z.re.to_f64().unwrap(), z.im.to_f64().unwrap())
}

fn without(m: &[Vec<Exact>], row: usize, column: usize) -> Vec<Vec<Exact>> {
    let mut minor = m.to_vec();
    minor.remove(row);
    minor.iter_mut().for_each(|entries| drop(entries.remove(column)));
    minor
}

fn cofactor(m: &[Vec<Exact>], row: usize, column: usize) -> Exact {
    let minor = determinant(&without(m, row, column));
    if (row + column).is_multiple_of(2) { minor } else { -minor }
}

fn determinant(m: &[Vec<Exact>]) -> Exact {
    if m.is_empty() {
        Exact::one()
    } else {
        (0..m.len()).map(|k| &m[0][k] * cofactor(m, 0, k)).sum()
    }
}

fn exactly<const N: usize>(m: [[Complex64; N]; N]) -> Vec<Vec<Exact>> {
    m.iter().map(|row| row.map(exact).into()).collect()
}

fn drawn<const N: usize>(mut entry: impl FnMut() -> Complex64) -> [[Complex64; N]; N] {
    [[(); N]; N].map(|row| row.map(|()| entry()))
}

#[test]
fn small_whole_numbers_give_exact_results() {
    fn of<const N: usize>(rng: &mut Rng) {
        let [a, b] = [(); 2].map(|()| drawn::<N>(|| c64(rng.i8(-9..10), rng.i8(-9..10))));
        let product: [[_; N]; N] = std::array::from_fn(|i| {
            std::array::from_fn(|j| (0..N).map(|k| a[i][k] * b[k][j]).sum())
        });
        assert_eq!(matrix::product(a, b), product);
        assert_eq!(matrix::apply(a, b.map(|row| row[0])), product.map(|row| row[0]));
        assert_eq!(matrix::trace(a), (0..N).map(|k| a[k][k]).sum());
        assert_eq!(matrix::determinant(a), rounded(determinant(&exactly(a))));
        assert!((0..N * N).all(|k| matrix::adjoint(a)[k / N][k % N] == a[k % N][k / N].conj()));
        let real = a.map(|row| row.map(|z| z.re as f32));
        let right = determinant(&exactly(real.map(|row| row.map(|x| c64(x, 0.0)))));
        assert_eq!(f64::from(matrix::determinant(real)), rounded(right).re);
    }
    let rng = &mut Rng::with_seed(1);
    for _ in 0..20 {
        [of::<1>, of::<2>, of::<3>, of::<4>].iter().for_each(|of| of(rng));
    }
}

#[test]
fn an_inverse_is_as_good_as_its_condition_allows_at_any_scale() {
    fn of<const N: usize>(rng: &mut Rng) {
        // A third of the entries are zero, so that rows must be exchanged, and the determinant is beyond f32.
        let scale = [1.0, 2_f32.powi(90), 2_f32.powi(-90)][rng.usize(..3)];
        let mut entry =
            || (c32(rng.f32() - 0.5, rng.f32() - 0.5) * scale * f32::from(rng.u8(..3) > 0)).into();
        let wide = drawn::<N>(&mut entry);
        let (m, whole) = (exactly(wide), determinant(&exactly(wide)));
        if whole.is_zero() {
            return;
        }
        let right =
            Vec::from_iter((0..N * N).map(|k| rounded(cofactor(&m, k % N, k / N) / &whole)));
        let largest = |entries: &[Complex64]| entries.iter().map(|&z| z.abs()).fold(0.0, f64::max);
        let allowed = 8.0 * N as f64 * largest(wide.as_flattened()) * largest(&right).powi(2);
        let narrow = matrix::inverse(wide.map(|row| row.map(Complex64::cast::<Complex32>)));
        for (k, &right) in right.iter().enumerate() {
            assert!(
                (matrix::inverse(wide)[k / N][k % N] - right).abs() <= allowed * f64::EPSILON / 2.0
            );
            assert!(
                (narrow[k / N][k % N] - right).abs() <= allowed * f64::from(f32::EPSILON) / 2.0
            );
        }
    }
    let rng = &mut Rng::with_seed(2);
    for _ in 0..30 {
        [of::<1>, of::<2>, of::<3>, of::<4>].iter().for_each(|of| of(rng));
    }
}

#[test]
fn a_flat_array_is_a_matrix_and_a_singular_one_has_no_finite_inverse() {
    assert_eq!(matrix::inverse([0.0, 2.0, 4.0, 8.0_f32]), [-1.0, 0.25, 0.5, 0.0]);
    let singular = [c32(0.1, 0.7), c32(0.3, -0.9), c32(0.1, 0.7), c32(0.3, -0.9)];
    assert_eq!(matrix::determinant(singular), Complex32::ZERO);
    assert!(matrix::inverse([1.0, 2.0, 2.0, 4.0_f64]).into_iter().all(|x| !Numeric::is_finite(x)));
}
