//! A user's operations get the views, the checks and the bits that ours do.

use argand::registry::Description;
use argand::*;
use argand_test_kernels::operations::*;
use argand_testing::model::Case;
use argand_testing::oracle::{Oracle, Total, Value, mul_add};
use argand_testing::scaled;
use num_complex::Complex;

/// Each operation, and what it should give.
fn operations() -> [(&'static Description, Oracle); 5] {
    let oracle =
        |total, body: fn(&[Value], u64) -> Vec<Value>| Oracle { body: Box::new(body), total };
    [
        (
            Description::of::<Square, _, _>(),
            oracle(None, |v, _| {
                vec![Value::of::<f32>(v[0].complex::<f32>() * v[0].complex::<f32>())]
            }),
        ),
        (
            Description::of::<Mixed, _, _>(),
            oracle(None, |v, k| {
                let wide = mul_add(v[0].complex::<f64>(), v[2].complex(), v[3].complex())
                    * v[4].complex::<f64>().re;
                let narrow =
                    Complex::new((k.wrapping_add(v[1].bits()) % 256) as f64, v[5].bits() as f64);
                vec![Value::Float(wide), Value::Float(narrow)]
            }),
        ),
        (
            Description::of::<Residual, _, _>(),
            oracle(Some(Total::Sum), |v, _| {
                let next = mul_add(-v[0].complex::<f32>(), v[2].complex(), v[1].complex());
                vec![Value::of::<f32>(next), Value::of::<f32>(next.norm_sqr())]
            }),
        ),
        (
            Description::of::<WeightedDot, _, _>(),
            oracle(Some(Total::Dot), |v, _| {
                vec![Value::Float(v[0].complex::<f64>().conj() * v[1].complex::<f64>().re), v[2]]
            }),
        ),
        (
            Description::of::<Distance, _, _>(),
            oracle(Some(Total::Norm), |v, k| {
                let difference = v[0].complex::<f32>() - v[1].complex::<f32>();
                vec![Value::of::<f32>(difference * f32::from(k % 3 != 0))]
            }),
        ),
    ]
}

fn one_pass_updates_and_sums<B: Backend>(b: &B) {
    let (mut r, q) = (
        b.upload(&[c32(5.0, 4.0), c32(2.0, 3.0)]).unwrap(),
        b.upload(&[Complex32::ONE; 2]).unwrap(),
    );
    assert_eq!(b.apply(Residual, (c32(2.0, 0.0),), (InPlace::<0>, &q), (&mut r,)), Ok(34.0));
    b.map_in_place(Square, &mut r).unwrap();
    assert_eq!(b.download(&r).unwrap(), [c32(-7.0, 24.0), c32(-9.0, 0.0)]);
    // This sum overflows on the way, after its inputs have been overwritten.
    let mut x = b.upload(&[3e38_f32, -3e38].repeat(5000)).unwrap();
    b.write(&[1e38], &mut x.slice_mut(..1).unwrap()).unwrap();
    assert_eq!(b.apply(NegatedSum, (), (InPlace::<0>,), (&mut x,)), Ok(3e38 - 1e38));
    let refused =
        b.apply(Residual, (Complex32::ONE,), (InPlace::<0>, q.slice(1..).unwrap()), (&mut r,));
    assert_eq!(refused, Err(Error::LengthMismatch { operand: "next", expected: 1, found: 2 }));
}

mod on_cpu {
    use super::*;

    #[test]
    fn one_pass_updates_and_sums() {
        super::one_pass_updates_and_sums(&Cpu::new());
    }

    #[test]
    fn random_views_match_a_plain_loop() {
        let mut rng = fastrand::Rng::with_seed(2);
        for (operation, oracle) in operations() {
            for _ in 0..scaled(300, 3) {
                let case = Case::random(operation.signature, &mut rng);
                case.after(&Cpu::new(), operation).assert_matches(&case.after_plain(&oracle));
            }
        }
    }
}

#[cfg(feature = "gpu")]
mod on_gpu {
    use super::*;
    use crate::PTX;

    fn loaded() -> Gpu {
        let b = crate::module().0;
        // SAFETY: the PTX was built from these declarations.
        let loads = unsafe {
            [
                b.load(Square, PTX),
                b.load(Mixed, PTX),
                b.load(Residual, PTX),
                b.load(WeightedDot, PTX),
                b.load(Distance, PTX),
                b.load(NegatedSum, PTX),
            ]
        };
        loads.into_iter().collect::<Result<()>>().unwrap();
        b
    }

    #[test]
    fn one_pass_updates_and_sums() {
        super::one_pass_updates_and_sums(&loaded());
    }

    #[test]
    fn random_views_give_the_cpus_bits() {
        let (b, mut rng) = (loaded(), fastrand::Rng::with_seed(3));
        for (operation, _) in operations() {
            for _ in 0..scaled(300, 12) {
                let case = Case::random(operation.signature, &mut rng);
                case.after(&b, operation).assert_same(&case.after(&Cpu::new(), operation));
            }
        }
    }

    mod out_of_date {
        use argand::{Complex32, Complex64};

        argand_kernels::operation! {
            pub fn Square(x: Complex64) -> (out: Complex64) { x * x }
            pub fn Absent(x: Complex32) -> (out: Complex32) { x }
        }
    }

    #[test]
    fn a_disagreement_is_an_error_at_load() {
        let b = Gpu::new(0).expect("no GPU");
        // SAFETY: the PTX is of kernels that `operation!` declared.
        let (different, absent) =
            unsafe { (b.load(out_of_date::Square, PTX), b.load(out_of_date::Absent, PTX)) };
        assert_eq!(
            different.unwrap_err().to_string(),
            "`Square` in the PTX was not built from the host's declaration, [](x: cf64) -> (out: cf64); rebuild it"
        );
        assert!(matches!(absent, Err(Error::NoSuchKernel { .. })));
        let mut x = b.zeros::<Complex64>(4).unwrap();
        assert_eq!(
            b.map_in_place(out_of_date::Square, &mut x),
            Err(Error::NotLoaded { name: "Square" })
        );
        // SAFETY: as above.
        unsafe { b.load_all(PTX).unwrap() };
        assert!(matches!(
            b.map_in_place(out_of_date::Square, &mut x),
            Err(Error::SignatureMismatch { .. })
        ));
    }
}
