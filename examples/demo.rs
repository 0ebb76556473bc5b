//! The five basic operations on 2²⁴ elements, each result checked against an `f64` calculation.

mod support;

use argand::{Backend, Buffer, Complex32, Result, c32};

const N: usize = 1 << 24;
const REPEATS: u32 = 10;

/// Reference complex arithmetic that does not use argand.
#[derive(Clone, Copy)]
struct Exact(f64, f64);

impl Exact {
    fn of(z: Complex32) -> Self {
        Self(z.re.into(), z.im.into())
    }
    fn conj(self) -> Self {
        Self(self.0, -self.1)
    }
    fn times(self, w: Self) -> Self {
        Self(self.0 * w.0 - self.1 * w.1, self.0 * w.1 + self.1 * w.0)
    }
    fn abs(self) -> f64 {
        (self.0 * self.0 + self.1 * self.1).sqrt()
    }
}

fn main() -> Result<()> {
    support::on_the_best_backend!(demo)
}

fn demo<B: Backend>(b: &B) -> Result<()> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut random =
        || (0..N).map(|_| c32(rng.f32() * 8.0 - 4.0, rng.f32() * 8.0 - 4.0)).collect::<Vec<_>>();
    let (xs, ys, alpha) = (random(), random(), c32(0.6, -0.8));
    let (x, y, mut out) = (b.upload(&xs)?, b.upload(&ys)?, b.zeros(N)?);
    let (a, zero) = (Exact::of(alpha), Exact(0.0, 0.0));

    // `out` starts as y. Each reference is a sum of two terms, and the error is relative to their magnitudes.
    type Call<'a, B> = &'a dyn Fn(&mut Buffer<B, Complex32>) -> Result<()>;
    type Terms<'a> = &'a dyn Fn(Exact, Exact) -> (Exact, Exact);
    let operations: [(&str, usize, Call<B>, Terms); 5] = [
        ("mul", 3, &|out| b.mul(&x, &y, out), &|x, y| (x.times(y), zero)),
        ("conj", 2, &|out| b.conj(&x, out), &|x, _| (x.conj(), zero)),
        ("mul_conj", 3, &|out| b.mul_conj(&x, &y, out), &|x, y| (x.conj().times(y), zero)),
        ("axpy", 3, &|out| b.axpy(alpha, &x, out), &|x, y| (a.times(x), y)),
        ("scale", 2, &|out| b.scale(alpha, out), &|_, y| (a.times(y), zero)),
    ];

    println!("{N} Complex32 elements. Errors are in units of 2⁻²⁴, and may reach √5 = 2.24.");
    println!("{:<10}{:>12}{:>8}", "operation", "worst error", "GB/s");
    for (name, vectors, call, terms) in operations {
        b.copy(&y, &mut out)?;
        call(&mut out)?;
        let errors =
            b.download(&out)?.into_iter().zip(xs.iter().zip(&ys)).map(|(found, (&x, &y))| {
                let (found, (p, q)) = (Exact::of(found), terms(Exact::of(x), Exact::of(y)));
                Exact(found.0 - p.0 - q.0, found.1 - p.1 - q.1).abs()
                    / (p.abs() + q.abs()).max(f64::MIN_POSITIVE)
            });
        let worst =
            errors.map(f64::abs).max_by(f64::total_cmp).unwrap_or_default() * f64::from(1 << 24);

        let start = b.record()?;
        (0..REPEATS).try_for_each(|_| call(&mut out))?;
        let seconds = b.record()?.elapsed_since(&start)?.as_secs_f64() / f64::from(REPEATS);
        println!(
            "{name:<10}{worst:>12.2}{:>8.0}",
            (vectors * N * size_of::<Complex32>()) as f64 / seconds / 1e9
        );
        assert!(worst <= 5.0_f64.sqrt(), "{name} is outside its bound");
    }
    Ok(())
}
