//! A user's fused operations, and compute-bound loops that mirror `peers/libcudacxx.cu`.

#![no_std]
#![allow(missing_docs, clippy::missing_safety_doc, clippy::undocumented_unsafe_blocks)]

pub mod twins;

use argand_kernels::generic::ComplexNumeric;
use argand_kernels::skeleton::unrolled;
use argand_kernels::*;

operation! {
    pub fn ThreeInputs(x: Complex32, y: Complex32, z: Complex32) -> (out: Complex32) { x.mul_add(y, z) }

    pub fn Rotate[a: Complex32](x: Complex32, h: Complex32, phi: f32) -> (out: Complex32) {
        a * x * h.conj() * Complex32::cis(phi)
    }

    pub fn Jones(a: [Complex32; 4], b: [Complex32; 4]) -> (out: [Complex32; 4]) { matrix::product(a, b) }

    pub fn Links<Z: ComplexNumeric>(u: Matrix<Z>, v: Matrix<Z>) -> (out: Matrix<Z>) { matrix::product(u, matrix::adjoint(v)) }

    pub fn Inverse<Z: ComplexNumeric>(m: Matrix<Z>) -> (out: Matrix<Z>) { matrix::inverse(m) }
}

pub type Matrix<Z> = [[Z; 3]; 3];

#[inline(always)]
fn product<Z: FullPrecision>(left: Matrix<Z>, right: Matrix<Z>) -> Matrix<Z> {
    unrolled(
        #[inline(always)]
        |row| {
            let [a, b, c] = left[row];
            unrolled(
                #[inline(always)]
                |k| c.mul_add(right[2][k], b.mul_add(right[1][k], fast::mul(a, right[0][k]))),
            )
        },
    )
}

/// Sums a function along a short line, so that its inputs stay as ordinary as they began.
#[inline(always)]
fn along_a_line<Z: FullPrecision>(
    steps: u32,
    mut x: Z,
    mut y: Z,
    function: impl Fn(Z, Z) -> Z,
) -> Z {
    let (step, mut sum) = (y * Z::Real::literal(1e-3), Z::ZERO);
    for _ in 0..steps {
        sum += function(x, y);
        (x, y) = (x + step, y - step);
    }
    sum
}

#[inline(always)]
fn horner<Z: FullPrecision>(steps: u32, x: Z, y: Z) -> Z {
    let (x, mut sum) = (x * Z::Real::literal(0.125), y);
    for _ in 0..steps {
        unrolled::<(), 8>(
            #[inline(always)]
            |_| sum = sum.mul_add(x, y),
        );
    }
    sum
}

#[inline(always)]
fn matrix_powers<Z: FullPrecision>(steps: u32, x: Z, y: Z) -> Z {
    let entry = |row: usize, column: usize| {
        (x + y * Z::Real::literal((3 * row + column) as f64)) * Z::Real::literal(0.01)
    };
    let factor: Matrix<Z> = unrolled(
        #[inline(always)]
        |row| {
            unrolled(
                #[inline(always)]
                |column| entry(row, column),
            )
        },
    );
    let mut power = factor;
    for _ in 0..steps {
        power = product(power, factor);
    }
    power.iter().map(|&[a, b, c]| a + b + c).sum()
}

#[inline(always)]
fn real<Z: ComplexFloat>(re: Z::Real) -> Z {
    Z::new(re, Default::default())
}

macro_rules! loops {
    ($steps:ident, $x:ident, $y:ident: $($method:ident)+; $($name:ident => $value:expr,)+; $($whole:ident => $result:expr,)+) => {
        pub const LOOPS: &[&str] = &[$(stringify!($whole),)+ $(stringify!($name),)+ $(stringify!($method),)+];
        loops!(@each $steps $x $y:
            $($whole $result,)+
            $($name along_a_line($steps, $x, $y, #[inline(always)] |$x, $y| { let _ = $y; $value }),)+
            $($method along_a_line($steps, $x, $y, #[inline(always)] |x, _| x.$method()),)+);
    };
    (@each $steps:ident $x:ident $y:ident: $($name:ident $result:expr,)+) => {$(
        loops!(@one $steps $x $y $name $result, Complex32 "cf32");
        loops!(@one $steps $x $y $name $result, Complex64 "cf64");
    )+};
    (@one $steps:ident $x:ident $y:ident $name:ident $result:expr, $Z:ident $suffix:literal) => {
        #[allow(dead_code, reason = "only the device exports it")]
        const _: () = {
            __kernel! { concat!("loop_", stringify!($name), "_", $suffix);
                fn run($steps: u32, x: *const $Z, y: *const $Z, out: *mut $Z) {
                    let k = thread::index();
                    let ($x, $y) = unsafe { (*x.add(k), *y.add(k)) };
                    let result = $result;
                    unsafe { *out.add(k) = result };
                }
            }
        };
    };
}

loops! { steps, x, y:
    sqrt exp ln sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh;
    fast_mul => fast::mul(x, y),
    fast_div => fast::div(x, y),
    fast_abs => real(fast::abs(x)),
    fast_arg => real(fast::arg(x)),
    fast_sqrt => fast::sqrt(x),
    fast_exp => fast::exp(x),
    fast_cis => fast::cis(x.re),
    fast_ln => fast::ln(x),
    fast_powc => fast::powc(x, y),
    mul => x * y,
    div => x / y,
    abs => real(x.abs()),
    arg => real(x.arg()),
    cis => ComplexFloat::cis(x.re),
    powc => x.powc(y),;
    mul_add => horner(steps, x, y),
    matrix_3x3 => matrix_powers(steps, x, y),
}

/// The same for functions of `real`, with positive arguments.
macro_rules! real_loops {
    ($x:ident, $y:ident: $($name:ident($($argument:ident),+))+) => {
        pub const REAL_LOOPS: &[&str] = &[$(stringify!($name)),+];
        $(real_loops!(@one $x $y $name ($($argument),+) f32); real_loops!(@one $x $y $name ($($argument),+) f64);)+
    };
    (@one $x:ident $y:ident $name:ident $arguments:tt $R:ident) => {
        #[allow(dead_code, reason = "only the device exports it")]
        const _: () = {
            __kernel! { concat!("loop_", stringify!($name), "_", stringify!($R));
                fn run(steps: u32, x: *const $R, y: *const $R, out: *mut $R) {
                    let k = thread::index();
                    let (mut $x, mut $y) = unsafe { ((*x.add(k)).abs(), (*y.add(k)).abs()) };
                    let (step, mut sum) = ($y * 1e-3, 0.0);
                    for _ in 0..steps {
                        sum += real::$name $arguments;
                        ($x, $y) = ($x + step, $y - step);
                    }
                    unsafe { *out.add(k) = sum };
                }
            }
        };
    };
}

real_loops!(x, y: sin(x) exp(x) ln(x) atan2(y, x) powf(x, y));
