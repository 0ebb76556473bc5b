//! What `Cpu` and `Gpu` each provide. Every method of `Backend` is written once, on top of this.

use crate::request::{Arguments, Request};
use crate::view::Region;
use crate::{Buffer, Element, Elements, Error, Operation, Result};
use argand_kernels::Signature;
use argand_kernels::total::Total;
use std::time::Duration;

pub type Results<Op, I, O> = <<Op as Operation<I, O>>::Total as Total>::Results;

pub trait Engine: Sized + Clone + Send + Sync + std::fmt::Debug + 'static {
    type Marker: Marker;

    fn allocate_zeros<T: Element>(&self, len: usize) -> Result<Buffer<Self, T>>;

    /// Zeroed host memory that the backend can copy from and to on its own, and its owner.
    fn allocate_pinned<T: Element>(&self, len: usize) -> Result<(Region, Box<dyn Send + Sync>)>;

    /// Refuses memory that this backend cannot reach.
    fn admit(&self, operand: &'static str, region: &Region) -> Result<()>;

    /// Queues an operation.
    ///
    /// # Safety
    /// The request was made for this operation, and its operands are still borrowed.
    unsafe fn run<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        values: Op::Coefficients,
        request: &Request,
    ) -> Result<()>;

    /// Runs an operation whose request has no results, and waits for its total.
    ///
    /// # Safety
    /// As for `run`.
    unsafe fn run_for_total<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        values: Op::Coefficients,
        request: Request,
    ) -> Result<Results<Op, I, O>>;

    /// Copies between a view and as many elements of host memory. It returns once it is done with
    /// host memory that is not pinned.
    ///
    /// # Safety
    /// Both are valid, and borrowed as `direction` needs. Pinned memory stays so until the stream
    /// has passed this point.
    unsafe fn transfer<T: Element>(
        &self,
        host: Region,
        view: Region,
        direction: Direction,
    ) -> Result<()>;

    /// # Safety
    /// As for `Backend::load`.
    unsafe fn load_kernels<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        ptx: &str,
    ) -> Result<()>;

    fn fork(&self) -> Result<Self>;
    fn mark(&self) -> Result<Self::Marker>;
    fn wait_for(&self, marker: &Self::Marker) -> Result<()>;
    fn drain(&self) -> Result<()>;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    FromHost,
    ToHost,
}

/// A point in a stream.
pub trait Marker: Send + Sync + std::fmt::Debug {
    fn is_reached(&self) -> Result<bool>;
    fn wait(&self) -> Result<()>;
    fn since(&self, earlier: &Self) -> Result<Duration>;
}

pub fn admit_call(
    engine: &impl Engine,
    signature: &Signature,
    arguments: &Arguments,
) -> Result<Request> {
    Request::new(signature, arguments, &|name, region| engine.admit(name, region))
}

pub fn admit_transfer(engine: &impl Engine, host: &Region, view: &Region) -> Result<()> {
    if host.len() != view.len() {
        return Err(Error::LengthMismatch {
            operand: "host",
            expected: view.len(),
            found: host.len(),
        });
    }
    engine.admit("view", view)
}

/// Copies between a view and packed memory that the backend's kernels can reach.
///
/// # Safety
/// As for [`Engine::transfer`].
pub unsafe fn copy_by_kernel<B: Engine, T: Element>(
    engine: &B,
    packed: Region,
    view: Region,
    direction: Direction,
) -> Result<()> {
    use crate::op::Copy;
    use crate::operands::{Regions, Source};

    let view = view.column_major();
    let packed = packed.block(view.shape(), view.rows, view.layout, true)?;
    let (from, to) = if direction == Direction::FromHost { (packed, view) } else { (view, packed) };
    let arguments = Arguments {
        coefficients: Regions::default(),
        inputs: [Some(Source::Own(from)), None, None, None],
        outputs: Regions([Some(to), None, None, None]),
        results: Regions::default(),
    };
    let request =
        Request::new(&<Copy as Operation<(T,), (T,)>>::SIGNATURE, &arguments, &|_, _| Ok(()))?;
    // SAFETY: the caller holds the borrows.
    unsafe { engine.run::<Copy, (T,), (T,)>((), &request) }
}
