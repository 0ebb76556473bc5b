//! What `Cpu` and `Gpu` each provide. An engine knows no types: it runs a [`Description`] on bytes.

mod ready;

use crate::description::Description;
use crate::formula::{self, Costs};
use crate::region::{Layout, MAX_AXES, Region};
use crate::request::{Arguments, Request, Route, Source};
use crate::{Complex64, ElementType, Elements, Error, Operation, Result};
use argand_kernels::Role;
use argand_kernels::skeleton::MAX_OPERANDS;
use std::time::Duration;

pub(crate) trait Engine {
    fn allocate(&self, ty: ElementType, len: usize, contents: Contents) -> Result<Allocation>;

    /// Zeroed host memory that the backend can copy from and to asynchronously.
    fn allocate_pinned(&self, ty: ElementType, len: usize) -> Result<Allocation>;

    /// Refuses memory that this backend cannot reach. Otherwise it makes the memory safe to use on this stream.
    fn admit(&self, operand: &'static str, region: &Region) -> Result<()>;

    /// Queues an operation.
    ///
    /// # Safety
    /// The request was made for this operation, and its operands are still borrowed.
    unsafe fn run(&self, operation: &Description, request: &Request) -> Result<()>;

    /// Runs an operation whose request has no results, and waits for its total.
    ///
    /// # Safety
    /// As for `run`.
    unsafe fn run_for_total(
        &self,
        operation: &Description,
        request: &mut Request,
    ) -> Result<Totals>;

    /// Whether a call that has this route runs as a formula here.
    fn takes_as_formula(&self, route: Route) -> bool;

    /// The cost model that the formula scheduler uses for this backend.
    fn costs(&self) -> Costs;

    /// Queues a formula. If it returns anything, waits for that.
    ///
    /// # Safety
    /// Its arrays have been admitted and are still borrowed, and its graph lists every overlap with an output.
    unsafe fn run_formula(&self, call: &formula::Call) -> Result<Totals>;

    /// Copies between a view and as many elements of host memory. Unless the host memory is pinned, the copy has
    /// finished with it when this returns.
    ///
    /// # Safety
    /// Both are valid, and borrowed as the direction needs. Pinned memory stays so until the stream
    /// has passed this point.
    unsafe fn transfer(&self, transfer: Transfer) -> Result<()>;

    /// # Safety
    /// As for `Backend::load`.
    unsafe fn load_kernels(&self, operation: &Description, ptx: &str) -> Result<()>;

    /// # Safety
    /// As for `Backend::load_all`.
    unsafe fn load_all_kernels(&self, ptx: &str) -> Result<()>;

    fn drain(&self) -> Result<()>;
}

/// The part of a backend that cannot go through `dyn Engine`. The trait is private, so users who have a `Backend` bound
/// see neither these methods nor those of `Engine`.
pub(crate) trait Sealed: Engine + Sized {
    type Marker: Marker;

    /// The operation's description, with only the code that this backend needs, so that no other code is linked.
    fn describe<Op: Operation<I, O>, I: Elements, O: Elements>() -> &'static Description;
    fn fork(&self) -> Result<Self>;
    fn mark(&self) -> Result<Self::Marker>;
    fn wait_for(&self, marker: &Self::Marker) -> Result<()>;
}

/// A point in a stream.
pub(crate) trait Marker: Send + Sync + std::fmt::Debug {
    fn is_reached(&self) -> Result<bool>;
    fn wait(&self) -> Result<()>;
    fn since(&self, earlier: &Self) -> Result<Duration>;
}

/// A new vector, and what keeps it alive.
pub(crate) struct Allocation {
    pub region: Region,
    pub _owner: Box<dyn Send + Sync>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Contents {
    Zeros,
    /// Uninitialised. The caller writes every element before anything can read one.
    Unset,
}

/// A slot for each result of a reduction. A `Complex64` has room for a number of any type.
pub(crate) type Totals = [Complex64; MAX_OPERANDS];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    FromHost,
    ToHost,
}

#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub host: Region,
    pub view: Region,
    pub direction: Direction,
    /// `op::Copy` for the numbers that these elements are made of.
    pub copy: &'static Description,
}

/// Checks a call, and queues it.
///
/// # Safety
/// Each argument has the type of its operand, and is borrowed as its role needs.
pub(crate) unsafe fn call(
    engine: &dyn Engine,
    operation: &'static Description,
    arguments: &Arguments,
) -> Result<()> {
    let admit = |name, region: &Region| engine.admit(name, region);
    // SAFETY: the caller's conditions.
    Request::with(operation.signature, arguments, admit, |request| unsafe {
        run(engine, operation, arguments, request)
    })
}

/// # Safety
/// As for [`call`], and the request was made from these arguments.
#[inline]
unsafe fn run(
    engine: &dyn Engine,
    operation: &'static Description,
    arguments: &Arguments,
    request: &Request,
) -> Result<()> {
    // SAFETY: the caller's conditions.
    unsafe {
        match engine.takes_as_formula(request.route) {
            true => {
                engine.run_formula(&ready::as_formula(operation, arguments, request)?).map(drop)
            }
            false => engine.run(operation, request),
        }
    }
}

/// Checks a call whose total goes back to the caller, runs it, and waits for that total.
///
/// # Safety
/// As for [`call`].
pub(crate) unsafe fn call_for_total(
    engine: &dyn Engine,
    operation: &'static Description,
    arguments: &Arguments,
) -> Result<Totals> {
    let admit = |name, region: &Region| engine.admit(name, region);
    // SAFETY: the caller's conditions.
    Request::with(operation.signature, arguments, admit, |request| unsafe {
        match engine.takes_as_formula(request.route) {
            true => engine.run_formula(&ready::as_formula(operation, arguments, request)?),
            false => engine.run_for_total(operation, request),
        }
    })
}

impl Transfer {
    /// Checks the transfer, and makes it.
    ///
    /// # Safety
    /// As for [`Engine::transfer`].
    pub unsafe fn run(self, engine: &dyn Engine) -> Result<()> {
        let (expected, found) = (self.view.len(), self.host.len());
        if expected != found {
            return Err(Error::LengthMismatch { operand: "host", expected, found });
        }
        engine.admit("view", &self.view)?;
        // SAFETY: the caller's conditions.
        unsafe { engine.transfer(self) }
    }

    /// Makes the transfer with the copy kernel. The engine's kernels must be able to reach the host memory.
    ///
    /// # Safety
    /// As for [`Engine::transfer`].
    pub unsafe fn by_kernel(self, engine: &dyn Engine) -> Result<()> {
        let mut view = self.view.column_major();
        let (ty, numbers) = (ElementType::from(view.ty.kind), usize::from(view.ty.numbers));
        if view.is_contiguous_as(Layout::ColumnMajor) {
            view = Region::of_type(ty, view.address, view.len() * numbers, view.home);
        } else if numbers > 1 && view.ndim == MAX_AXES {
            // The next branch adds an axis for the numbers within an element. No axis is free, so each index along the
            // last axis is copied separately.
            let (last, each) = (MAX_AXES - 1, view.len() / view.lens[MAX_AXES - 1].max(1));
            return (0..view.lens[last]).try_for_each(|k| {
                let (host, view) = (
                    self.host.every(0, 1, k * each, each),
                    view.every(last, 1, k, 1).without(last),
                );
                // SAFETY: the caller's conditions.
                unsafe { Self { host, view, ..self }.by_kernel(engine) }
            });
        } else if numbers > 1 {
            let axes =
                view.axes().map(|(len, stride)| (len, stride.wrapping_mul(numbers as isize)));
            let of_numbers = Region { ty, layout: Layout::ColumnMajor, ..view };
            view = of_numbers.with_axes([(numbers, 1)].into_iter().chain(axes));
        }
        let mut next = 1;
        let host = Region { ty, ..self.host }.with_axes(view.axes().map(|(len, _)| {
            let stride = next;
            next *= len as isize;
            (len, stride)
        }));
        let (from, to) =
            if self.direction == Direction::FromHost { (host, view) } else { (view, host) };
        let mut arguments = Arguments::default();
        arguments.push(Role::Input, Source::Memory(from));
        arguments.push(Role::Output, Source::Memory(to));
        // SAFETY: the caller holds the borrows.
        let copy = |request: &mut Request| unsafe { run(engine, self.copy, &arguments, request) };
        Request::with(self.copy.signature, &arguments, |_, _| Ok(()), copy)
    }
}

pub(crate) fn out_of_memory(ty: ElementType, len: usize) -> Error {
    Error::OutOfMemory { bytes: len as u128 * ty.size() as u128 }
}

pub(crate) fn size_in_bytes(ty: ElementType, len: usize) -> Result<usize> {
    let bytes = len.checked_mul(ty.size()).filter(|&bytes| bytes <= isize::MAX as usize);
    bytes.ok_or_else(|| out_of_memory(ty, len))
}
