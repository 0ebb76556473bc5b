//! The error bounds. The tests enforce them, and docs/accuracy.md is written from them.

use argand::ElementKind;

/// What an error is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Each part, in ULP of its own true value.
    EachPart,
    /// The distance from the true value, in ULP of its modulus.
    Modulus,
    /// Like `Modulus`, but in ULP of 1 where the modulus is below 1.
    ModulusOrOne,
}

#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub ulp: f64,
    pub measure: Measure,
}

macro_rules! elementary_bounds {
    ($(
        $(#[$doc:meta])* $Name:ident $name:ident $z:tt $algorithm:block $cost:ident
        (within $ulp:literal of $measure:ident $(up to $radius:literal)?) => $derivative:expr;
    )+) => {
        &[$((stringify!($name), $ulp, Measure::$measure, [$($radius,)? f64::INFINITY][0])),+]
    };
}

/// What each elementary function's row promises: its bound in ULP, how that is measured, and the largest |z| for it.
const ELEMENTARY: &[(&str, u8, Measure, f64)] = argand::__elementary!([elementary_bounds]);

const OTHERS: &[(f64, Measure, &[&str])] = &[
    (1.0, Measure::EachPart, &["div", "inv", "mul_accurate", "cis"]),
    (2.0, Measure::EachPart, &["abs", "arg", "from_polar"]),
    (3.0, Measure::EachPart, &["signum"]),
    (2.0, Measure::Modulus, &["cis_turns"]),
    (4.0, Measure::Modulus, &["powi", "powf", "powc", "expf", "log"]),
    (2.0, Measure::Modulus, &["fast_mul"]),
    (3.0, Measure::Modulus, &["fast_abs"]),
    (6.0, Measure::Modulus, &["fast_sqrt"]),
    (8.0, Measure::Modulus, &["fast_div"]),
    (6.0, Measure::ModulusOrOne, &["fast_arg", "fast_ln"]),
    (64.0, Measure::Modulus, &["fast_exp", "fast_cis"]),
    (128.0, Measure::Modulus, &["fast_powc"]),
];

/// The bound on each part that these functions keep near the axes.
pub const EACH_PART_NEAR_AXES: (f64, &[&str]) =
    (4.0, &["exp_m1", "exp2", "cbrt", "powi", "powf", "powc"]);

pub fn all() -> impl Iterator<Item = (&'static str, Bound)> {
    let elementary = ELEMENTARY
        .iter()
        .map(|&(name, ulp, measure, _)| (name, Bound { ulp: ulp.into(), measure }));
    elementary.chain(OTHERS.iter().flat_map(|&(ulp, measure, names)| {
        names.iter().map(move |&name| (name, Bound { ulp, measure }))
    }))
}

/// The largest |z| at which a function's bound holds.
pub fn radius(function: &str) -> f64 {
    ELEMENTARY.iter().find(|row| row.0 == function).map_or(f64::INFINITY, |row| row.3)
}

pub fn of(function: &str) -> Bound {
    all().find(|&(name, _)| name == function).expect(function).1
}

/// A true value as two `f64`, so that it can judge an `f64`. Beyond the range, `hi` is infinite.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub hi: f64,
    /// The true value minus `hi`. It is in ULP of `hi`, so that it cannot underflow.
    pub ulps: f64,
}

impl From<f64> for Truth {
    fn from(hi: f64) -> Self {
        Self { hi, ulps: 0.0 }
    }
}

/// log₂ of the spacing of `part`'s numbers at `value`.
pub fn ulp_exponent(part: ElementKind, value: f64) -> i32 {
    let (precision, least) = if part == ElementKind::F64 { (53, -1074) } else { (24, -149) };
    let exponent = (value.to_bits() >> 52 & 0x7ff) as i32 - 1023;
    (exponent.min(1023) + 1 - precision).max(least)
}

impl Measure {
    /// The error in ULP. An infinity counts as the first value beyond the largest, and so does any
    /// true value from there on. A NaN, or a wrong sign where each part counts, is infinitely wrong.
    pub fn error(self, part: ElementKind, found: [f64; 2], right: [Truth; 2]) -> f64 {
        let modulus = right[0].hi.hypot(right[1].hi);
        let errors = [0, 1].map(|k| {
            let Truth { hi, ulps } = right[k];
            let unit = ulp_exponent(
                part,
                match self {
                    Self::EachPart if part == ElementKind::F32 => hi.abs().min(f32::MAX.into()),
                    Self::EachPart => hi,
                    Self::Modulus => modulus,
                    Self::ModulusOrOne => modulus.max(1.0),
                },
            );
            let beyond = times_pow2(1.0, if part == ElementKind::F64 { 1024 } else { 128 } - unit);
            let in_units = |x: f64| times_pow2(x, -unit).clamp(-beyond, beyond);
            let error = in_units(found[k])
                - in_units(hi)
                - times_pow2(ulps, ulp_exponent(ElementKind::F64, hi) - unit);
            let wrong_sign =
                self == Self::EachPart && found[k].is_sign_negative() != hi.is_sign_negative();
            if error.is_nan() || wrong_sign { f64::INFINITY } else { error.abs() }
        });
        if self == Self::EachPart { errors[0].max(errors[1]) } else { errors[0].hypot(errors[1]) }
    }
}

pub fn times_pow2(x: f64, n: i32) -> f64 {
    let power = |n: i32| match n {
        -1022..=1023 => f64::from_bits(((n + 1023) as u64) << 52),
        _ => 2.0_f64.powi(n),
    };
    x * power(n / 2) * power(n - n / 2)
}
