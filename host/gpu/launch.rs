//! Launches of a user's own kernel, with its arguments checked.

use super::driver::{self, Handle, LaunchConfig, call};
use super::{Function, Gpu, fitting};
use crate::engine::Engine;
use crate::region::Region;
use crate::{Access, Buffer, Error, Plain, Result, ViewOf};
use argand_kernels::skeleton::THREADS;
use std::ffi::c_void;
use std::ptr;

/// The grid and block of a launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// Blocks in x, y and z.
    pub grid: [u32; 3],
    /// Threads of a block in x, y and z.
    pub block: [u32; 3],
    /// Dynamic shared memory for each block.
    pub shared_bytes: u32,
}

impl Launch {
    /// A launch with no dynamic shared memory.
    pub const fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Self { grid, block, shared_bytes: 0 }
    }

    /// The same, with dynamic shared memory for each block, up to all that the card has.
    pub const fn with_shared_bytes(self, shared_bytes: u32) -> Self {
        Self { shared_bytes, ..self }
    }

    /// Blocks of 256 threads in x: enough for a thread an element, as far as CUDA allows.
    pub fn for_elements(count: usize) -> Self {
        let blocks = count.div_ceil(THREADS).clamp(1, i32::MAX as usize);
        Self::new([blocks as u32, 1, 1], [THREADS as u32, 1, 1])
    }
}

/// An argument of [`Gpu::launch`]. Numbers and pointers go by value, and a buffer or view as the
/// address of its first element. For any other type, see [`ByValue`].
pub trait Argument {
    #[doc(hidden)]
    fn passed(&self) -> Passed<'_>;
}

/// An argument as the driver takes it.
#[derive(Clone, Copy)]
pub struct Passed<'a> {
    bytes: *const c_void,
    size: usize,
    region: Option<&'a Region>,
}

impl<'a> Passed<'a> {
    pub(super) fn value<T>(value: &'a T) -> Self {
        Self { bytes: ptr::from_ref(value).cast(), size: size_of::<T>(), region: None }
    }

    pub(super) fn address_of(region: &'a Region) -> Self {
        Self { region: Some(region), ..Self::value(&region.address) }
    }
}

/// Passes the bytes of any value to a kernel: a `#[repr(C)]` struct, or a number in generic code.
#[derive(Clone, Copy, Debug)]
pub struct ByValue<T: Copy>(pub T);

macro_rules! by_value {
    ($($(for<$T:ident $(: $Bound:path)?>)? ($type:ty))+) => {$(
        impl $(<$T $(: $Bound)?>)? Argument for $type {
            fn passed(&self) -> Passed<'_> {
                Passed::value(self)
            }
        }
    )+};
}

by_value! {
    (bool) (u8) (u16) (u32) (u64) (usize) (i8) (i16) (i32) (i64) (isize)
    (f32) (f64) (crate::f16) (crate::bf16)
    (crate::Complex32) (crate::Complex64) (crate::ComplexF16) (crate::ComplexBf16)
    for<T> (*const T) for<T> (*mut T) for<T: Copy> (ByValue<T>)
}

#[cfg(feature = "cuda")]
by_value! {
    for<T: cust::memory::DeviceCopy> (cust::memory::DevicePointer<T>)
}

impl<T: Plain, A: Access> Argument for ViewOf<Gpu, T, A> {
    fn passed(&self) -> Passed<'_> {
        Passed::address_of(&self.region)
    }
}

impl<T: Plain> Argument for Buffer<Gpu, T> {
    fn passed(&self) -> Passed<'_> {
        Passed::address_of(&self.memory.region)
    }
}

impl Gpu {
    /// Queues a kernel of your own on this stream.
    ///
    /// The number and sizes of the arguments are checked against the PTX, and buffers and views
    /// against this device. For a kernel from `kernel!`, a [`Launcher`](crate::Launcher) checks their types too.
    ///
    /// ```no_run
    /// # use argand::{Backend, Complex32, Gpu, Launch};
    /// # const PTX: &str = "";
    /// let gpu = Gpu::new(0)?;
    /// let square = gpu.load_module(PTX)?.function("square")?;
    /// let mut z = gpu.zeros::<Complex32>(1000)?;
    /// let n = z.len();
    /// // SAFETY: the kernel takes a length, and that many elements.
    /// unsafe { gpu.launch(&square, Launch::for_elements(n), &[&n, &z.view_mut()])? };
    /// # Ok::<(), argand::Error>(())
    /// ```
    ///
    /// # Safety
    /// With these arguments and this grid, the kernel must touch only memory that it may.
    pub unsafe fn launch(
        &self,
        function: &Function,
        launch: Launch,
        arguments: &[&dyn Argument],
    ) -> Result<()> {
        // SAFETY: the caller's conditions.
        unsafe {
            self.launch_passed(function, launch, arguments.iter().map(|argument| argument.passed()))
        }
    }

    /// # Safety
    /// As for `launch`.
    pub(super) unsafe fn launch_passed<'a>(
        &self,
        function: &Function,
        launch: Launch,
        arguments: impl ExactSizeIterator<Item = Passed<'a>>,
    ) -> Result<()> {
        let (sizes, kernel) = (&function.entry.parameter_sizes, || function.name().to_owned());
        if function.module.context.handle != self.context.handle {
            return Err(Error::WrongContext { operand: "function" });
        }
        if arguments.len() != sizes.len() {
            return Err(Error::ArgumentCount {
                kernel: kernel(),
                expected: sizes.len(),
                found: arguments.len(),
            });
        }
        let mut addresses = Vec::with_capacity(arguments.len());
        for (index, (argument, &expected)) in arguments.zip(sizes).enumerate() {
            let Passed { bytes, size: found, region } = argument;
            if found != expected {
                return Err(Error::ArgumentSize { kernel: kernel(), index, expected, found });
            }
            region.map_or(Ok(()), |region| self.admit("argument", region))?;
            addresses.push(bytes);
        }
        let _current = self.context.enter()?;
        function.allow_shared_bytes(launch.shared_bytes)?;
        // SAFETY: the arguments fit the parameters, and the caller vouches for the rest.
        unsafe { self.enqueue(function.handle, launch, &addresses, false) }
    }

    /// Whether one of our own kernels may start before its predecessor has ended. This is off during a capture, where
    /// it would make a kind of graph edge that CUDA's older queries refuse.
    pub(super) fn starts_early(&self, is_capturing: bool) -> bool {
        fitting::kernels_wait(self.context.info.compute_capability) && !is_capturing
    }

    /// # Safety
    /// As for `launch`, and the context is current. A kernel that starts early waits by itself.
    pub(super) unsafe fn enqueue(
        &self,
        function: Handle,
        launch: Launch,
        arguments: &[*const c_void],
        starts_early: bool,
    ) -> Result<()> {
        let Launch { grid: grid @ [gx, gy, gz], block: block @ [bx, by, bz], shared_bytes } =
            launch;
        let (stream, arguments) = (self.queue.stream.handle, arguments.as_ptr());
        // SAFETY: the caller's conditions. The driver copies the arguments before it returns.
        unsafe {
            if starts_early {
                let (attributes, attribute_count) = (&raw const driver::MAY_START_EARLY, 1);
                let config =
                    LaunchConfig { grid, block, shared_bytes, stream, attributes, attribute_count };
                return call!(cuLaunchKernelEx(&config, function, arguments, ptr::null_mut()));
            }
            call!(cuLaunchKernel(
                function,
                gx,
                gy,
                gz,
                bx,
                by,
                bz,
                shared_bytes,
                stream,
                arguments,
                ptr::null_mut()
            ))
        }
    }
}
