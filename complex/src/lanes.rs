//! The long functions without their slow paths, so that a CPU's loops over them can be vectorised.
//!
//! Each gives either the full function's bits or a NaN. The caller computes every NaN again with the full function.

use crate::Real;
use crate::arithmetic::{abs, div, plain};
use crate::elementary::*;
pub use crate::named::Named;
use crate::named::is;
use crate::precise::{Fp, Hurried};

macro_rules! functions {
    ($($(#[$doc:meta])* $Operation:ident $name:ident($z:ident) $algorithm:block $cost:ident $bound:tt => $derivative:expr;)+) => {
        functions! { @all
            $($name[x, y] { let $z = (x, y); $algorithm })+
            abs[x, y] { let size = abs::abs((x, y)); (size, size) }
            arg[x, y] { let angle = ln::arg((x, y)); (angle, angle) }
            inv[x, y] { div::inv((x, y), div::Digits::Full) }
            div[x, y, u, v] { div::div((x, y), (u, v), div::Digits::Full) }
            powc[x, y, u, v] { pow::powc((x, y), (u, v)) }
            cis[theta] { polar::cis(theta) }
            from_polar[r, theta] { polar::from_polar(r, theta) }
        }
    };
    (@all $($name:ident[$($x:ident),+] $algorithm:block)+) => {
        /// Whether [`evaluate`] has this function.
        pub const fn has<F: Named>() -> bool {
            $(is::<F>(stringify!($name), true) ||)+ crate::real::has_lanes::<F>() || crate::special::has_lanes::<F>()
        }

        /// Takes the parts of the function's arguments, in order, and returns the parts of its result. A real result is
        /// the first of the two.
        #[inline(always)]
        pub fn evaluate<F: Named, T: Real>([a, b, c, d]: [T; 4]) -> [T; 2] {
            let arguments = [Fp(Hurried(a)), Fp(Hurried(b)), Fp(Hurried(c)), Fp(Hurried(d))];
            let (Fp(re), Fp(im)) = $(if const { is::<F>(stringify!($name), true) } {
                let [$($x,)+ ..] = arguments;
                $algorithm
            } else)+ if const { crate::special::has_lanes::<F>() } {
                crate::special::on_lanes::<F, _>((arguments[0], arguments[1]))
            } else {
                let value = crate::real::on_lanes::<F, _>(arguments);
                (value, value)
            };
            [re.0, im.0]
        }
    };
}

crate::__elementary!([functions]);
