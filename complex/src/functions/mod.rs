//! The lists of methods, each with its documented error bound and the algorithm that implements it.

#![allow(clippy::needless_arbitrary_self_type, reason = "the macro takes `self` as any argument")]

mod angles_and_powers;
mod arithmetic;
mod elementary;

use crate::PartOf;
use crate::arithmetic::*;
use crate::complex_float::{complex_float, lift, round};
use crate::elementary::*;
use crate::part::{lift_real, on_the_way_to, round_real};
use crate::precise::{Format, Fp};
use angles_and_powers::with_angles_and_powers;
use arithmetic::with_arithmetic;

macro_rules! measure {
    (EachPart) => {
        "each part"
    };
    (Modulus) => {
        "the modulus"
    };
}

/// Turns the elementary rows into methods. A trait must be declared in one piece, so this also pulls in the other
/// lists.
macro_rules! all_methods {
    ($(
        #[doc = $summary:literal] $(#[doc = $details:literal])*
        $Operation:ident $name:ident($z:ident) $algorithm:block $cost:ident
        (within $ulp:literal of $measure:ident $(up to $radius:literal)?) => $derivative:expr;
    )+) => {
        with_angles_and_powers! { with_arithmetic complex_float; $(
            #[doc = concat!($summary, " Within ", $ulp, " ULP of ", measure!($measure), $(" while |z| ≤ ", $radius,)? ".")]
            $(#[doc = $details])*
            fn $name(self: Self) -> Self {
                let $z = lift(self);
                round($algorithm)
            }
        )+}
    };
}

crate::__elementary!([all_methods]);
