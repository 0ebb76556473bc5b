//! Symbolic numbers whose operators emit PTX, so that a kernel's arithmetic comes from the generic butterfly code.
//!
//! Other steps are pasted from compiled bodies. Bodies for twenty radices in two precisions would be larger than all
//! the rest together, and would take the driver longer to compile.

use crate::fft::butterflies::{Pair, Scalar};
use crate::formula::kernel::{Class, Register, Words, Writer};
use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{Add, Mul, Neg, Sub};

thread_local! {
    /// The writer that symbols write to. If each symbol pointed to it instead, the butterflies' code would be twice as
    /// large. It has no destructor, so it can be used while its thread ends.
    static WRITER: RefCell<Option<ManuallyDrop<Writer>>> = const { RefCell::new(None) };
}

fn with_writer<R>(work: impl FnOnce(&mut Writer) -> R) -> R {
    WRITER.with_borrow_mut(|writer| {
        work(writer.as_mut().expect("symbols live only in `with_symbols`"))
    })
}

/// Makes symbols of one precision.
pub struct Arithmetic {
    is_double: bool,
}

/// An `f32` in a 32-bit register, or an `f64` in a 64-bit one.
#[derive(Clone, Copy)]
pub struct Symbol<'a>(Register, PhantomData<&'a Arithmetic>);

impl Writer {
    /// Runs `work` with symbolic arithmetic for complex numbers of size `bytes`.
    pub(super) fn with_symbols<R>(
        &mut self,
        bytes: usize,
        work: impl FnOnce(&Arithmetic) -> R,
    ) -> R {
        WRITER.set(Some(ManuallyDrop::new(std::mem::take(self))));
        let result = work(&Arithmetic { is_double: bytes == 16 });
        *self = ManuallyDrop::into_inner(WRITER.take().expect("it was put there above"));
        result
    }
}

impl Arithmetic {
    pub fn pair(&self, words: &Words) -> Pair<Symbol<'_>> {
        let part = |words: &[Register]| match self.is_double {
            true => Symbol(with_writer(|writer| writer.as_long(&words.into())), PhantomData),
            false => Symbol(words[0], PhantomData),
        };
        let (re, im) = words.split_at(words.len() / 2);
        (part(re), part(im))
    }

    pub fn words(&self, (re, im): Pair<Symbol>) -> Words {
        let words = |Symbol(register, _)| match self.is_double {
            true => with_writer(|writer| writer.as_words(register)),
            false => vec![register],
        };
        [words(re), words(im)].concat()
    }
}

impl Symbol<'_> {
    fn is_double(self) -> bool {
        self.0.class() == Class::Long
    }

    fn instruction(self, opcode: &str, sources: &[Self]) -> Self {
        self.defined(
            opcode,
            &Vec::from_iter(sources.iter().map(|own| own.0.to_string())).join(", "),
        )
    }

    fn defined(self, opcode: &str, sources: &str) -> Self {
        let bits = if self.is_double() { 64 } else { 32 };
        let define = |writer: &mut Writer| {
            writer.define(self.0.class(), format_args!("{opcode}.f{bits} {sources}"))
        };
        Self(with_writer(define), PhantomData)
    }
}

// No operation is inlined, because a butterfly is inlined whole and has hundreds of them.
impl Scalar for Symbol<'_> {
    #[inline(never)]
    fn constant(self, value: f64) -> Self {
        let literal = match self.is_double() {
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
