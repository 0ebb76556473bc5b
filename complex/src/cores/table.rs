//! Constants that differ between the two precisions.

use crate::precise::{Dw, Format, Fp};

/// A polynomial's coefficients from the lowest degree, or a constant's words from the highest.
pub struct Table<const S: usize, const D: usize> {
    pub single: [f64; S],
    pub double: [f64; D],
}

impl<const S: usize, const D: usize> Table<S, D> {
    #[inline(always)]
    fn entries<T: Format>(&self) -> &[f64] {
        if T::PRECISION == 24 { &self.single } else { &self.double }
    }

    #[inline(always)]
    pub fn len<T: Format>(&self) -> usize {
        self.entries::<T>().len()
    }

    #[inline(always)]
    pub fn word<T: Format>(&self, index: usize) -> Fp<T> {
        Fp::new(self.entries::<T>()[index])
    }

    #[inline(always)]
    pub fn double_word<T: Format>(&self) -> Dw<T> {
        Dw { hi: self.word(0), lo: self.word(1) }
    }

    /// Horner's rule, written out so that every coefficient becomes an immediate.
    #[inline(always)]
    pub fn at<T: Format>(&self, x: Fp<T>) -> Fp<T> {
        const { assert!(S <= 27 && D <= 27) };
        let top = self.len::<T>() - 1;
        let mut sum = self.word(top);
        macro_rules! steps {
            ($($degree:literal)+) => {$(
                if $degree < top {
                    sum = sum.fma(x, self.word($degree));
                }
            )+};
        }
        steps!(25 24 23 22 21 20 19 18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0);
        sum
    }
}
