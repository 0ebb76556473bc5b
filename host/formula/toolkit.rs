//! The operations that derivative rules are built from. Only a program that differentiates compiles their CPU loops.

use crate::description::{Description, TotalDescription};
use crate::formula::cores::{FilterKind, FixedPoint, ScanKind};
use crate::total::Sum;
use crate::{Complex32, Complex64, ElementKind, Elements, Operation};
use argand_kernels::formula::scans::Recurrence;
use argand_kernels::{Signature, Visitor, visit_bodies};
use rustc_hash::FxHashMap;

/// Hands a macro the names of the rows that derivatives call.
macro_rules! rows_of_rules {
    ($next:ident) => { $next! {
        unary: is_nan signum inv mul_i mul_neg_i l1_norm centered sqrt rsqrt cbrt exp exp2 exp10 ln cis sin cos tan sinh cosh tanh
            round_ties_even fast_sqrt fast_exp fast_cis faddeeva dawson gamma digamma bessel_j0 bessel_j1 bessel_y0 bessel_y1
            bessel_i0 bessel_i1 bessel_k0 bessel_k1 hankel1_0 hankel1_1 hankel2_0 hankel2_1 airy_ai airy_ai_prime airy_bi
            airy_bi_prime;
        binary: equal less and or whole_add whole_sub whole_mul hypot rem rem_euclid complex_rem expf powc powu;
        others: convert conj neg add add_real sub sub_real real_sub mul mul_real mul_conj div div_real real_div mul_add powf powi mix
            bessel_j bessel_y bessel_i bessel_k hankel1 hankel2 bessel_j_scaled bessel_y_scaled bessel_i_scaled bessel_k_scaled
            hankel1_scaled hankel2_scaled spherical_j spherical_y spherical_i spherical_k spherical_hankel1 spherical_hankel2
    }};
}
pub(super) use rows_of_rules;

macro_rules! names {
    ($($_kind:ident: $($name:ident)+);+) => { &[$($(stringify!($name)),+),+] };
}

const ROWS: &[&str] = rows_of_rules!(names);

pub(super) struct Toolkit {
    /// The instances of each row, by its name.
    pub rows: FxHashMap<&'static str, Vec<&'static Description>>,
    /// This list and those below have an entry for each full-precision type that the step takes.
    pub sums: Vec<&'static TotalDescription>,
    pub recurrences: Vec<&'static ScanKind>,
    pub filters: Vec<&'static FilterKind>,
    pub scatters: Vec<&'static FixedPoint>,
}

/// This and everything that it calls are `#[inline]`, so that they are compiled only in a crate that uses them.
#[inline]
pub(super) fn toolkit() -> Toolkit {
    let mut toolkit = Toolkit {
        rows: FxHashMap::default(),
        sums: Vec::new(),
        recurrences: Vec::new(),
        filters: Vec::new(),
        scatters: Vec::new(),
    };
    macro_rules! at_precision {
        ($($R:ty, $Z:ty;)+) => {$(
            toolkit.sums.extend([TotalDescription::of::<Sum<$R>>(), TotalDescription::of::<Sum<$Z>>()]);
            toolkit.recurrences.extend([ScanKind::of::<Recurrence<$R, $R>>(), ScanKind::of::<Recurrence<$Z, $Z>>()]);
            toolkit.filters.extend([
                FilterKind::of::<$R, $R, false>(),
                FilterKind::of::<$R, $Z, true>(),
                FilterKind::of::<$Z, $Z, false>(),
            ]);
            toolkit.scatters.push(FixedPoint::of::<$R>());
        )+};
    }
    at_precision!(f32, Complex32; f64, Complex64;);
    visit_bodies(&mut toolkit);
    toolkit
}

impl Visitor for Toolkit {
    #[inline]
    fn visit<Op: Operation<I, O>, I: Elements, O: Elements>(&mut self) {
        if const { is_needed(&Op::SIGNATURE) } {
            self.rows
                .entry(Op::SIGNATURE.name)
                .or_default()
                .push(Description::of_step::<Op, I, O>());
        }
    }
}

const fn is_needed(signature: &Signature) -> bool {
    const fn is_half(kind: ElementKind) -> bool {
        kind.is_floating() && kind.part().size() == 2
    }

    let has_its_types = match *signature.types {
        [only] => !is_half(only),
        [from, to] if from.is_floating() => {
            to.is_floating() && from.is_complex() == to.is_complex()
        }
        [ElementKind::I32 | ElementKind::U32, ElementKind::F32 | ElementKind::F64] => true,
        _ => false,
    };
    has_its_types && is_among(signature.name.as_bytes(), ROWS)
}

const fn is_among(name: &[u8], names: &[&str]) -> bool {
    let (mut k, mut same) = (0, 0);
    while k < names.len() {
        let other = names[k].as_bytes();
        if other.len() == name.len() && same == name.len() {
            return true;
        }
        (k, same) = if other.len() == name.len() && other[same] == name[same] {
            (k, same + 1)
        } else {
            (k + 1, 0)
        };
    }
    false
}
