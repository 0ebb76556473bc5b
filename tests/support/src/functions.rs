//! Each function of the bounds table by name, and inputs from where its bound holds.

use crate::bounds::radius;
use crate::inputs::Kind;
use argand::{Complex64, ComplexFloat, ElementKind, FullPrecision, Part, c64, fast};
use fastrand::Rng;

/// Two complex arguments. A real one is a real part, and `from_polar` takes z's two parts.
pub type Arguments = [Complex64; 2];

/// Takes and gives `Complex64`, which holds every value of the type that it computes in.
pub type Function = fn(Arguments) -> Complex64;

pub fn by_name<Z: FullPrecision>(name: &str) -> Function {
    fn real<Z: ComplexFloat>(re: Z::Real) -> Z {
        Z::new(re, Default::default())
    }
    macro_rules! functions {
        (
            {$z:ident, $w:ident, $exact:ident: $($name:literal => $value:expr,)+}
            $($(#[$doc:meta])* $Name:ident $method:ident $argument:tt $algorithm:block $cost:ident $bound:tt => $derivative:expr;)+
        ) => {
            match name {
                $(stringify!($method) => |[z, _]| z.cast::<Z>().$method().cast(),)+
                $(#[allow(unused_variables)]
                $name => |$exact| {
                    let [$z, $w] = $exact.map(Complex64::cast::<Z>);
                    Z::cast($value)
                },)+
                _ => panic!("no function is called {name}"),
            }
        };
    }
    argand::__elementary! { [functions] { z, w, exact:
        "inv" => z.inv(),
        "signum" => z.signum(),
        "div" => z / w,
        "mul_accurate" => z.mul_accurate(w),
        "abs" => real(z.abs()),
        "arg" => real(z.arg()),
        "cis" => Z::cis(z.re()),
        "cis_turns" => Z::cis_turns(turns(exact[1])),
        "from_polar" => Z::from_polar(z.re(), z.im()),
        "log" => z.log(w.re()),
        "expf" => z.expf(w.re()),
        "powi" => z.powi(exact[1].re as i32),
        "powf" => z.powf(w.re()),
        "powc" => z.powc(w),
        "fast_mul" => fast::mul(z, w),
        "fast_div" => fast::div(z, w),
        "fast_abs" => real(fast::abs(z)),
        "fast_arg" => real(fast::arg(z)),
        "fast_sqrt" => fast::sqrt(z),
        "fast_exp" => fast::exp(z),
        "fast_cis" => fast::cis(z.re()),
        "fast_ln" => fast::ln(z),
        "fast_powc" => fast::powc(z, w),
    }}
}

/// The `u64` argument of `cis_turns`, whose high and low halves are the parts of `w`.
pub fn turns(w: Complex64) -> u64 {
    (w.re as u64) << 32 | w.im as u64
}

pub fn rounded(part: ElementKind, z: Complex64) -> Complex64 {
    if part == ElementKind::F64 { z } else { c64(z.re.cast::<f32>(), z.im.cast::<f32>()) }
}

/// |ln z|, roughly.
fn logarithm_size(z: Complex64) -> f64 {
    let (large, small) = (z.re.abs().max(z.im.abs()), z.re.abs().min(z.im.abs()));
    (large.ln() + 0.5 * (small / large).powi(2).ln_1p()).hypot(z.im.atan2(z.re))
}

/// Whether the function's bound holds here.
pub fn is_bounded(name: &str, [z, w]: Arguments) -> bool {
    let size = |z: Complex64| z.re.hypot(z.im);
    let in_range = |z: Complex64| (-30.0..=30.0).contains(&z.re.abs().max(z.im.abs()).log2());
    let (is_zero, exponent) = (z == Complex64::ZERO, size(w) * logarithm_size(z));
    z.is_finite()
        && w.is_finite()
        && match name {
            "div" => w != Complex64::ZERO,
            "inv" | "signum" | "rsqrt" | "ln" | "log2" | "log10" => !is_zero,
            "log" => !is_zero && w.re > 0.0 && w.re != 1.0,
            "expf" => w.re != 0.0 && size(z) * logarithm_size(w) <= 128.0,
            "powi" | "powf" | "powc" => !is_zero && exponent <= 128.0,
            "fast_mul" | "fast_div" => in_range(z) && in_range(w),
            "fast_abs" | "fast_arg" | "fast_sqrt" => in_range(z) || is_zero,
            "fast_ln" => in_range(z),
            "fast_exp" | "fast_cis" => z.re.abs() <= 16.0 && z.im.abs() <= 16.0,
            "fast_powc" => in_range(z) && size(w) <= 6.0 && exponent <= 16.0,
            _ => z.re.hypot(z.im) <= radius(name),
        }
}

/// Arguments of any finite kind, which `part` holds exactly.
pub fn draw(name: &str, part: ElementKind, rng: &mut Rng) -> Arguments {
    loop {
        let kind = Kind::FINITE[rng.usize(..Kind::FINITE.len())];
        let [mut z, mut w, direction] =
            [kind, kind, Kind::Uniform].map(|kind| rounded(part, kind.draw(part, rng).into()));
        // Exponents up to the edge of the bound, and whole ones.
        let power = direction * if name == "fast_powc" { 1.5 } else { 32.0 / logarithm_size(z) };
        let small = c64(rng.i8(-9..=9), 0);
        w = match (name, rng.u8(..4)) {
            ("powi" | "powf" | "powc", 0) => small,
            ("powi", _) => c64(power.re as i32, 0),
            ("powf", _) => rounded(part, c64(power.re, 0.0)),
            ("powc" | "fast_powc", _) => rounded(part, power),
            ("expf", _) => c64(w.re, 0.0),
            ("div", 0) => rounded(part, z * direction.re),
            ("mul_accurate", 0) => rounded(part, z.conj() * direction.re),
            ("cis_turns", _) => c64(rng.u32(..) >> rng.u32(..32) << rng.u32(..32), rng.u32(..)),
            ("div" | "mul_accurate" | "log" | "fast_mul" | "fast_div", _) => w,
            _ => Complex64::ZERO,
        };
        let reach = match name {
            "fast_exp" | "fast_cis" => 4.0,
            "expf" => 24.0 / logarithm_size(w),
            _ => radius(name) / 5.5,
        };
        if reach.is_finite() && rng.bool() {
            z = rounded(part, direction * reach);
        }
        if is_bounded(name, [z, w]) {
            return [z, w];
        }
    }
}
