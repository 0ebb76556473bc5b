//! The long functions without their careful paths, for loops that a CPU runs on vector lanes.
//!
//! Each gives the function's bits or a NaN, and the caller does again whatever gave a NaN.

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

        /// From the parts of its arguments to those of its result, of which a real one has the first.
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
