//! Symbolic numbers whose operators emit PTX, so that a kernel's arithmetic comes from the generic butterfly code.
//!
//! Other steps are pasted from compiled bodies. Bodies for twenty radices in two precisions would be larger than all
//! the rest together, and would take the driver longer to compile.

use crate::fft::butterflies::{Pair, Scalar};
use crate::formula::kernel::{Class, Register, Words, Writer};
use std::cell::RefCell;
use std::ops::{Add, Mul, Neg, Sub};

/// A writer, while it writes arithmetic of one precision.
pub struct Arithmetic {
    writer: RefCell<Writer>,
    is_double: bool,
}

#[derive(Clone, Copy)]
pub struct Symbol<'a> {
    register: Register,
    arithmetic: &'a Arithmetic,
}

impl Writer {
    /// Runs `work` with symbolic arithmetic for complex numbers of size `bytes`.
    pub(super) fn with_symbols<R>(
        &mut self,
        bytes: usize,
        work: impl FnOnce(&Arithmetic) -> R,
    ) -> R {
        let arithmetic = Arithmetic { writer: std::mem::take(self).into(), is_double: bytes == 16 };
        let result = work(&arithmetic);
        *self = arithmetic.writer.into_inner();
        result
    }
}

impl Arithmetic {
    pub fn pair(&self, words: &Words) -> Pair<Symbol<'_>> {
        let part = |words: &[Register]| Symbol {
            register: if self.is_double {
                self.writer.borrow_mut().as_long(&words.into())
            } else {
                words[0]
            },
            arithmetic: self,
        };
        let (re, im) = words.split_at(words.len() / 2);
        (part(re), part(im))
    }

    pub fn words(&self, (re, im): Pair<Symbol>) -> Words {
        let words = |part: Symbol| match self.is_double {
            true => self.writer.borrow_mut().as_words(part.register),
            false => vec![part.register],
        };
        [words(re), words(im)].concat()
    }
}

impl Symbol<'_> {
    fn instruction(self, opcode: &str, sources: &[Self]) -> Self {
        self.defined(
            opcode,
            &Vec::from_iter(sources.iter().map(|own| own.register.to_string())).join(", "),
        )
    }

    fn defined(self, opcode: &str, sources: &str) -> Self {
        let (class, bits) =
            if self.arithmetic.is_double { (Class::Long, 64) } else { (Class::Word, 32) };
        let mut writer = self.arithmetic.writer.borrow_mut();
        Self { register: writer.define(class, format_args!("{opcode}.f{bits} {sources}")), ..self }
    }
}

// No operation is inlined, because a butterfly is inlined whole and has hundreds of them.
impl Scalar for Symbol<'_> {
    #[inline(never)]
    fn constant(self, value: f64) -> Self {
        let literal = match self.arithmetic.is_double {
            true => format!("0d{:016X}", value.to_bits()),
            false => format!("0f{:08X}", (value as f32).to_bits()),
        };
        self.defined("mov", &literal)
    }

    #[inline(never)]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.instruction("fma.rn", &[self, factor, addend])
    }
}

macro_rules! operators {
    ($($Operator:ident $method:ident),+) => {$(
        impl $Operator for Symbol<'_> {
            type Output = Self;

            #[inline(never)]
            fn $method(self, other: Self) -> Self {
                self.instruction(concat!(stringify!($method), ".rn"), &[self, other])
            }
        }
    )+};
}

operators!(Add add, Sub sub, Mul mul);

impl Neg for Symbol<'_> {
    type Output = Self;

    #[inline(never)]
    fn neg(self) -> Self {
        self.instruction("neg", &[self])
    }
}
