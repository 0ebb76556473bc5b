//! What the kernels of products share: their arithmetic, and handing an element to the program.

use super::memory::{Places, listed};
use super::program::{Batch, Loaded, Run};
use super::writer::{Register, Words, Writer, emit, new};
use crate::ElementKind;
use crate::formula::{Factors, Form};
use argand_kernels::formula::INPUTS;

/// The most complex products that are written out in a loop's body.
pub const MOST_UNROLLED: usize = 128;

/// A complex number that a loop adds to. Were an f64 part kept as two words, `ptxas` would move them at each turn.
pub struct Sum {
    parts: [Register; 2],
    is_wide: bool,
}

impl Writer<'_> {
    /// Runs a body at the factors' type, which gives so many numbers.
    pub fn arithmetic(
        &mut self,
        factors: &Factors,
        name: &str,
        inputs: &[&Words],
        results: usize,
    ) -> Vec<Words> {
        let kind = factors.product.kind;
        let results = (0..results).map(|slot| (slot, kind.size()));
        self.paste(
            &format!("{name}_{}", kind.name()),
            (INPUTS..).zip(inputs.iter().copied()),
            results,
        )
    }

    pub fn zeros(&mut self, factors: &Factors, count: usize) -> Vec<Sum> {
        let is_wide = factors.product.kind == ElementKind::Complex64;
        let mut part = |()| {
            if is_wide { new!(self, Long, "mov.b64 0") } else { new!(self, Word, "mov.b32 0") }
        };
        (0..count).map(|_| Sum { parts: [(); 2].map(&mut part), is_wide }).collect()
    }

    pub fn words_of(&mut self, sum: &Sum) -> Words {
        if sum.is_wide {
            sum.parts.map(|part| self.as_words(part)).concat()
        } else {
            sum.parts.into()
        }
    }

    /// Replaces some sums by what a body makes of them, and of its arguments before and after those.
    pub fn update(
        &mut self,
        factors: &Factors,
        name: &str,
        before: &[&Words],
        sums: &[&Sum],
        after: &[&Words],
    ) {
        let old: Vec<_> = sums.iter().map(|sum| self.words_of(sum)).collect();
        let inputs = [before, &old.iter().collect::<Vec<_>>(), after].concat();
        for (sum, new) in sums.iter().zip(self.arithmetic(factors, name, &inputs, sums.len())) {
            for (part, words) in sum.parts.iter().zip(new.chunks(new.len() / 2)) {
                emit!(self, "mov.b{} {part}, {}", 32 * words.len(), listed(words));
            }
        }
    }

    /// Adds the product of each of `left` and each of `right` to its sum. Those are row-major.
    pub fn add_products(
        &mut self,
        factors: &Factors,
        left: &[Words],
        right: &[Words],
        sums: &[Sum],
    ) {
        let name = if factors.product.form == (Form::Dot { conjugates: true }) {
            "mul_conj_add"
        } else {
            "mul_add"
        };
        for (k, sum) in sums.iter().enumerate() {
            self.update(
                factors,
                name,
                &[&left[k / right.len()], &right[k % right.len()]],
                &[sum],
                &[],
            );
        }
    }

    /// The cursors, so many steps on along each axis of the product's value.
    pub fn along(
        &mut self,
        factors: &Factors,
        from: &Places,
        steps: &[impl std::fmt::Display],
    ) -> Places {
        let moves =
            factors.axes.iter().zip(steps).filter_map(|(&axis, steps)| Some((axis?, steps)));
        moves.fold(from.clone(), |places, (axis, steps)| self.stepped(&places, axis, steps))
    }

    /// Runs the program on those of these elements that exist.
    pub fn finish_elements(&mut self, elements: Vec<(Places, Register, Words)>) {
        let (pass, mut loaded) = (self.pass, Loaded::default());
        let prepare = |(places, exists, value)| {
            let left = Some(new!(self, Word, "selp.b32 1, 0, {exists}"));
            let batch = Batch { runs: vec![Run { places, left }], lanes: 1, axis: 0 };
            self.load_batch(&pass.last, &batch, &mut loaded);
            (batch, value)
        };
        for (batch, value) in elements.into_iter().map(prepare).collect::<Vec<_>>() {
            self.run_batch(&pass.last, &batch, &loaded, &[vec![value]]);
        }
    }

    /// This block's place among `count` pieces of this size, which follow one another fastest, and its
    /// place among the runs of those.
    pub fn piece(
        &mut self,
        name: &str,
        block: Register,
        count: usize,
        size: usize,
    ) -> (Register, Register) {
        let count = self.known_word(name, count);
        let own = new!(self, Word, "rem.u32 {block}, {count}");
        (
            new!(self, Long, "mul.wide.u32 {own}, {size}"),
            new!(self, Word, "div.u32 {block}, {count}"),
        )
    }
}
