//! Every function of single numbers, chosen by its place in a list.

use argand_kernels::*;

macro_rules! functions {
    ($NAMES:ident, $evaluate:ident<$Z:ident: $Bound:path>($x:ident, $y:ident, $z:ident): $($value:expr,)+) => {
        pub const $NAMES: &[&str] = &[$(stringify!($value)),+];

        #[inline(always)]
        pub fn $evaluate<$Z: $Bound>(mut which: u32, $x: $Z, $y: $Z, $z: $Z) -> $Z {
            $(
                if which == 0 {
                    return $value;
                }
                which -= 1;
            )+
            let _ = which;
            $x
        }
    };
}

#[inline(always)]
fn real<Z: ComplexFloat>(re: Z::Real) -> Z {
    Z::new(re, Z::Real::default())
}

#[inline(always)]
fn flag<Z: ComplexFloat>(is_set: bool) -> Z {
    if is_set { Z::ONE } else { Z::ZERO }
}

/// The elementary functions join the other methods.
macro_rules! methods {
    (
        {$x:ident, $y:ident, $z:ident: $($others:tt)+}
        $($(#[$doc:meta])* $Name:ident $name:ident $argument:tt $algorithm:block $cost:ident $bound:tt => $derivative:expr;)+
    ) => {
        functions! { METHODS, method<Z: ComplexFloat>($x, $y, $z): $($others)+ $($x.$name(),)+ }
    };
}

__elementary! { [methods] { x, y, z:
    x + y, x - y, x * y, x / y, -x, x + y.re(), x - y.re(), x * y.re(), x / y.re(),
    [x, y, z].into_iter().sum(), [x, y, z].into_iter().product(), flag(x == y),
    x.cast::<Complex32>().cast(), x.cast::<Complex64>().cast(), x.cast::<ComplexF16>().cast(),
    x.cast::<ComplexBf16>().cast(),
    (x.cast::<Complex32>() * y.cast::<Complex64>()).cast(),
    (x.cast::<Complex32>() % y.cast::<Complex32>()).cast(),
    (y.re().cast::<f32>() / x.cast::<Complex32>()).cast(),
    (y.re().cast::<f64>() - x.cast::<Complex64>()).cast(),
    x.conj(), x.mul_i(), x.mul_neg_i(), x.scale(y.re()), x.unscale(y.re()), x.mul_conj(y),
    x.mul_add(y, z), x.mul_conj_add(y, z), x.mul_accurate(y), x.inv(), x.signum(), x.proj(),
    real(x.abs()), real(x.norm_sqr()), real(x.l1_norm()),
    flag(x.is_nan()), flag(x.is_infinite()), flag(x.is_finite()), flag(x.is_normal()),
    real(x.arg()), Z::cis(x.re()), Z::from_polar(x.re(), x.im()),
    Z::cis_turns(x.re().cast::<f64>().to_bits().rotate_left(29) * u64::from(!x.is_nan())),
    x.expf(y.re()), x.log(y.re()), x.powi(2), x.powi(-7), x.powu(1 << 20), x.powf(y.re()), x.powc(y),
}}

functions! { GHOST, ghost_function<T: ghost::Number>(x, y, z):
    ghost::zero(), ghost::one(), ghost::from_real(ghost::real(x)), ghost::from_real(ghost::imag(x)),
    ghost::conj(x), ghost::accu(x, y), ghost::axpy(y, x, z), ghost::axpby(x, y, z, x),
    ghost::axpy(y, x, ghost::real(z).cast::<f32>()), ghost::axpy(y, x, c64(0.1, 0.7)),
    ghost::mul_conj(x, y), ghost::from_real(ghost::mul_conj_same(x)), ghost::scale(x, y),
    ghost::scale2(x, ghost::real(z).cast::<f64>()), ghost::scale2(x, c32(0.1, 0.7)), ghost::mult(x, y, z),
}

macro_rules! real_functions {
    ($(#[$doc:meta] $name:ident($($x:ident),+ $(; $n:ident)?) $algorithm:block $bound:ident $(=> $derivative:tt)?;)+) => {
        functions! { REAL, real_function<R: Real>(x, y, z): $({
            let [$($x,)+ ..] = [x, y, z];
            real::$name($($x),+ $(, { let $n = real::round(y.cast::<f32>()); if $n.abs() < 1e9 { $n as i32 } else { 3 } })?)
        },)+ }
    };
}

__real_functions!([real_functions]);

macro_rules! special_functions {
    ($(#[$doc:meta] $Name:ident $name:ident $z:tt $algorithm:block $($real:block)? => $derivative:expr;)+) => {
        functions! { SPECIAL, special_function<Z: FullPrecision>(x, _y, _z): $(special::$name(x),)+ }
    };
}

__special_functions!([special_functions]);

functions! { REAL_SPECIAL, real_special_function<R: FullFloating>(x, _y, _z):
    special::erf(x), special::erfc(x), special::gamma(x), special::ln_gamma(x), special::bessel_j0(x),
    special::bessel_j1(x), special::bessel_y0(x), special::bessel_y1(x), special::bessel_i0(x), special::bessel_i1(x),
    special::bessel_k0(x), special::bessel_k1(x),
}

macro_rules! bessel_functions {
    ($(#[$doc:meta] $Name:ident $name:ident $arguments:tt $algorithm:block => $derivative:expr;)+) => {
        functions! { BESSEL, bessel_function<Z: FullPrecision>(x, y, _z): $(special::$name(y.re(), x),)+ }
    };
}

__bessel_functions!([bessel_functions]);

macro_rules! kernels {
    ($($name:ident: $evaluate:ident $T:ty;)+) => {$(
        kernel! {
            pub unsafe fn $name(n: usize, which: u32, x: *const $T, y: *const $T, z: *const $T, out: *mut $T) {
                for k in thread::grid_stride(n) {
                    unsafe { *out.add(k) = $evaluate(which, *x.add(k), *y.add(k), *z.add(k)) };
                }
            }
        }
    )+};
}

kernels! {
    method_cf32: method Complex32;
    method_cf64: method Complex64;
    method_cf16: method ComplexF16;
    method_cbf16: method ComplexBf16;
    special_cf32: special_function Complex32;
    special_cf64: special_function Complex64;
    real_special_f32: real_special_function f32;
    real_special_f64: real_special_function f64;
    bessel_cf32: bessel_function Complex32;
    bessel_cf64: bessel_function Complex64;
    real_f32: real_function f32;
    real_f64: real_function f64;
    ghost_f32: ghost_function f32;
    ghost_f64: ghost_function f64;
    ghost_cf32: ghost_function Complex32;
    ghost_cf64: ghost_function Complex64;
}

kernel! {
    pub unsafe fn fused_multiply_adds(z: *mut Complex32) {
        unsafe { *z = (*z.add(1)).mul_add(*z.add(2), (*z.add(3)).mul_conj_add(*z.add(4), *z)) };
    }
}
