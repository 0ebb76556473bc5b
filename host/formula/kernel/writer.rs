//! Registers, labels, parameters and pasted bodies.

use super::bodies::LIBRARY;
use super::{Argument, NAME};
use crate::formula::{Pass, Uniform};
use argand_kernels::formula::{POSITION, SLOT_WORDS};
use std::fmt::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Word,
    Long,
    Flag,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register(Class, usize);

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}{}", ["w", "l", "c"][self.0 as usize], self.1)
    }
}

/// A value, as 32-bit words. What its last word has beyond it may be anything.
pub type Words = Vec<Register>;

/// Writes an instruction.
macro_rules! emit {
    ($writer:expr, $($text:tt)+) => {{
        let line = format!($($text)+);
        $writer.line(&line);
    }};
}

/// Writes an instruction without its destination, which is a new register of this class, and gives that.
macro_rules! new {
    ($writer:expr, $class:ident, $($text:tt)+) => {{
        let line = format!($($text)+);
        $writer.define($crate::formula::kernel::writer::Class::$class, &line)
    }};
}
pub(super) use {emit, new};

pub struct Writer<'a> {
    pub pass: &'a Pass,
    /// Declarations and loads of parameters, which stand before any branch.
    prologue: String,
    code: String,
    registers: [usize; 3],
    labels: usize,
    parameters: Vec<(String, Argument, Vec<Register>)>,
    definitions: Vec<&'static str>,
}

impl<'a> Writer<'a> {
    pub fn new(pass: &'a Pass) -> Self {
        let (prologue, code, parameters, definitions) = Default::default();
        Self { pass, prologue, code, registers: [0; 3], labels: 0, parameters, definitions }
    }

    pub fn line(&mut self, instruction: &str) {
        self.code.extend([instruction, ";\n"]);
    }

    pub fn register(&mut self, class: Class) -> Register {
        self.registers[class as usize] += 1;
        Register(class, self.registers[class as usize] - 1)
    }

    pub fn words(&mut self, bytes: usize) -> Words {
        (0..bytes.div_ceil(4)).map(|_| self.register(Class::Word)).collect()
    }

    pub fn define(&mut self, class: Class, instruction: &str) -> Register {
        let ((opcode, sources), new) =
            (instruction.split_once(' ').expect("it has sources"), self.register(class));
        emit!(self, "{opcode} {new}, {sources}");
        new
    }

    pub fn assign(&mut self, to: &[Register], from: &[Register]) {
        to.iter().zip(from).for_each(|(to, from)| emit!(self, "mov.b32 {to}, {from}"));
    }

    pub fn label(&mut self) -> String {
        self.labels += 1;
        format!("$at{}", self.labels)
    }

    pub fn place(&mut self, label: &str) {
        self.code.extend([label, ":\n"]);
    }

    /// What `then` writes runs only where the flag holds.
    pub fn when<R>(&mut self, flag: Register, then: impl FnOnce(&mut Self) -> R) -> R {
        let end = self.label();
        emit!(self, "@!{flag} bra {end}");
        let result = then(self);
        self.place(&end);
        result
    }

    /// Writes `both` for where the flag holds, and again for where it does not.
    pub fn either(&mut self, flag: Register, mut both: impl FnMut(&mut Self, bool)) {
        let end = self.label();
        self.when(flag, |this| {
            both(this, true);
            emit!(this, "bra {end}");
        });
        both(self, false);
        self.place(&end);
    }

    /// A loop that runs while `counter` is below `end`. Its body must move the counter on.
    pub fn repeat(
        &mut self,
        counter: Register,
        end: impl fmt::Display,
        body: impl FnOnce(&mut Self),
    ) {
        let (top, bits) = (self.label(), if counter.0 == Class::Long { 64 } else { 32 });
        let enters = new!(self, Flag, "setp.lt.u{bits} {counter}, {end}");
        self.when(enters, |this| {
            this.place(&top);
            // It is unrolled already as far as pays, and more would slow the compile.
            emit!(this, ".pragma \"nounroll\"");
            body(this);
            let goes_on = new!(this, Flag, "setp.lt.u{bits} {counter}, {end}");
            emit!(this, "@{goes_on} bra {top}");
        });
    }

    pub fn barrier(&mut self) {
        self.line("barrier.sync 0");
    }

    /// The shared-memory address of so many new words.
    pub fn shared(&mut self, words: usize) -> Register {
        let name = self.label();
        let _ = writeln!(self.prologue, ".shared .align 16 .b32 {name}[{words}];");
        new!(self, Word, "mov.u32 {name}")
    }

    /// A 64-bit parameter. Each name is declared once.
    pub fn parameter(&mut self, name: String, argument: Argument) -> Register {
        self.declared(name, argument, Class::Long, 8)[0]
    }

    /// A length, a stride or the like, as a parameter.
    pub fn known(&mut self, name: impl Into<String>, value: u64) -> Register {
        self.parameter(name.into(), Argument::Uniform(Uniform::Known(value)))
    }

    /// Likewise, for one that fits a word.
    pub fn known_word(&mut self, name: impl Into<String>, value: usize) -> Register {
        let long = self.known(name, value as u64);
        new!(self, Word, "cvt.u32.u64 {long}")
    }

    pub fn uniform(&mut self, k: usize) -> Words {
        let uniform = self.pass.uniforms[k];
        let name = match uniform {
            Uniform::Captured(k, _) => format!("captured{k}"),
            Uniform::Shift(k, _) => format!("captured{k}_shift"),
            Uniform::Known(_) => format!("known{k}"),
        };
        self.declared(name, Argument::Uniform(uniform), Class::Word, uniform.kind().size())
    }

    fn declared(
        &mut self,
        name: String,
        argument: Argument,
        class: Class,
        bytes: usize,
    ) -> Vec<Register> {
        if let Some((.., registers)) = self.parameters.iter().find(|known| known.0 == name) {
            return registers.clone();
        }
        let size = bytes.min(if class == Class::Long { 8 } else { 4 });
        let registers: Vec<_> = (0..bytes / size).map(|_| self.register(class)).collect();
        for (k, register) in registers.iter().enumerate() {
            let _ = writeln!(
                self.prologue,
                "ld.param.u{} {register}, [{name}+{}];",
                8 * size,
                k * size
            );
        }
        self.parameters.push((name, argument, registers.clone()));
        registers
    }

    /// Runs a body, on arguments in these slots, and gives the results of these slots and sizes.
    pub fn paste<'w>(
        &mut self,
        name: &str,
        arguments: impl IntoIterator<Item = (usize, &'w Words)>,
        results: impl IntoIterator<Item = (usize, usize)>,
    ) -> Vec<Words> {
        let body = LIBRARY.record(name);
        for needed in body.needs() {
            if !self.definitions.contains(&needed) {
                self.definitions.push(needed);
            }
        }
        for (slot, words) in arguments {
            words.iter().enumerate().for_each(|(k, word)| {
                emit!(self, "mov.b32 %argand_in{}, {word}", slot * SLOT_WORDS + k)
            });
        }
        self.code.extend(["// ", name, "\n", body.text, "\n"]);
        let result = |(slot, bytes): (usize, usize)| {
            (0..bytes.div_ceil(4))
                .map(|k| new!(self, Word, "mov.b32 %argand_out{}", slot * SLOT_WORDS + k))
                .collect()
        };
        results.into_iter().map(result).collect()
    }

    /// The module, and its kernel's parameters: what follows from the shapes, captured numbers, and addresses.
    pub fn finish(mut self) -> (String, Vec<(String, Argument)>) {
        self.parameters.sort_by_key(|(_, argument, _)| match *argument {
            Argument::Uniform(Uniform::Known(_)) => (0, None, 0),
            Argument::Uniform(Uniform::Captured(k, _) | Uniform::Shift(k, _)) => (1, None, k),
            Argument::Address(base) => (2, Some(base), 0),
            Argument::Scratch => (3, None, 0),
        });
        let declare = |(name, argument, _): &(String, Argument, _)| {
            let bytes =
                if let Argument::Uniform(uniform) = argument { uniform.kind().size() } else { 8 };
            format!(".param .align {bytes} .b8 {name}[{bytes}]")
        };
        let parameters = self.parameters.iter().map(declare).collect::<Vec<_>>().join(",\n");
        let definitions: String =
            self.definitions.iter().flat_map(|name| [LIBRARY.record(name).text, "\n"]).collect();
        let (Self { prologue, code, .. }, [words, longs, flags]) =
            (&self, self.registers.map(|count| count.max(1)));
        let (header, ports) = (LIBRARY.header, (POSITION + 1) * SLOT_WORDS);
        let text = format!(
            "{header}\n{definitions}.visible .entry {NAME}(\n{parameters}\n)\n{{\n\
             .reg .b32 %w<{words}>, %argand_in<{ports}>, %argand_out<{ports}>;\n.reg .b64 %l<{longs}>;\n.reg .pred %c<{flags}>;\n\
             {prologue}{code}ret;\n}}\n"
        );
        (text, self.parameters.into_iter().map(|(name, argument, _)| (name, argument)).collect())
    }
}
