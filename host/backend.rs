//! The list of calls that users make. Each only names its operation and its operands.

use crate::buffer::host_zeros;
use crate::engine::{Contents, Direction, Sealed};
use crate::error::{by_position, renaming};
use crate::region::{Home, Region};
use crate::typed::{self, Results};
use crate::{
    AsView, AsViewMut, Buffer, Coefficient, Coefficients, Complex32, ComplexFloat, Cpu, Element,
    Elements, Event, Explanation, Factor, Floating, FormulaOperands, FormulaResult, FullFloating,
    FullPrecision, InPlace, Inputs, Operation, Outputs, Pinned, PinnedRange, Plain, Result, Sample,
    Var, Widened, blocks, op, total::Total, transforms, var,
};
use std::fmt::Debug;

/// Any operand that lends elements for reading.
macro_rules! In { ($T:ty) => { &(impl AsView<Self, $T> + ?Sized) } }
/// Any operand that lends elements for writing.
macro_rules! Out { ($T:ty) => { &mut (impl AsViewMut<Self, $T> + ?Sized) } }

/// Where operations run: [`Cpu`](crate::Cpu), or `Gpu`. The same calls give the same bits on both.
///
/// ```
/// use argand::{Backend, Complex32, Cpu, c32, op};
///
/// fn energy<B: Backend>(b: &B, samples: &[Complex32]) -> argand::Result<f32> {
///     let mut x = b.upload(samples)?;
///     b.scale(c32(0.0, 2.0), &mut x)?;
///     b.map_in_place(op::Conj, &mut x)?;
///     Ok(b.dotc(&x, &x)?.re)
/// }
/// assert_eq!(energy(&Cpu::new(), &[c32(3.0, 4.0)])?, 100.0);
/// # Ok::<(), argand::Error>(())
/// ```
///
/// - Except in [`fuse`](Self::fuse), the operands all have one shape. A refused call has written nothing.
/// - A [`Coefficient`] is a value, or a vector with one element or one for each column.
/// - A reduction returns the total of the whole operand. Its `_into` form writes to the backend's
///   memory: the same total into one element, or each column's into an element for each column.
/// - On `Gpu`, calls queue on a stream and return. Those that hand back a value or copy pageable
///   memory wait.
#[allow(private_bounds, reason = "it hides the engine's methods")]
pub trait Backend: Sealed + Sized + Clone + Send + Sync + Debug + 'static {
    /// A buffer of zeros.
    fn zeros<T: Plain>(&self, len: usize) -> Result<Buffer<Self, T>> {
        self.allocate(T::TYPE, len, Contents::Zeros).map(Buffer::new)
    }

    /// A buffer that holds a copy of `host`.
    fn upload<T: Plain>(&self, host: &[T]) -> Result<Buffer<Self, T>> {
        let mut buffer = Buffer::new(self.allocate(T::TYPE, host.len(), Contents::Unset)?);
        self.write(host, &mut buffer).map(|()| buffer)
    }

    /// A copy of the elements, in the order of their layout and without padding.
    fn download<T: Plain>(&self, x: In!(T)) -> Result<Vec<T>> {
        let mut host = host_zeros(x.as_view().len())?;
        self.read(x, &mut host)?;
        Ok(host)
    }

    /// Copies from the host into an existing operand, in the order of its layout.
    fn write<T: Plain>(&self, host: &[T], out: Out!(T)) -> Result<()> {
        let (host, out) =
            (Region::vector(host.as_ptr(), host.len(), Home::Host), out.as_view_mut());
        // SAFETY: both are borrowed for this call, and `host` is not pinned.
        unsafe { typed::transfer::<Self, T>(host, out.region, Direction::FromHost).run(self) }
    }

    /// Copies an operand into existing host memory, in the order of its layout.
    fn read<T: Plain>(&self, x: In!(T), host: &mut [T]) -> Result<()> {
        let len = host.len();
        let (host, x) = (Region::vector(host.as_mut_ptr(), len, Home::Host), x.as_view());
        // SAFETY: both are borrowed for this call, and `host` is not pinned.
        unsafe { typed::transfer::<Self, T>(host, x.region, Direction::ToHost).run(self) }
    }

    /// Zeroed host memory for [`write_async`](Self::write_async) and
    /// [`read_async`](Self::read_async).
    fn pinned<T: Plain>(&self, len: usize) -> Result<Pinned<Self, T>> {
        Pinned::new(self, len)
    }

    /// Queues a copy from pinned memory, and returns at once.
    fn write_async<'a, T: Plain>(
        &self,
        host: impl Into<PinnedRange<'a, Self, T>>,
        out: Out!(T),
    ) -> Result<()> {
        // SAFETY: `out` is borrowed for writing.
        unsafe { host.into().copy(self, out.as_view_mut().region, Direction::FromHost) }
    }

    /// Queues a copy to pinned memory, and returns at once.
    fn read_async<'a, T: Plain>(
        &self,
        x: In!(T),
        host: impl Into<PinnedRange<'a, Self, T>>,
    ) -> Result<()> {
        // SAFETY: `x` is borrowed for reading.
        unsafe { host.into().copy(self, x.as_view().region, Direction::ToHost) }
    }

    /// The same device with a stream of its own, so that its copies overlap this one's kernels.
    ///
    /// A buffer may be used on either stream. Order its uses with [`record`](Self::record) and
    /// [`wait`](Self::wait), or the values in them are unspecified.
    fn new_stream(&self) -> Result<Self> {
        self.fork()
    }

    /// Records an event that completes once all the work queued on this stream so far has finished.
    fn record(&self) -> Result<Event<Self>> {
        self.mark().map(Event)
    }

    /// Makes later calls on this stream wait for an event. The host does not wait.
    fn wait(&self, event: &Event<Self>) -> Result<()> {
        self.wait_for(&event.0)
    }

    /// Waits for all calls so far, and reports a failure of any.
    fn synchronize(&self) -> Result<()> {
        self.drain()
    }

    /// Loads the kernels of an operation of your own, and checks that they were built from the same
    /// declaration. Formulas can then use the operation too. `Cpu` needs no PTX, and ignores it.
    ///
    /// # Safety
    /// `ptx` must be a compiler's output for kernels that `operation!` declared.
    unsafe fn load<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        _: Op,
        ptx: &str,
    ) -> Result<()> {
        // SAFETY: the caller's conditions.
        unsafe { self.load_kernels(Self::describe::<Op, I, O>(), ptx) }
    }

    /// Like [`load`](Self::load), for every operation in the PTX, at each of its types. Each is found
    /// by its name, and checked, at its first call.
    ///
    /// # Safety
    /// As for `load`.
    unsafe fn load_all(&self, ptx: &str) -> Result<()> {
        // SAFETY: the caller's conditions.
        unsafe { self.load_all_kernels(ptx) }
    }

    /// Runs a formula, as one kernel on the GPU. Each operand arrives as a [`Var`](crate::Var): lend it with `&` to
    /// read it, and with `&mut` to assign it. What the closure returns comes back as numbers.
    ///
    /// ```
    /// use argand::{Backend, Cpu, c32};
    ///
    /// let (b, alpha) = (Cpu::new(), c32(2.0, 0.0));
    /// let (mut r, q) = (b.upload(&[c32(5.0, 4.0)])?, b.upload(&[c32(1.0, 0.0)])?);
    /// let rr = b.fuse((&mut r, &q), |(r, q)| {
    ///     *r -= alpha * q;
    ///     r.norm_sqr().sum()
    /// })?;
    /// assert_eq!(rr, 25.0);
    /// # Ok::<(), argand::Error>(())
    /// ```
    ///
    /// The closure runs once a call, on the host, to record the formula. It sees its operands as they
    /// were before the call, except for what it has itself assigned.
    fn fuse<Types, O: FormulaOperands<Self, Types>, R: FormulaResult>(
        &self,
        operands: O,
        formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
    ) -> Result<R::Value> {
        var::fuse(self, operands, formula)
    }

    /// What [`fuse`](Self::fuse) would make of a formula: its passes over memory, the bytes that each
    /// moves, and its temporaries. Nothing is run or written.
    ///
    /// ```
    /// use argand::{Backend, Cpu};
    ///
    /// let b = Cpu::new();
    /// let mut x = b.zeros::<f32>(1 << 20)?;
    /// let explanation = b.explain((&mut x,), |(x,)| *x -= x.mean())?;
    /// assert_eq!(explanation.passes.len(), 2);
    /// println!("{explanation}");
    /// # Ok::<(), argand::Error>(())
    /// ```
    fn explain<Types, O: FormulaOperands<Self, Types>, R: FormulaResult>(
        &self,
        mut operands: O,
        formula: impl for<'v> FnOnce(O::Vars<'v>) -> R,
    ) -> Result<Explanation> {
        var::record(&mut operands, formula, |call, _| Explanation::of(call, self.costs()))
    }

    /// Runs any operation, and returns its total if it has one. The operands come in tuples, in the
    /// order of the declaration; [`InPlace`] makes an output an input too.
    ///
    /// ```
    /// use argand::{Backend, Cpu, InPlace, c32, op};
    ///
    /// let (x, mut y) = ([c32(1.0, 1.0)], [c32(0.5, 0.0)]);
    /// Cpu::new().apply(op::Axpy, (c32(2.0, 0.0),), (&x, InPlace::<0>), (&mut y,))?;
    /// assert_eq!(y, [c32(2.5, 2.0)]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    fn apply<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        _: Op,
        coefficients: impl Coefficients<Self, Op::Coefficients>,
        inputs: impl Inputs<Self, I, O>,
        outputs: impl Outputs<Self, O>,
    ) -> Result<<Op::Total as Total>::Value> {
        typed::apply::<Self, Op, I, O>(self, coefficients, inputs, outputs).map(Op::Total::value)
    }

    /// Like [`apply`](Self::apply), but writes the total to the backend's memory and does not wait.
    fn apply_into<Op: Operation<I, O>, I: Elements, O: Elements>(
        &self,
        _: Op,
        coefficients: impl Coefficients<Self, Op::Coefficients>,
        inputs: impl Inputs<Self, I, O>,
        outputs: impl Outputs<Self, O>,
        results: impl Outputs<Self, Results<Op, I, O>>,
    ) -> Result<()> {
        typed::apply_into::<Self, Op, I, O>(self, coefficients, inputs, outputs, results)
    }

    /// out = op(x).
    fn map<X: Element, Y: Element>(
        &self,
        op: impl Operation<(X,), (Y,), Coefficients = (), Total = ()>,
        x: In!(X),
        out: Out!(Y),
    ) -> Result<()> {
        self.apply(op, (), (x,), (out,)).map_err(by_position(op, &["x"], &["out"]))
    }

    /// y = op(y).
    fn map_in_place<Y: Element>(
        &self,
        op: impl Operation<(Y,), (Y,), Coefficients = (), Total = ()>,
        y: Out!(Y),
    ) -> Result<()> {
        self.apply(op, (), (InPlace::<0>,), (y,)).map_err(by_position(op, &["y"], &["y"]))
    }

    /// out = op(x, y).
    fn zip<X: Element, Y: Element, W: Element>(
        &self,
        op: impl Operation<(X, Y), (W,), Coefficients = (), Total = ()>,
        x: In!(X),
        y: In!(Y),
        out: Out!(W),
    ) -> Result<()> {
        self.apply(op, (), (x, y), (out,)).map_err(by_position(op, &["x", "y"], &["out"]))
    }

    /// y = op(y, x).
    fn zip_in_place<Y: Element, X: Element>(
        &self,
        op: impl Operation<(Y, X), (Y,), Coefficients = (), Total = ()>,
        y: Out!(Y),
        x: In!(X),
    ) -> Result<()> {
        self.apply(op, (), (InPlace::<0>, x), (y,)).map_err(by_position(op, &["y", "x"], &["y"]))
    }

    /// out = x·y.
    fn mul<Z: Floating>(&self, x: In!(Z), y: In!(Z), out: Out!(Z)) -> Result<()> {
        self.zip(op::Mul, x, y, out)
    }

    /// out = conj(x)·y.
    fn mul_conj<Z: Floating>(&self, x: In!(Z), y: In!(Z), out: Out!(Z)) -> Result<()> {
        self.zip(op::MulConj, x, y, out)
    }

    /// out = conj(x).
    fn conj<Z: Floating>(&self, x: In!(Z), out: Out!(Z)) -> Result<()> {
        self.map(op::Conj, x, out)
    }

    /// Sets every element to `value`.
    fn fill<T: Element>(&self, value: impl Coefficient<Self, T>, out: Out!(T)) -> Result<()> {
        self.apply(op::Fill, (value,), (), (out,))
    }

    /// out = x.
    fn copy<T: Element>(&self, x: In!(T), out: Out!(T)) -> Result<()> {
        self.map(op::Copy, x, out)
    }

    /// Exchanges the elements of `x` and `y`.
    fn swap<Z: Floating>(&self, x: Out!(Z), y: Out!(Z)) -> Result<()> {
        self.apply(op::Swap, (), (InPlace::<0>, InPlace::<1>), (x, y))
            .map_err(renaming(&[("x_out", "x"), ("y_out", "y")]))
    }

    /// out = x, in `out`'s precision. A real `out` takes the real part.
    fn cast<Z: Floating, W: Floating>(&self, x: In!(Z), out: Out!(W)) -> Result<()> {
        self.map(op::Cast, x, out)
    }

    /// out = scale·x, for a radio's integer samples. Unsigned ones are first centred on 127.5.
    fn cast_scaled<S: Sample>(
        &self,
        scale: impl Coefficient<Self, f32>,
        x: In!(S),
        out: Out!(Complex32),
    ) -> Result<()> {
        self.apply(op::CastScaled, (scale,), (x,), (out,))
    }

    /// Splits `x` into its real and imaginary parts.
    fn split<Z: ComplexFloat>(
        &self,
        x: In!(Z),
        re: Out!(Z::Real),
        im: Out!(Z::Real),
    ) -> Result<()> {
        self.apply(op::Split, (), (x,), (re, im))
    }

    /// out = re + im·i.
    fn join<Z: ComplexFloat>(
        &self,
        re: In!(Z::Real),
        im: In!(Z::Real),
        out: Out!(Z),
    ) -> Result<()> {
        self.apply(op::Join, (), (re, im), (out,))
    }

    /// y = α·y, for a complex or a real α. It multiplies even by 0, so a NaN stays.
    fn scale<Z: Floating, A: Factor<Z::Scalar>>(
        &self,
        alpha: impl Coefficient<Self, A>,
        y: Out!(Z),
    ) -> Result<()> {
        typed::scale(self, alpha, y.as_view_mut()).map_err(renaming(&[("out", "y")]))
    }

    /// y = y + α·x. With α = 0 it changes nothing, even where `x` is a NaN.
    fn axpy<Z: Floating>(
        &self,
        alpha: impl Coefficient<Self, Widened<Z>>,
        x: In!(Z),
        y: Out!(Z),
    ) -> Result<()> {
        self.apply(op::Axpy, (alpha,), (x, InPlace::<0>), (y,)).map_err(renaming(&[("out", "y")]))
    }

    /// y = α·x + β·y. An operand whose coefficient is 0 is not read.
    fn axpby<Z: Floating>(
        &self,
        alpha: impl Coefficient<Self, Widened<Z>>,
        x: In!(Z),
        beta: impl Coefficient<Self, Widened<Z>>,
        y: Out!(Z),
    ) -> Result<()> {
        self.apply(op::Axpby, (alpha, beta), (x, InPlace::<0>), (y,))
            .map_err(renaming(&[("out", "y")]))
    }

    /// z = α·x + β·y + γ·z. An operand whose coefficient is 0 is not read.
    fn axpbypcz<Z: Floating>(
        &self,
        alpha: impl Coefficient<Self, Widened<Z>>,
        x: In!(Z),
        beta: impl Coefficient<Self, Widened<Z>>,
        y: In!(Z),
        gamma: impl Coefficient<Self, Widened<Z>>,
        z: Out!(Z),
    ) -> Result<()> {
        self.apply(op::Axpbypcz, (alpha, beta, gamma), (x, y, InPlace::<0>), (z,))
            .map_err(renaming(&[("out", "z")]))
    }

    /// out = α·x·y.
    fn mult<Z: Floating>(
        &self,
        alpha: impl Coefficient<Self, Widened<Z>>,
        x: In!(Z),
        y: In!(Z),
        out: Out!(Z),
    ) -> Result<()> {
        self.apply(op::Mult, (alpha,), (x, y), (out,))
    }

    /// The plane rotation (x, y) = (c·x + s·y, c·y − conj(s)·x).
    fn rot<Z: Floating>(
        &self,
        x: Out!(Z),
        y: Out!(Z),
        c: impl Coefficient<Self, Z::Scalar>,
        s: impl Coefficient<Self, Widened<Z>>,
    ) -> Result<()> {
        self.apply(op::Rot, (c, s), (InPlace::<0>, InPlace::<1>), (x, y))
            .map_err(renaming(&[("x_out", "x"), ("y_out", "y")]))
    }

    /// out = xⁿ.
    fn powi<Z: FullFloating>(
        &self,
        x: In!(Z),
        n: impl Coefficient<Self, i32>,
        out: Out!(Z),
    ) -> Result<()> {
        self.apply(op::Powi, (n,), (x,), (out,)).map_err(renaming(&[("power", "n")]))
    }

    /// out = xᵃ, for a real a.
    fn powf<Z: FullFloating>(
        &self,
        x: In!(Z),
        a: impl Coefficient<Self, Z::Magnitude>,
        out: Out!(Z),
    ) -> Result<()> {
        self.apply(op::Powf, (a,), (x,), (out,)).map_err(renaming(&[("power", "a")]))
    }

    /// Shifts a signal in frequency: row k is multiplied by cis(phase + k·step). Returns the phase
    /// of the row after the last, for the stream's next piece.
    ///
    /// Both count in 2⁻⁶⁴ of a turn and wrap exactly, so the stream never drifts. For f cycles a
    /// sample, between -½ and ½, the step is `(f * 2f64.powi(64)) as i64 as u64`.
    fn mix<Z: ComplexFloat>(&self, phase: u64, step: u64, x: In!(Z), out: Out!(Z)) -> Result<u64> {
        let x = x.as_view();
        self.apply(op::Mix, (phase, step), (x,), (out,))?;
        Ok(phase.wrapping_add(step.wrapping_mul(x.shape().0 as u64)))
    }

    /// [`mix`](Self::mix), in place.
    fn mix_in_place<Z: ComplexFloat>(&self, phase: u64, step: u64, y: Out!(Z)) -> Result<u64> {
        let rows = y.as_view().shape().0;
        self.apply(op::Mix, (phase, step), (InPlace::<0>,), (y,))
            .map_err(renaming(&[("out", "y")]))?;
        Ok(phase.wrapping_add(step.wrapping_mul(rows as u64)))
    }

    /// Σ x, as accurate as if computed in twice the precision and rounded once.
    fn sum<Z: Floating>(&self, x: In!(Z)) -> Result<Widened<Z>> {
        self.apply(op::Sum, (), (x,), ())
    }

    /// Σ conj(x)·y, as accurate as [`sum`](Self::sum).
    fn dotc<Z: Floating>(&self, x: In!(Z), y: In!(Z)) -> Result<Widened<Z>> {
        self.apply(op::Dotc, (), (x, y), ())
    }

    /// Σ x·y, as accurate as [`sum`](Self::sum).
    fn dotu<Z: Floating>(&self, x: In!(Z), y: In!(Z)) -> Result<Widened<Z>> {
        self.apply(op::Dotu, (), (x, y), ())
    }

    /// √Σ |x|², which neither overflows nor underflows on the way.
    fn nrm2<Z: Floating>(&self, x: In!(Z)) -> Result<Z::Scalar> {
        self.apply(op::Nrm2, (), (x,), ())
    }

    /// Σ |re| + |im|.
    fn asum<Z: Floating>(&self, x: In!(Z)) -> Result<Z::Scalar> {
        self.apply(op::Asum, (), (x,), ())
    }

    /// The index, from 0, of the first largest |re| + |im|. A NaN wins. `None` if `x` is empty.
    fn iamax<Z: Floating>(&self, x: In!(Z)) -> Result<Option<usize>> {
        self.apply(op::Iamax, (), (x,), ())
    }

    /// The index and size of the first largest modulus. A NaN wins. `None` if `x` is empty.
    fn peak<Z: Floating>(&self, x: In!(Z)) -> Result<Option<(usize, Z::Scalar)>> {
        self.apply(op::Peak, (), (x,), ())
    }

    /// S = XᴴY, for blocks X of n × m and Y of n × k. The error does not grow with n. If `x` and `y`
    /// are the same elements, S is exactly Hermitian, and up to 32 columns they are read once.
    ///
    /// ```
    /// use argand::{Backend, Complex32, Cpu, Layout, c32};
    ///
    /// let b = Cpu::new();
    /// let (x, mut s) = (b.upload(&[c32(1.0, 0.0), c32(0.0, 2.0)])?, b.zeros::<Complex32>(4)?);
    /// let x = x.view().block(1, 2, 2, Layout::RowMajor)?;
    /// b.block_dotc(&x, &x, &mut s.view_mut().shaped([2, 2])?)?;
    /// assert_eq!(b.download(&s)?, [c32(1.0, 0.0), c32(0.0, 2.0), c32(0.0, -2.0), c32(4.0, 0.0)]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    fn block_dotc<Z: FullPrecision>(&self, x: In!(Z), y: In!(Z), s: Out!(Z)) -> Result<()> {
        blocks::dot(self, Var::block_dotc, [x.as_view(), y.as_view()], s.as_view_mut())
    }

    /// S = XᵀY: [`block_dotc`](Self::block_dotc) with no conjugation.
    fn block_dotu<Z: FullPrecision>(&self, x: In!(Z), y: In!(Z), s: Out!(Z)) -> Result<()> {
        blocks::dot(self, Var::block_dotu, [x.as_view(), y.as_view()], s.as_view_mut())
    }

    /// Y = α·X·S + β·Y, for X of n × m and S of m × k. With β = 0, Y is not read.
    fn block_axpby<Z: FullPrecision>(
        &self,
        alpha: impl Coefficient<Self, Z>,
        x: In!(Z),
        s: In!(Z),
        beta: impl Coefficient<Self, Z>,
        y: Out!(Z),
    ) -> Result<()> {
        let (coefficients, factors) = ([alpha.source(), beta.source()], [x.as_view(), s.as_view()]);
        // SAFETY: both coefficients are of this type, and live until this returns.
        unsafe { blocks::axpby(self, coefficients, factors, y.as_view_mut()) }
    }

    /// X = X·S, for a square S. Beyond 32 columns it takes a temporary copy of X.
    fn block_scale<Z: FullPrecision>(&self, s: In!(Z), x: Out!(Z)) -> Result<()> {
        blocks::scale(self, s.as_view(), x.as_view_mut())
    }

    /// The Fourier transform along some axes, as [`Var::fftn`] gives it. To transform in place, or with other work
    /// around it, use [`fuse`](Self::fuse).
    ///
    /// ```
    /// use argand::{Backend, Complex32, Cpu, c32};
    ///
    /// let b = Cpu::new();
    /// let (x, mut y) = (b.upload(&[c32(3.0, 0.0), c32(1.0, 1.0)])?, b.zeros::<Complex32>(2)?);
    /// b.fft([0], &x, &mut y)?;
    /// assert_eq!(b.download(&y)?, [c32(4.0, 1.0), c32(2.0, -1.0)]);
    /// # Ok::<(), argand::Error>(())
    /// ```
    fn fft<Z: ComplexFloat>(
        &self,
        axes: impl AsRef<[usize]>,
        x: In!(Z),
        out: Out!(Z),
    ) -> Result<()> {
        transforms::call(self, |x| x.fftn(axes), x.as_view(), out.as_view_mut())
    }

    /// The inverse of [`fft`](Self::fft), which divides by the product of the axes' lengths.
    fn ifft<Z: ComplexFloat>(
        &self,
        axes: impl AsRef<[usize]>,
        x: In!(Z),
        out: Out!(Z),
    ) -> Result<()> {
        transforms::call(self, |x| x.ifftn(axes), x.as_view(), out.as_view_mut())
    }

    /// [`sum`](Self::sum), into the backend's memory.
    fn sum_into<Z: Floating>(&self, x: In!(Z), result: Out!(Widened<Z>)) -> Result<()> {
        self.apply_into(op::Sum, (), (x,), (), (result,))
    }

    /// [`dotc`](Self::dotc), into the backend's memory.
    fn dotc_into<Z: Floating>(&self, x: In!(Z), y: In!(Z), result: Out!(Widened<Z>)) -> Result<()> {
        self.apply_into(op::Dotc, (), (x, y), (), (result,))
    }

    /// [`dotu`](Self::dotu), into the backend's memory.
    fn dotu_into<Z: Floating>(&self, x: In!(Z), y: In!(Z), result: Out!(Widened<Z>)) -> Result<()> {
        self.apply_into(op::Dotu, (), (x, y), (), (result,))
    }

    /// [`nrm2`](Self::nrm2), into the backend's memory.
    fn nrm2_into<Z: Floating>(&self, x: In!(Z), result: Out!(Z::Scalar)) -> Result<()> {
        self.apply_into(op::Nrm2, (), (x,), (), (result,))
    }

    /// [`asum`](Self::asum), into the backend's memory.
    fn asum_into<Z: Floating>(&self, x: In!(Z), result: Out!(Z::Scalar)) -> Result<()> {
        self.apply_into(op::Asum, (), (x,), (), (result,))
    }

    /// [`iamax`](Self::iamax), into the backend's memory. No elements give `u64::MAX`.
    fn iamax_into<Z: Floating>(&self, x: In!(Z), index: Out!(u64)) -> Result<()> {
        self.apply_into(op::Iamax, (), (x,), (), (index,))
    }

    /// [`peak`](Self::peak), into the backend's memory. No elements give `u64::MAX` and 0.
    fn peak_into<Z: Floating>(
        &self,
        x: In!(Z),
        index: Out!(u64),
        size: Out!(Z::Scalar),
    ) -> Result<()> {
        self.apply_into(op::Peak, (), (x,), (), (index, size))
    }
}

impl Backend for Cpu {}
