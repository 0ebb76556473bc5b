//! What the kernels of products share: their arithmetic, and handing an element to the program.

use super::Recipe;
use crate::ElementKind;
use crate::formula::kernel::{Batch, Loaded, Places, Register, Words, Writer, emit, listed, new};
use argand_kernels::formula::INPUTS;

/// The most complex products that are written out in a loop's body.
pub const MOST_PRODUCTS: usize = 128;

/// A complex accumulator. An f64 part is one 64-bit register, because `ptxas` would move two 32-bit words at each turn.
pub struct Sum {
    parts: [Register; 2],
    is_wide: bool,
}

impl Writer {
    /// Pastes the body with this name at the factors' type, and gives its first `results` outputs.
    pub(super) fn arithmetic(
        &mut self,
        recipe: &Recipe,
        name: &str,
        inputs: &[&Words],
        results: usize,
    ) -> Vec<Words> {
        let kind = recipe.product.element;
        let results = (0..results).map(|slot| (slot, kind.size()));
        self.paste(
            &format!("{name}_{}", kind.name()),
            (INPUTS..).zip(inputs.iter().copied()),
            results,
        )
    }

    pub(super) fn zeros(&mut self, recipe: &Recipe, count: usize) -> Vec<Sum> {
        let is_wide = recipe.product.element == ElementKind::Complex64;
        let mut part = |()| {
            if is_wide { new!(self, Long, "mov.b64 0") } else { new!(self, Word, "mov.b32 0") }
        };
        (0..count).map(|_| Sum { parts: [(); 2].map(&mut part), is_wide }).collect()
    }

    pub(super) fn words_of(&mut self, sum: &Sum) -> Words {
        if sum.is_wide {
            sum.parts.map(|part| self.as_words(part)).concat()
        } else {
            sum.parts.into()
        }
    }

    /// Updates some sums in place by a body, whose arguments are `before`, the sums, and `after`.
    pub(super) fn update(
        &mut self,
        recipe: &Recipe,
        name: &str,
        before: &[&Words],
        sums: &[&Sum],
        after: &[&Words],
    ) {
        let old: Vec<_> = sums.iter().map(|sum| self.words_of(sum)).collect();
        let inputs = [before, &old.iter().collect::<Vec<_>>(), after].concat();
        for (sum, new) in sums.iter().zip(self.arithmetic(recipe, name, &inputs, sums.len())) {
            for (part, words) in sum.parts.iter().zip(new.chunks(new.len() / 2)) {
                emit!(self, "mov.b{} {part}, {}", 32 * words.len(), listed(words));
            }
        }
    }

    /// Adds the outer product of `left` and `right` to the sums, which are row-major.
    pub(super) fn add_products(
        &mut self,
        recipe: &Recipe,
        left: &[Words],
        right: &[Words],
        sums: &[Sum],
    ) {
        let name = if recipe.product.conjugates() { "mul_conj_add" } else { "mul_add" };
        for (k, sum) in sums.iter().enumerate() {
            self.update(
                recipe,
                name,
                &[&left[k / right.len()], &right[k % right.len()]],
                &[sum],
                &[],
            );
        }
    }

    /// The cursors, so many steps on along each axis of the product's value.
    pub(super) fn along<'p>(
        &mut self,
        from: &Places<'p>,
        steps: &[impl std::fmt::Display],
    ) -> Places<'p> {
        self.at(from, (0..steps.len()).rev().zip(steps))
    }

    /// Runs the program after the core on those of these elements that exist.
    pub(super) fn finish_elements(&mut self, elements: Vec<(Places, Register, Words)>) {
        let mut loaded = Loaded::default();
        let prepare = |(places, exists, value)| {
            let batch = Batch::single(places, Some(exists));
            self.load_batch(&batch, &mut loaded);
            (batch, value)
        };
        for (batch, value) in elements.into_iter().map(prepare).collect::<Vec<_>>() {
            self.run_batch(&batch, &loaded, &[vec![value]]);
        }
    }

    /// Splits a block's number into `(block % count) * size` and `block / count`.
    pub(super) fn piece(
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
