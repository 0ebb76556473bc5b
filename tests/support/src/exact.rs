//! Sums with no rounding error, as lists of floats that do not overlap (Shewchuk).

use argand::Complex64;

#[derive(Default)]
pub struct ExactSum(Vec<f64>);

impl ExactSum {
    /// The sum stays exact as long as nothing overflows.
    pub fn add(&mut self, mut carry: f64) {
        self.0.retain_mut(|part| {
            (carry, *part) = two_sum(carry, *part);
            *part != 0.0
        });
        self.0.push(carry);
    }

    /// The sum stays exact as long as nothing overflows, and the product's rounding error does not underflow.
    pub fn add_product(&mut self, a: f64, b: f64) {
        self.add(a * b);
        self.add(a.mul_add(b, -(a * b)));
    }

    /// Σ a·b, with each part within an ULP.
    pub fn dot(pairs: impl Iterator<Item = (Complex64, Complex64)>) -> Complex64 {
        let [mut re, mut im] = <[Self; 2]>::default();
        for (a, b) in pairs {
            re.add_product(a.re, b.re);
            re.add_product(-a.im, b.im);
            im.add_product(a.re, b.im);
            im.add_product(a.im, b.re);
        }
        Complex64::new(re.rounded(), im.rounded())
    }

    /// The sum, to within an ULP.
    pub fn rounded(&self) -> f64 {
        self.0.iter().fold(0.0, |sum, part| sum + part)
    }
}

/// The rounded sum, and its error.
pub fn two_sum<F: num_traits::Float>(a: F, b: F) -> (F, F) {
    let (large, small) = if a.abs() < b.abs() { (b, a) } else { (a, b) };
    (a + b, small - (a + b - large))
}

#[test]
fn nothing_is_lost() {
    let mut sum = ExactSum::default();
    [1e300, 1.0, 1e-300, -1e300, -1.0].into_iter().for_each(|term| sum.add(term));
    assert_eq!(sum.rounded(), 1e-300);
}
