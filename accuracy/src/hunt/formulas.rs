//! Each function by name, as a step of a formula. Its arguments are those of `functions::by_name`.

use argand::{Complex64, FullPrecision, Var};

pub fn by_name<Z: FullPrecision>(name: &str, exact: [Var<Complex64>; 2]) -> Var<Complex64> {
    let [z, w] = exact.map(Var::cast::<Z>);
    macro_rules! functions {
        (
            {$($name:literal => $value:expr,)+}
            $($(#[$doc:meta])* $Name:ident $method:ident $argument:tt $algorithm:block $cost:ident $bound:tt => $derivative:expr;)+
        ) => {
            match name {
                $(stringify!($method) => z.$method().cast(),)+
                $($name => $value.cast(),)+
                _ => panic!("no formula is called {name}"),
            }
        };
    }
    argand::__elementary! { [functions] {
        "inv" => z.inv(),
        "signum" => z.signum(),
        "div" => z / w,
        "mul_accurate" => z.mul_accurate(w),
        "abs" => z.abs(),
        "arg" => z.arg(),
        "cis" => z.re().cis(),
        "from_polar" => Var::<argand::ComplexOf<Z::Real>>::from_polar::<Z::Real>(z.re(), z.im()),
        "log" => z.log(w.re()),
        "expf" => z.expf(w.re()),
        "powi" => z.powi(exact[1].re().cast::<i32>()),
        "powf" => z.powf(w.re().cast()),
        "powc" => z.powc(w),
    }}
}
