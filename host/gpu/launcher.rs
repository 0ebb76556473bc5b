//! Launches of a kernel from `kernel!`, whose arguments the compiler checks.

use super::launch::Passed;
use super::{Function, Gpu, Launch, Module};
use crate::region::Region;
use crate::{AsView, AsViewMut, Error, Plain, Result, View, ViewMut};
use argand_kernels::{Stem, Takes, TypedKernel, fingerprint_of};
use std::fmt;
use std::marker::PhantomData;

/// A kernel that `kernel!` declared, from [`Module::launcher`]. It takes only arguments that suit its parameters.
///
/// ```no_run
/// use argand::{Backend, Complex32, Gpu, Launch};
///
/// mod kernels {
///     use argand_kernels::{Complex32, kernel, thread};
///
///     kernel! {
///         pub unsafe fn square(n: usize, x: *const Complex32, out: *mut Complex32) {
///             for k in thread::grid_stride(n) {
///                 unsafe { *out.add(k) = *x.add(k) * *x.add(k) };
///             }
///         }
///     }
/// }
///
/// # const PTX: &str = "";
/// let gpu = Gpu::new(0)?;
/// let square = gpu.load_module(PTX)?.launcher::<kernels::square>()?;
/// let (x, mut out) = (gpu.zeros::<Complex32>(1000)?, gpu.zeros(1000)?);
/// // SAFETY: both buffers have that many elements.
/// unsafe { square.launch(&gpu, Launch::for_elements(x.len()), (x.len(), &x, &mut out))? };
/// # Ok::<(), argand::Error>(())
/// ```
///
/// A buffer of another type does not compile:
///
/// ```compile_fail,E0277
/// # use argand::*;
/// # argand_kernels::kernel! { pub unsafe fn clear(z: *mut Complex32) {} }
/// fn call(gpu: &Gpu, kernel: Launcher<clear>, counts: &mut Buffer<Gpu, u32>) -> Result<()> {
///     unsafe { kernel.launch(gpu, Launch::for_elements(1), (counts,)) }
/// }
/// ```
///
/// Nor does a shared borrow as an output:
///
/// ```compile_fail,E0277
/// # use argand::*;
/// # argand_kernels::kernel! { pub unsafe fn clear(z: *mut Complex32) {} }
/// fn call(gpu: &Gpu, kernel: Launcher<clear>, z: &Buffer<Gpu, Complex32>) -> Result<()> {
///     unsafe { kernel.launch(gpu, Launch::for_elements(1), (z,)) }
/// }
/// ```
pub struct Launcher<K> {
    function: Function,
    kernel: PhantomData<fn() -> K>,
}

impl Module {
    /// Looks up a kernel by the type that `kernel!` declared beside it, and checks that it was built from the same
    /// parameters. Keep the result: a launch then looks nothing up.
    pub fn launcher<K: TypedKernel>(&self) -> Result<Launcher<K>> {
        let function = self.function(&Stem(K::NAME, K::TYPES).to_string())?;
        if function.entry.fingerprint != Some(fingerprint_of(K::PARAMETERS)) {
            return Err(Error::SignatureMismatch {
                kernel: function.entry.name,
                declared: K::PARAMETERS.into(),
            });
        }
        Ok(Launcher { function, kernel: PhantomData })
    }
}

impl<K> Launcher<K> {
    /// Queues it on a stream, with a tuple of [`TypedArgument`]s.
    ///
    /// # Safety
    /// With these arguments and this grid, the kernel must touch only memory that it may.
    pub unsafe fn launch<P>(
        &self,
        gpu: &Gpu,
        launch: Launch,
        mut arguments: impl TypedArguments<P>,
    ) -> Result<()>
    where
        K: Takes<P>,
    {
        let lent = arguments.lend();
        for (index, argument) in lent.iter().enumerate() {
            if let Lent(Held::Memory(region)) = argument
                && !(region.is_empty() || region.is_contiguous_as(region.layout))
            {
                let (kernel, strides) =
                    (self.function.name().into(), region.strides[..region.ndim].into());
                return Err(Error::ArgumentStrides { kernel, index, strides });
            }
        }
        let passed = lent.iter().map(|Lent(held)| match held {
            Held::Value(passed) => *passed,
            Held::Memory(region) => Passed::address_of(region),
        });
        // SAFETY: the caller's conditions.
        unsafe { gpu.launch_passed(&self.function, launch, passed) }
    }

    /// The same kernel, for [`Gpu::launch`] or the driver.
    pub fn function(&self) -> &Function {
        &self.function
    }
}

impl<K> Clone for Launcher<K> {
    fn clone(&self) -> Self {
        Self { function: self.function.clone(), kernel: PhantomData }
    }
}

impl<K> fmt::Debug for Launcher<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Launcher").field(&self.function.name()).finish()
    }
}

/// What a [`Launcher`] takes for a parameter of type `P`.
///
/// | parameter | argument |
/// | --- | --- |
/// | `*const T` | a borrowed buffer of `T`s, or a view of adjacent ones |
/// | `*mut T` | the same, borrowed mutably |
/// | any type, those two included | a value of that very type |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be given for a kernel's parameter of type `{P}`",
    note = "`*const T` takes a buffer or view of `T`s, `*mut T` takes one that is borrowed mutably, and any other parameter takes its own type"
)]
pub trait TypedArgument<P> {
    #[doc(hidden)]
    fn lend(&mut self) -> Lent<'_>;
}

/// A tuple of up to 32 [`TypedArgument`]s, for parameters whose types are in the tuple `P`.
#[diagnostic::on_unimplemented(message = "the kernel takes a tuple that suits `{P}`, not `{Self}`")]
pub trait TypedArguments<P> {
    #[doc(hidden)]
    fn lend(&mut self) -> Vec<Lent<'_>>;
}

/// An argument, while it is borrowed.
pub struct Lent<'a>(Held<'a>);

enum Held<'a> {
    Value(Passed<'a>),
    Memory(Region),
}

/// Any value may be passed as itself. The `'static` bound keeps out most references to host memory, which a kernel
/// cannot use.
impl<T: Copy + 'static> TypedArgument<T> for T {
    fn lend(&mut self) -> Lent<'_> {
        Lent(Held::Value(Passed::value(self)))
    }
}

macro_rules! pointers {
    ($([$($generics:tt)*] $Argument:ty => $Pointer:ty: $this:ident => $view:expr;)+) => {$(
        impl<T: Plain, $($generics)*> TypedArgument<$Pointer> for $Argument {
            fn lend(&mut self) -> Lent<'_> {
                let $this = self;
                Lent(Held::Memory($view.region))
            }
        }
    )+};
}

pointers! {
    [V: AsView<Gpu, T> + ?Sized] &V => *const T: memory => V::as_view(memory);
    [V: AsView<Gpu, T> + ?Sized] &mut V => *const T: memory => V::as_view(memory);
    [] View<'_, Gpu, T> => *const T: view => view;
    [] ViewMut<'_, Gpu, T> => *const T: view => view;
    [V: AsViewMut<Gpu, T> + ?Sized] &mut V => *mut T: memory => V::as_view_mut(memory);
    [] ViewMut<'_, Gpu, T> => *mut T: view => view;
}

/// Implements `TypedArguments` for every suffix of the list.
macro_rules! tuples {
    () => {
        tuples!(@one);
    };
    ($P:ident $A:ident $($rest:ident)*) => {
        tuples!(@one $P $A $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($P:ident $A:ident)*) => {
        impl<$($P, $A: TypedArgument<$P>),*> TypedArguments<($($P,)*)> for ($($A,)*) {
            #[allow(non_snake_case, reason = "each member is named after its type")]
            fn lend(&mut self) -> Vec<Lent<'_>> {
                let ($($A,)*) = self;
                vec![$($A.lend()),*]
            }
        }
    };
}

tuples! {
    P0 A0 P1 A1 P2 A2 P3 A3 P4 A4 P5 A5 P6 A6 P7 A7 P8 A8 P9 A9 P10 A10 P11 A11 P12 A12 P13 A13 P14 A14 P15 A15
    P16 A16 P17 A17 P18 A18 P19 A19 P20 A20 P21 A21 P22 A22 P23 A23 P24 A24 P25 A25 P26 A26 P27 A27 P28 A28
    P29 A29 P30 A30 P31 A31
}
