//! The grammar of operations. One macro parses it, both for the table and for users' operations.

/// Declares an operation of your own, as a function of single elements. It becomes GPU kernels that run at memory
/// speed, and a CPU loop that gives the same bits.
///
/// ```
/// use argand_kernels::{Complex32, operation, total::Sum};
///
/// operation! {
///     /// Coefficients stand in brackets, then the inputs, then the outputs.
///     pub fn Weigh[a: Complex32](x: Complex32, h: Complex32) -> (out: Complex32) {
///         a * x * h.conj()
///     }
///
///     /// `at k` names the element's row, a `u64`.
///     pub fn Alternate(x: Complex32) at k -> (out: Complex32) {
///         if k % 2 == 0 { x } else { -x }
///     }
///
///     /// After `+` stands a total, and the body gives its term last.
///     pub fn Residual[alpha: Complex32](r: Complex32, q: Complex32) -> (next: Complex32) + Sum<f32> {
///         let next = (-alpha).mul_add(q, r);
///         (next, next.norm_sqr())
///     }
/// }
/// ```
///
/// The kernels take the operation's name: `Weigh` and `Weigh_strided`. There may be up to eight
/// coefficients, eight inputs and eight outputs, of any [`Element`](crate::Element) type.
///
/// ```
/// use argand_kernels::total::{Peak, Sum};
/// use argand_kernels::{Complex32, FullPrecision, operation};
///
/// operation! {
///     /// A type parameter gives kernels for each type, such as `Chirp_cf64`.
///     pub fn Chirp<Z: FullPrecision>[rate: Z::Real](x: Z, t: Z::Real) -> (out: Z) where cost = High {
///         x * Z::cis(rate * t * t)
///     }
///
///     /// In a block, `at` can name the column too.
///     pub fn Diagonal(x: Complex32) at (row, column) -> (out: Complex32) {
///         if row == column { x } else { Complex32::ZERO }
///     }
///
///     /// Up to four totals stand in a tuple. Where there are several results, each needs a name.
///     pub fn Survey(x: Complex32) -> () + (Sum<Complex32>, Peak<f32>) [sum, index, power] {
///         (x, x.norm_sqr())
///     }
///
///     /// An element may be an array.
///     pub fn Trace(m: [Complex32; 4]) -> (out: Complex32) { m[0] + m[3] }
/// }
/// ```
///
/// A type parameter must itself be the type of an input or an output. Its bound is `Real`, `Part`, `FullPrecision`,
/// `ComplexFloat`, `FullFloating`, `Floating`, `Sample`, `Element`, `Numeric`, `RealNumeric` or `ComplexNumeric`.
///
/// `where cost` says roughly how many instructions the body takes, which determines the grid and block of its launches:
///
/// | cost | instructions for an f32 element | like |
/// | --- | --- | --- |
/// | `Low`, the default | up to 15 | a few products |
/// | `Medium` | up to 70 | a division |
/// | `High` | up to 100 | `sqrt`, `exp`, `cis` |
/// | `Higher` | up to 165 | `ln`, `sin`, `tanh` |
/// | `Highest` | more | `asin`, `powc`, or several functions |
///
/// # In formulas
///
/// An operation with no total and no position can also be used in formulas, through `Var::map`, `Var::zip` and
/// `Var::apply`. To be differentiated there, it needs its partial derivatives after `=>`:
///
/// ```
/// use argand_kernels::{Complex32, operation, real};
///
/// operation! {
///     /// Solves Kepler's equation. The partials follow the order of the coefficients and the inputs, and may use the outputs.
///     pub fn Anomaly[e: f64](mean: f64) -> (anomaly: f64) where cost = Highest {
///         let (mut x, mut step) = (core::f64::consts::PI, 1.0_f64);
///         while step.abs() > 1e-12 {
///             let (sin, cos) = real::sin_cos(x);
///             step = (x - e * sin - mean) / (1.0 - e * cos);
///             x -= step;
///         }
///         x
///     } => [real::sin(anomaly) / (1.0 - e * real::cos(anomaly)), 1.0 / (1.0 - e * real::cos(anomaly))]
///
///     /// z·|z|² is not holomorphic, so it has partials by the conjugates too.
///     pub fn Kerr(z: Complex32) -> (out: Complex32) { z * z.norm_sqr() } => [2.0 * z.norm_sqr()] + conjugated [z * z]
/// }
/// ```
///
/// If p is the partial by z and q the partial by conj(z), a change dz changes the output by p·dz + q·conj(dz), or by
/// the real part of that if the output is real. A `;` separates the lists of several outputs, and the partial by an
/// integer is `0`. The operands must be numbers, not arrays, and there may be up to 32 partials. They give first
/// derivatives only, so a formula that needs a second derivative is refused.
#[macro_export]
macro_rules! operation {
    ($($rows:tt)*) => {
        $crate::__parse! { __declare false; $($rows)* }

        #[cfg(target_arch = "nvptx64")]
        const _: () = {
            $crate::__parse! { __instances (__entry_points ""); $($rows)* }
            $crate::__parse! { __instances (__custom_bodies ()); $($rows)* }
        };
    };
}

/// Hands each row to the macro `$next`, with `$first` and then these token trees:
///
/// ```text
/// Name name [T: Bound, ..] {[c: C, ..] [x: X, ..] [y: Y, ..] [Total, result..]} {the rest}
/// ```
///
/// Two features of the grammar are meant only for the table. An input marked `where c` is read only if coefficient `c`
/// is not zero, and `as` gives the kernels' name.
#[doc(hidden)]
#[macro_export]
macro_rules! __parse {
    ($next:ident $first:tt; $(
        $(#[$attribute:meta])*
        $visibility:vis fn $Name:ident $(<$($T:ident: $Bound:ident),+>)?
            $([$($c:ident: $C:ty),* $(,)?])?
            ($($x:ident: $X:ty $(where $factor:ident)?),* $(,)?) $(at $position:tt)?
            -> ($($y:ident: $Y:ty),* $(,)?) $(+ $total:ty $([$($result:ident),+])?)?
            $(as $name:ident)? $(where cost = $cost:ident)?
        $body:block $(=> $derivative:tt $(+ conjugated $by_conjugates:tt)?)?
    )+) => {$(
        $crate::__check! { $Name
            [$($($c)*)?] [$($x)*] [$($y)*] [$($total)?] [$($($Bound)+)?] [$($position)?] [$($cost)?]
        }
        $crate::__parse! { @defaults $next $first $Name [$($($T: $Bound),+)?]
            {[$($($c: $C),*)?] [$($x: $X),*] [$($y: $Y),*]}
            {$(#[$attribute])* $visibility, [$(($($factor)?))*] ($($position)?) $body [$($derivative $($by_conjugates)?)?]}
            [$($name)? $Name] [$($cost)? Low] [$([$total, $($($result)+)?])?]
        }
    )+};
    (@defaults $next:ident $first:tt $Name:ident $generics:tt $operands:tt $rest:tt $names:tt $costs:tt [[$total:ty,]]) => {
        $crate::__parse! { @defaults $next $first $Name $generics $operands $rest $names $costs [[$total, result]] }
    };
    (
        @defaults $next:ident $first:tt $Name:ident $generics:tt {$($operands:tt)+} {$($rest:tt)+}
        [$name:ident $($_name:ident)?] [$cost:ident $($_cost:ident)?] [$([$($total:tt)+])?]
    ) => {
        $crate::$next! { $first $Name $name $generics {$($operands)+ [$($($total)+)?]} {$($rest)+ $cost} }
    };
    ($next:ident $first:tt; $($_rows:tt)*) => {
        ::core::compile_error! {
            "an operation is written like this, where only `fn`, the name, the inputs, the outputs and the body must be there:\n\
             pub fn Name<T: Bound>[coefficient: Type](input: Type) at (row, column) -> (output: Type) + Total [result] where cost = High { body } => [partial]"
        }
    };
}

/// Gives a readable compile error for a row that parses but is invalid.
#[doc(hidden)]
#[macro_export]
macro_rules! __check {
    ($Name:ident $coefficients:tt $inputs:tt $outputs:tt $total:tt [$($Bound:ident)*] [$($position:tt)?] [$($cost:ident)?]) => {
        $crate::__check! { @count $Name "coefficients" $coefficients }
        $crate::__check! { @count $Name "inputs" $inputs }
        $crate::__check! { @count $Name "outputs" $outputs }
        $crate::__check! { @work $Name $inputs $outputs $total }
        $($crate::__types_of! { $Bound {@known $Name} })*
        $($crate::__check! { @position $Name $position })?
        $($crate::__check! { @cost $Name $cost })?
    };
    (@count $Name:ident $role:literal [$_1:tt $_2:tt $_3:tt $_4:tt $_5:tt $_6:tt $_7:tt $_8:tt $($_more:tt)+]) => {
        $crate::__check! { @refuse $Name "has more than eight ", $role, "; join some in an array" }
    };
    (@work $Name:ident $_inputs:tt [] []) => {
        $crate::__check! { @refuse $Name "gives nothing: it needs an output or a total" }
    };
    (@work $Name:ident [] [] $_total:tt) => {
        $crate::__check! { @refuse $Name "has no input or output, so nothing says how many terms its total has" }
    };
    (@position $Name:ident $_row:ident) => {};
    (@position $Name:ident ($_row:pat, $_column:pat)) => {};
    (@position $Name:ident $_other:tt) => {
        $crate::__check! { @refuse $Name "must name its position as `at row` or `at (row, column)`" }
    };
    (@cost $Name:ident $(Low)? $(Medium)? $(High)? $(Higher)? $(Highest)?) => {};
    (@cost $Name:ident $_other:tt) => {
        $crate::__check! { @refuse $Name "has a cost other than Low, Medium, High, Higher and Highest" }
    };
    (@refuse $Name:ident $($words:expr),+) => {
        ::core::compile_error! { ::core::concat!("the operation `", ::core::stringify!($Name), "` ", $($words),+) }
    };
    (@ $($_fine:tt)+) => {};
}
