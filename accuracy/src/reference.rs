//! True values, from MPC and MPFR, which round each part correctly.

use argand_complex::ElementKind;
use argand_testing::bounds::{Truth, ulp_exponent};
use argand_testing::functions::{Arguments, turns};
use rug::float::Constant;
use rug::ops::Pow;
use rug::{Complex, Float};

/// Beyond this, eˣ times any float is out of range. MPC would only take longer to say so.
const HUGE_EXPONENT: f64 = 2000.0;

/// Enough for |1 + z|² − 1 to be exact wherever it cancels.
const EXACT: u32 = 2400;

pub fn truth(name: &str, part: ElementKind, arguments: Arguments) -> [Truth; 2] {
    truth_of(part, value(name.trim_start_matches("fast_"), bits_to_judge(part), arguments))
}

pub fn real_truth(name: &str, part: ElementKind, arguments: [f64; 3]) -> Truth {
    let [x, y, z] = arguments.map(|x| Float::with_val(bits_to_judge(part), x));
    let value = match name {
        "sqrt" => x.sqrt(),
        "mul_add" => x.mul_add(&y, &z),
        "floor" => x.floor(),
        "ceil" => x.ceil(),
        "round" => x.round(),
        "round_ties_even" => x.round_even(),
        "trunc" => x.trunc(),
        "rem" => x % y,
        "rem_euclid" => match x % &y {
            rest if rest < 0 => rest + y.abs(),
            rest => rest,
        },
        "cbrt" => x.cbrt(),
        "hypot" => x.hypot(&y),
        "exp" => x.exp(),
        "exp2" => x.exp2(),
        "exp_m1" => x.exp_m1(),
        "ln" => x.ln(),
        "ln_1p" => x.ln_1p(),
        "log2" => x.log2(),
        "log10" => x.log10(),
        "powi" | "powf" => x.pow(y),
        "sin" => x.sin(),
        "cos" => x.cos(),
        "tan" => x.tan(),
        "asin" => x.asin(),
        "acos" => x.acos(),
        "atan" => x.atan(),
        "atan2" => x.atan2(&y),
        "sinh" => x.sinh(),
        "cosh" => x.cosh(),
        "tanh" => x.tanh(),
        "asinh" => x.asinh(),
        "acosh" => x.acosh(),
        "atanh" => x.atanh(),
        _ => panic!("no reference for real::{name}"),
    };
    in_two_words(value)
}

fn in_two_words(value: Float) -> Truth {
    match value.to_f64() {
        hi if hi.is_finite() => {
            Truth { hi, ulps: ((value - hi) >> ulp_exponent(ElementKind::F64, hi)).to_f64() }
        }
        hi => hi.into(),
    }
}

fn bits_to_judge(part: ElementKind) -> u32 {
    if part == ElementKind::F64 { 64 } else { 40 }
}

pub fn truth_of(part: ElementKind, mut value: Complex) -> [Truth; 2] {
    value.set_prec(bits_to_judge(part));
    let (re, im) = value.into_real_imag();
    [re, im].map(in_two_words)
}

fn value(name: &str, bits: u32, [mut exact, second]: Arguments) -> Complex {
    match name {
        "exp" | "exp_m1" | "sinh" | "cosh" | "tanh" => {
            exact.re = exact.re.clamp(-HUGE_EXPONENT, HUGE_EXPONENT)
        }
        "sin" | "cos" | "tan" => exact.im = exact.im.clamp(-HUGE_EXPONENT, HUGE_EXPONENT),
        _ => {}
    }
    // A value that is made in several steps needs spare bits.
    let spare = bits + 24;
    let [z, w] = [exact, second].map(|z| Complex::with_val(bits, (z.re, z.im)));
    let real = |x: f64| Float::with_val(spare, x);
    let ln = || Complex::with_val(spare, z.ln_ref());
    let cis = |angle: Float| {
        let (sin, cos) = angle.sin_cos(Float::new(spare));
        Complex::with_val(spare, (cos, sin))
    };
    let times =
        |z: Complex, r: Float| Complex::with_val(spare, (r.clone() * z.real(), r * z.imag()));
    let inv = |z: Complex| times(z.clone().conj(), Float::with_val(spare, z.norm_ref()).recip());
    match name {
        "mul" | "mul_accurate" => with_plain_zeros(z * w, exact * second),
        "div" => with_plain_zeros(z / w, exact * second.conj()),
        "inv" => inv(z),
        "signum" => times(z.clone(), Float::with_val(spare, z.abs_ref()).recip()),
        "abs" => z.abs(),
        "arg" => z.arg(),
        "sqrt" => z.sqrt(),
        "rsqrt" => inv(Complex::with_val(spare, z.sqrt_ref())),
        "cbrt" => (ln() / 3_u32).exp(),
        "exp" => z.exp(),
        "exp2" => times(z, Float::with_val(spare, Constant::Log2)).exp(),
        "exp10" => times(z, real(10.0).ln()).exp(),
        "exp_m1" => {
            let (cos, sin) = cis(real(exact.im)).into_real_imag();
            let sag = (real(exact.im) / 2_u32).sin().square() * 2_u32;
            Complex::with_val(
                spare,
                (real(exact.re).exp_m1() * cos - sag, real(exact.re).exp() * sin),
            )
        }
        "cis" => cis(real(exact.re)),
        "cis_turns" => cis((Float::with_val(spare, Constant::Pi) * turns(second)) >> 63),
        "from_polar" => times(cis(real(exact.im)), real(exact.re)),
        "ln" => z.ln(),
        "ln_1p" => {
            // By MPFR, because MPC's logarithm drops the low bits of a long 1 + x.
            let [x, y] = [exact.re, exact.im].map(|part| Float::with_val(EXACT, part));
            let excess = (x.clone() + 2_u32) * &x + y.clone().square();
            let re = Float::with_val(spare, excess.ln_1p_ref()) / 2_u32;
            Complex::with_val(spare, (re, Float::with_val(spare, y.atan2_ref(&(x + 1_u32)))))
        }
        "log2" | "log10" | "log" => {
            let base = [("log2", 2.0), ("log10", 10.0)]
                .into_iter()
                .find(|base| base.0 == name)
                .map_or(second.re, |base| base.1);
            times(ln(), real(base).ln().recip())
        }
        "powi" if second.re.abs() < 10.0 => z.pow(second.re as i32),
        "powi" | "powf" | "powc" => (ln() * w).exp(),
        "expf" => (Complex::with_val(spare, w.ln_ref()) * z).exp(),
        "sin" => z.sin(),
        "cos" => z.cos(),
        "tan" => z.tan(),
        "sinh" => z.sinh(),
        "cosh" => z.cosh(),
        "tanh" => z.tanh(),
        "asin" => z.asin(),
        "acos" => z.acos(),
        "atan" => z.atan(),
        "asinh" => z.asinh(),
        "acosh" => z.acosh(),
        "atanh" => z.atanh(),
        _ => panic!("no reference for {name}"),
    }
}

/// An exact zero of a product or quotient takes its sign from IEEE arithmetic on the plain formula.
fn with_plain_zeros(mut value: Complex, plain: argand_complex::Complex64) -> Complex {
    let (re, im) = value.as_mut_real_imag();
    for (part, plain) in
        [(re, plain.re), (im, plain.im)].into_iter().filter(|(part, _)| part.is_zero())
    {
        *part = Float::with_val(part.prec(), if plain == 0.0 { plain } else { 0.0 });
    }
    value
}
