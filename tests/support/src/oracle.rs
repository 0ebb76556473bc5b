//! What each operation should give, computed independently of its row in the table.
//!
//! Arithmetic is num-complex's, or the formula that the manual gives in plain floats. Totals are
//! exact. A function with an error bound is its method, which `accuracy/` holds to MPC.

use crate::bounds;
use crate::exact::ExactSum;
use crate::functions::by_name;
use crate::numbers::{float_part, read_part, write_part};
use argand::{Complex32, Complex64, ElementKind, FullPrecision, c64};
use argand_kernels::Signature;
use num_complex::Complex;
use num_traits::Float;

/// An element of any kind.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    Float(Complex<f64>),
    /// The bytes of an integer or a pair of them, from the lowest.
    Bits(u64),
}

impl Value {
    pub fn read(kind: ElementKind, bytes: &[u8]) -> Self {
        let Some(part) = float_part(kind) else {
            return Self::Bits(bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)));
        };
        let mut parts = bytes.chunks(part.size()).map(|bytes| read_part(part, bytes));
        Self::Float(Complex::new(parts.next().unwrap(), parts.next().unwrap_or(0.0)))
    }

    /// A real kind takes the real part.
    pub fn write(self, kind: ElementKind, bytes: &mut [u8]) {
        match self {
            Self::Bits(bits) => bytes.copy_from_slice(&bits.to_le_bytes()[..kind.size()]),
            Self::Float(z) => {
                let part = float_part(kind).unwrap();
                let parts = bytes.chunks_mut(part.size()).zip([z.re, z.im]);
                parts.for_each(|(bytes, value)| write_part(part, value, bytes));
            }
        }
    }

    pub fn of<F: Float>(z: impl Into<Complex<F>>) -> Self {
        let z = z.into();
        Self::Float(Complex::new(z.re.to_f64().unwrap(), z.im.to_f64().unwrap()))
    }

    pub fn complex<F: Float>(self) -> Complex<F> {
        let Self::Float(z) = self else { panic!("{self:?} is not a float") };
        Complex::new(F::from(z.re).unwrap(), F::from(z.im).unwrap())
    }

    pub fn bits(self) -> u64 {
        let Self::Bits(bits) = self else { panic!("{self:?} is not an integer") };
        bits
    }
}

/// From an element's coefficients and inputs and its row, to its outputs and then its terms.
pub type Body = dyn Fn(&[Value], u64) -> Vec<Value> + Sync;

pub struct Oracle {
    pub body: Box<Body>,
    pub total: Option<Total>,
}

#[derive(Clone, Copy)]
pub enum Total {
    Sum,
    /// The sum of the products of pairs of terms.
    Dot,
    Norm,
    AbsoluteSum,
    /// The number and the size of the first largest.
    Largest,
}

impl Total {
    /// The results, from each element's number and terms. The terms must be finite, and of moderate size.
    pub fn of(self, terms: &[(u64, Vec<Value>)]) -> Vec<Value> {
        let [mut re, mut im] = [ExactSum::default(), ExactSum::default()];
        let mut largest = (u64::MAX, 0.0);
        for (number, term) in terms {
            let z = term[0].complex::<f64>();
            match self {
                Self::Sum => {
                    [(&mut re, z.re), (&mut im, z.im)].into_iter().for_each(|(sum, x)| sum.add(x))
                }
                Self::Dot => {
                    let w = term[1].complex::<f64>();
                    [(z.re, w.re), (-z.im, w.im)]
                        .into_iter()
                        .for_each(|(a, b)| re.add_product(a, b));
                    [(z.re, w.im), (z.im, w.re)]
                        .into_iter()
                        .for_each(|(a, b)| im.add_product(a, b));
                }
                Self::Norm => [z.re, z.im].into_iter().for_each(|x| re.add_product(x, x)),
                Self::AbsoluteSum => [z.re, z.im].into_iter().for_each(|x| re.add(x.abs())),
                Self::Largest if (z.re, largest.0) > (largest.1, *number) => {
                    largest = (*number, z.re)
                }
                Self::Largest => {}
            }
        }
        match self {
            Self::Largest => vec![Value::Bits(largest.0), Value::of(largest.1)],
            Self::Norm => vec![Value::of(re.rounded().sqrt())],
            _ => vec![Value::Float(Complex::new(re.rounded(), im.rounded()))],
        }
    }
}

/// The oracle of a ready operation. If the operation has none, every test that reaches it fails.
pub fn of(signature: &Signature) -> Oracle {
    let total = match signature.name {
        "sum" => Some(Total::Sum),
        "dotc" | "dotu" => Some(Total::Dot),
        "nrm2" => Some(Total::Norm),
        "asum" => Some(Total::AbsoluteSum),
        "iamax" | "peak" => Some(Total::Largest),
        _ => None,
    };
    let body = match signature.types.first() {
        Some(ElementKind::Complex64 | ElementKind::F64) => body::<f64, Complex64>(signature),
        _ => body::<f32, Complex32>(signature),
    };
    Oracle { body, total }
}

/// a·b + c, in the four FMAs that `mul_add` documents.
pub fn mul_add<F: Float>(a: Complex<F>, b: Complex<F>, c: Complex<F>) -> Complex<F> {
    Complex::new(
        (-a.im).mul_add(b.im, a.re.mul_add(b.re, c.re)),
        a.im.mul_add(b.re, a.re.mul_add(b.im, c.im)),
    )
}

/// `F` and `Z` are the types that the operation computes in. No coefficient is real or zero:
/// `tests/suite/blas.rs` has those.
fn body<F: Float + 'static, Z: FullPrecision>(signature: &Signature) -> Box<Body> {
    let function = |name: &str| {
        let function = by_name::<Z>(name);
        move |z: Complex<F>, w: Complex<f64>| {
            let z = Value::of::<F>(z).complex::<f64>();
            let value = function([c64(z.re, z.im), c64(w.re, w.im)]);
            Value::Float(Complex::new(value.re, value.im)).complex::<F>()
        }
    };
    let [abs, arg, div, cis_turns] = ["abs", "arg", "div", "cis_turns"].map(function);
    let (none, wide) = (Complex::default(), |z| Value::of::<F>(z).complex::<f64>());
    macro_rules! formula {
        ($($operand:ident)+ => $($value:expr),+) => {
            Box::new(move |values: &[Value], _| {
                let [$($operand),+] = std::array::from_fn(|k| values[k].complex::<F>());
                vec![$(Value::of::<F>($value)),+]
            })
        };
    }
    match signature.name {
        "copy" | "fill" | "cast" | "sum" | "dotu" | "nrm2" | "asum" => {
            Box::new(|values, _| values.to_vec())
        }
        "add" => formula!(x y => x + y),
        "sub" => formula!(x y => x - y),
        "mul" => formula!(x y => x * y),
        "mul_conj" => formula!(x y => x.conj() * y),
        "mul_real" => formula!(x w => x * w.re),
        "neg" => formula!(x => -x),
        "conj" => formula!(x => x.conj()),
        "re" => formula!(x => x.re),
        "im" => formula!(x => x.im),
        "norm_sqr" => formula!(x => x.norm_sqr()),
        "split" => formula!(x => x.re, x.im),
        "join" => formula!(re im => Complex::new(re.re, im.re)),
        "swap" => formula!(x y => y, x),
        "scale" => formula!(a x => x * a),
        "scale_real" => formula!(a x => x * a.re),
        "axpy" => formula!(a x y => mul_add(x, a, y)),
        "axpby" => formula!(a b x y => mul_add(x, a, y * b)),
        "axpbypcz" => formula!(a b c x y z => mul_add(x, a, mul_add(y, b, z * c))),
        "mult" => formula!(a x y => x * a * y),
        "rot" => formula!(c s x y => mul_add(s, y, x * c.re), mul_add(-s.conj(), x, y * c.re)),
        "dotc" => formula!(x y => x.conj(), y),
        "iamax" => formula!(x => x.re.abs() + x.im.abs()),
        "peak" => formula!(x => abs(x, none)),
        "to_polar" => formula!(x => abs(x, none), arg(x, none)),
        "div_or_zero" => {
            formula!(x y => if wide(y) == none { F::zero().into() } else { div(x, wide(y)) })
        }
        "mix" => Box::new(move |values, row| {
            let turns = (u128::from(values[0].bits())
                + u128::from(row) * u128::from(values[1].bits())) as u64;
            let halves = Complex::new((turns >> 32) as f64, f64::from(turns as u32));
            vec![Value::of::<F>(values[2].complex::<F>() * cis_turns(F::zero().into(), halves))]
        }),
        "cast_scaled" => {
            let kind = signature.types[0];
            Box::new(move |values, _| {
                let part = |k: usize| match (kind, values[1].bits() >> (4 * kind.size() * k)) {
                    (ElementKind::ComplexI16, bits) => f32::from(bits as i16),
                    (ElementKind::ComplexI8, bits) => f32::from(bits as i8),
                    (_, bits) => f32::from(bits as u8) - 127.5,
                };
                vec![Value::of::<f32>(
                    Complex::new(part(0), part(1)) * values[0].complex::<f32>().re,
                )]
            })
        }
        "from_polar" => {
            let from_polar = function("from_polar");
            formula!(r theta => from_polar(Complex::new(r.re, theta.re), none))
        }
        name if bounds::all().any(|(known, _)| known == name) => {
            // The first input is the function's first argument, and any other operand its second.
            let (function, first) = (function(name), signature.coefficients.kinds.len());
            Box::new(move |values, _| {
                let second = match values.get(1 - first) {
                    Some(&Value::Bits(bits)) => f64::from(bits as i32).into(),
                    other => other.map_or(none, |value| value.complex()),
                };
                vec![Value::of::<F>(function(values[first].complex(), second))]
            })
        }
        name => panic!("the operation `{name}` has no oracle; give it a bound, or a formula here"),
    }
}
