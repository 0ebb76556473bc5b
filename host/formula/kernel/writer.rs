//! Registers, labels, parameters and pasted bodies.

use super::bodies::{CustomBodies, LIBRARY, Library};
use crate::custom::CustomStep;
use crate::formula::program::{Base, Program, Uniform};
use crate::formula::types::sort_by_key;
use crate::{Error, Result};
use argand_kernels::formula::SLOTS;
use argand_ptx_reader::Module;
use std::fmt::{self, Write};
use std::sync::Arc;

/// Each kernel has a module to itself, so all have this name.
pub const NAME: &str = "argand_formula";

/// The most shared memory that a kernel can declare, and that it gets without asking the driver.
pub const STATIC_SHARED_BYTES: usize = 48 << 10;

/// Each slot of the ports is declared with at least this many words, because a body may touch them even if its caller
/// does not.
const LEAST_SLOT_WORDS: usize = 14;

const EXCHANGE: &str = "$exchange";

/// What a launch gives for a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Given {
    Address(Base),
    Uniform(Uniform),
    /// The stream's memory for reductions.
    Scratch,
}

#[derive(Clone)]
struct Parameter {
    name: String,
    argument: Given,
    registers: Vec<Register>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Word,
    Long,
    Flag,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register(u32);

impl Register {
    const CLASSES: [Class; 3] = [Class::Word, Class::Long, Class::Flag];

    /// Both are packed in one word, so that the thousands of steps in the butterflies pass it in a CPU's register.
    fn new(class: Class, number: u32) -> Self {
        Self(number << 2 | class as u32)
    }

    pub fn class(self) -> Class {
        Self::CLASSES[self.0 as usize & 3]
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}{}", ["w", "l", "c"][self.class() as usize], self.0 >> 2)
    }
}

/// A value, as 32-bit registers. The unused bytes of its last word are unspecified.
pub type Words = Vec<Register>;

/// Writes an instruction.
macro_rules! emit {
    ($writer:expr, $($text:tt)+) => {
        // The arguments are evaluated first, since they may use the writer too.
        match format_args!($($text)+) {
            line => $writer.line(line),
        }
    };
}

/// Emits an instruction whose destination is a new register of the given class, and gives that register. The text
/// leaves the destination out.
macro_rules! new {
    ($writer:expr, $class:ident, $($text:tt)+) => {
        match format_args!($($text)+) {
            line => $writer.define($crate::formula::kernel::Class::$class, line),
        }
    };
}
pub(crate) use {emit, new};

#[derive(Default)]
pub struct Writer {
    /// Declarations of shared memory.
    declarations: String,
    code: String,
    registers: [u32; 3],
    labels: usize,
    parameters: Vec<Parameter>,
    /// The name and the text of each function and table that its bodies need.
    definitions: Vec<(String, String)>,
    /// The words of the widest value that has passed through a port.
    slot_words: usize,
    custom_bodies: CustomBodies,
    /// The libraries of users' bodies that the kernel has used, and the error if a body could not be found.
    custom_libraries: Vec<Arc<Library>>,
    error: Option<Error>,
    /// The host address of each program seen so far, which identifies it, and its number of cursors.
    programs: Vec<(usize, usize)>,
    /// Directives for the kernel, and declarations that must stand outside it.
    directives: String,
    externals: String,
    /// An axis along which short strides are written as literals, because the kernel serves only one length of that
    /// axis anyway.
    pub(super) specialised_axis: Option<usize>,
    /// The shared-memory address of the pencil that [`Instruction::Held`](crate::formula::program::Instruction) reads.
    pub held: Option<Register>,
}

impl Writer {
    pub fn new(custom_bodies: &CustomBodies) -> Self {
        Self { custom_bodies: custom_bodies.clone(), ..Self::default() }
    }

    #[inline(never)] // This and `define` have about a thousand callers.
    pub fn line(&mut self, instruction: fmt::Arguments) {
        writeln!(self.code, "{instruction};").expect("a string takes any text");
    }

    /// The kernel-wide number of a program's first cursor. Programs get separate numbers, because if two shared a
    /// stride's parameter, `ptxas` would keep its multiples in registers from the loads to the stores.
    pub fn first_cursor(&mut self, program: &Program) -> usize {
        let own = (std::ptr::from_ref(program).addr(), program.cursors.len());
        if !self.programs.contains(&own) {
            self.programs.push(own);
        }
        self.programs.iter().take_while(|&&other| other != own).map(|other| other.1).sum()
    }

    pub fn register(&mut self, class: Class) -> Register {
        self.registers[class as usize] += 1;
        Register::new(class, self.registers[class as usize] - 1)
    }

    pub fn words(&mut self, bytes: usize) -> Words {
        (0..bytes.div_ceil(4)).map(|_| self.register(Class::Word)).collect()
    }

    #[inline(never)]
    pub fn define(&mut self, class: Class, instruction: fmt::Arguments) -> Register {
        let instruction = instruction.to_string();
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

    /// Emits an `if`: the code that `then` writes runs only where the predicate is true.
    pub fn when<R>(&mut self, flag: Register, then: impl FnOnce(&mut Self) -> R) -> R {
        let end = self.label();
        emit!(self, "@!{flag} bra {end}");
        let result = then(self);
        self.place(&end);
        result
    }

    /// Emits an `if` and an `else`. `both` is called for each branch, with the predicate's value there.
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
        let (top, bits) = (self.label(), if counter.class() == Class::Long { 64 } else { 32 });
        let enters = new!(self, Flag, "setp.lt.u{bits} {counter}, {end}");
        self.when(enters, |this| {
            this.place(&top);
            // The loop is already unrolled as far as pays, and more unrolling would slow the compile.
            emit!(this, ".pragma \"nounroll\"");
            body(this);
            let goes_on = new!(this, Flag, "setp.lt.u{bits} {counter}, {end}");
            emit!(this, "@{goes_on} bra {top}");
        });
    }

    pub fn barrier(&mut self) {
        emit!(self, "barrier.sync 0");
    }

    pub fn warp_barrier(&mut self) {
        emit!(self, "bar.warp.sync -1");
    }

    /// Declares shared memory of this many words, and gives its address.
    pub fn shared(&mut self, words: usize) -> Register {
        let name = self.label();
        let _ = writeln!(self.declarations, ".shared .align 16 .b32 {name}[{words}];");
        new!(self, Word, "mov.u32 {name}")
    }

    /// The address of the shared memory through which threads pass elements. It is declared once its size is known.
    pub fn exchange_memory(&mut self) -> Register {
        new!(self, Word, "mov.u32 {EXCHANGE}")
    }

    /// Declares the exchange memory, and gives the dynamic shared memory that a launch must request. That is 0 if the
    /// size is small enough to declare statically.
    pub fn declare_exchange_memory(&mut self, bytes: usize) -> u32 {
        if bytes > STATIC_SHARED_BYTES {
            self.externals =
                format!("// {bytes} bytes\n.extern .shared .align 16 .b8 {EXCHANGE}[];\n");
            return bytes as u32;
        }
        let _ = writeln!(self.declarations, ".shared .align 16 .b8 {EXCHANGE}[{}];", bytes.max(16));
        0
    }

    /// Sets the launch bounds, so that `ptxas` uses few enough registers for `blocks` blocks of `threads` threads on a
    /// multiprocessor.
    pub fn limit_registers(&mut self, threads: usize, blocks: usize) {
        self.directives = format!(".maxntid {threads}, 1, 1\n.minnctapersm {blocks}\n");
    }

    pub fn specialise_axis(&mut self, axis: usize) {
        self.specialised_axis = Some(axis);
    }

    /// An address parameter that is kept distinct from those with another `number`, even if the address is the same.
    pub fn named_address(&mut self, number: usize, argument: Given) -> Register {
        self.parameter(number.to_string(), argument, Class::Long, 1)[0]
    }

    /// An address, as a parameter.
    pub fn address(&mut self, argument: Given) -> Register {
        self.parameter(String::new(), argument, Class::Long, 1)[0]
    }

    /// A length, a stride or the like, as a parameter.
    pub fn known(&mut self, name: impl Into<String>, value: u64) -> Register {
        self.parameter(name.into(), Given::Uniform(Uniform::whole(value)), Class::Long, 1)[0]
    }

    /// Like `known`, for a value that fits a 32-bit register.
    pub fn known_word(&mut self, name: impl Into<String>, value: usize) -> Register {
        let long = self.known(name, value as u64);
        new!(self, Word, "cvt.u32.u64 {long}")
    }

    pub fn uniform(&mut self, uniform: Uniform) -> Words {
        let words = uniform.kind().size().div_ceil(4);
        self.parameter(String::new(), Given::Uniform(uniform), Class::Word, words)
    }

    /// The registers that hold a parameter. A repeated request gets the same parameter and registers.
    fn parameter(
        &mut self,
        name: String,
        argument: Given,
        class: Class,
        count: usize,
    ) -> Vec<Register> {
        let is_it = |known: &&Parameter| known.argument == argument && known.name == name;
        if let Some(known) = self.parameters.iter().find(is_it) {
            return known.registers.clone();
        }
        let registers: Vec<_> = (0..count).map(|_| self.register(class)).collect();
        self.parameters.push(Parameter { name, argument, registers: registers.clone() });
        registers
    }

    /// Pastes a body into the kernel. `arguments` are (slot, value) pairs for its input ports, and `results` are (slot,
    /// bytes) pairs for its output ports.
    pub fn paste<'w>(
        &mut self,
        name: &str,
        arguments: impl IntoIterator<Item = (usize, &'w Words)>,
        results: impl IntoIterator<Item = (usize, usize)>,
    ) -> Vec<Words> {
        self.paste_from(&LIBRARY, name, arguments, results)
    }

    /// The library that has a step's body. If there is none, `finish` will return the error.
    pub(super) fn library_of(&mut self, step: &CustomStep) -> Option<Arc<Library>> {
        let library =
            self.custom_bodies.find(step).map_err(|error| self.error = Some(error)).ok()?;
        self.custom_libraries.push(library.clone());
        Some(library)
    }

    pub(super) fn paste_from<'w>(
        &mut self,
        library: &Library,
        name: &str,
        arguments: impl IntoIterator<Item = (usize, &'w Words)>,
        results: impl IntoIterator<Item = (usize, usize)>,
    ) -> Vec<Words> {
        let body = library.record(name);
        for needed in body.needs() {
            if !self.definitions.iter().any(|known| known.0 == needed) {
                self.definitions.push((needed.into(), library.record(needed).text.to_string()));
            }
        }
        for (slot, words) in arguments {
            self.slot_words = self.slot_words.max(words.len());
            for (k, word) in words.iter().enumerate() {
                emit!(self, "mov.b32 %argand_in{}, {word}", slot + SLOTS * k);
            }
        }
        self.code.extend(["// ", name, "\n", &body.text, "\n"]);
        let result = |(slot, bytes): (usize, usize)| {
            self.slot_words = self.slot_words.max(bytes.div_ceil(4));
            (0..bytes.div_ceil(4))
                .map(|k| new!(self, Word, "mov.b32 %argand_out{}", slot + SLOTS * k))
                .collect()
        };
        results.into_iter().map(result).collect()
    }

    /// The module's header: ours, raised to a later ISA or architecture if a user's body needs that.
    fn header(&self) -> String {
        self.custom_libraries.iter().fold(LIBRARY.header.clone(), |header, library| {
            let [ours, theirs] =
                [&header, &library.header].map(|text| Module::read(text).unwrap_or_default());
            ours.raised(
                &header,
                theirs.isa.unwrap_or_default(),
                theirs.architecture().unwrap_or_default(),
            )
        })
    }

    /// The module's text, and the kernel's parameters in order: lengths and constants, captured numbers, and then
    /// addresses.
    pub fn finish(mut self) -> Result<(String, Vec<(String, Given)>)> {
        self.error.take().map_or(Ok(()), Err)?;
        sort_by_key(&mut self.parameters, |parameter| match parameter.argument {
            Given::Uniform(Uniform::Constant(..)) => (0, 0),
            Given::Uniform(Uniform::Captured(k, _) | Uniform::Shift(k, _)) => (1, k),
            Given::Address(Base::Operand(k)) => (2, k),
            Given::Address(Base::Temporary(k)) => (3, k),
            Given::Address(Base::Returned(k)) => (4, k),
            Given::Address(Base::Table(_)) => (5, 0),
            Given::Scratch => (6, 0),
        });
        let (mut parameters, mut loads) = (Vec::new(), String::new());
        for (place, Parameter { argument, registers, .. }) in self.parameters.iter().enumerate() {
            let bytes =
                if let Given::Uniform(uniform) = argument { uniform.kind().size() } else { 8 };
            parameters.push(format!(".param .align {bytes} .b8 $p{place}[{bytes}]"));
            let size = bytes / registers.len();
            for (k, register) in registers.iter().enumerate() {
                let _ =
                    writeln!(loads, "ld.param.u{} {register}, [$p{place}+{}];", 8 * size, k * size);
            }
        }
        let parameters = parameters.join(",\n");
        let definitions: String =
            self.definitions.iter().flat_map(|(_, text)| [text, "\n"]).collect();
        let (Self { declarations, code, directives, externals, .. }, [words, longs, flags]) =
            (&self, self.registers.map(|count| count.max(1)));
        let (header, ports) = (self.header(), SLOTS * self.slot_words.max(LEAST_SLOT_WORDS));
        let text = format!(
            "{header}\n{definitions}{externals}.visible .entry {NAME}(\n{parameters}\n)\n{directives}{{\n\
             .reg .b32 %w<{words}>, %argand_in<{ports}>, %argand_out<{ports}>;\n.reg .b64 %l<{longs}>;\n.reg .pred %c<{flags}>;\n\
             {declarations}{loads}{code}ret;\n}}\n"
        );
        Ok((text, self.parameters.into_iter().map(|own| (own.name, own.argument)).collect()))
    }
}
