//! Why a call was refused, or failed.

use crate::{ElementKind, Elements, Operation};
use argand_kernels::{Group, Signature};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused, or failed. A refused call has written nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant and fields mean")]
pub enum Error {
    #[error("`{operand}` has {found} elements, but the call needs {expected}")]
    LengthMismatch { operand: &'static str, expected: usize, found: usize },

    #[error(
        "`{operand}` is {} × {}, but the call needs {} × {}{}",
        found.0, found.1, expected.0, expected.1, broadcast_hint(*expected, *found)
    )]
    ShapeMismatch { operand: &'static str, expected: (usize, usize), found: (usize, usize) },

    #[error("`{operand}` has {found} elements, but needs 1, or one for each of {columns} columns")]
    NotOnePerColumn { operand: &'static str, columns: usize, found: usize },

    #[error(
        "the output `{output}` overlaps `{other}`; to write over an input, use an in-place call"
    )]
    Overlap { output: &'static str, other: &'static str },

    #[error("the view needs {start}..{end}, but only 0..{len} exists")]
    OutOfBounds { start: u128, end: u128, len: usize },

    #[error("a view of {rows} × {columns} elements is too large to address")]
    TooLarge { rows: usize, columns: usize },

    #[error("a stride of {stride} names an output element twice; it must be at least {least}")]
    RepeatedElement { stride: usize, least: usize },

    #[error("this needs a vector, but the view has {columns} columns")]
    NotAVector { columns: usize },

    #[error("this needs adjacent elements, but the view's stride is {stride}")]
    NotContiguous { stride: isize },

    #[error("{address:#x} is not a multiple of {}, as {} needs", kind.size(), kind.name())]
    Misaligned { address: usize, kind: ElementKind },

    #[error("{bytes} bytes are not a whole number of {} elements", kind.name())]
    PartialElement { bytes: usize, kind: ElementKind },

    /// `bytes` is 0 where the driver wanted memory of its own, as for a context or a stream.
    #[error("out of memory: {}", shortage(*bytes))]
    OutOfMemory { bytes: u128 },

    #[error(
        "the CUDA driver that was loaded is the toolkit's stub (code 34); \
         install NVIDIA's driver, and keep `stubs` folders out of LD_LIBRARY_PATH"
    )]
    StubDriver,

    #[error(
        "the CUDA driver sees no device (code 100); check `nvidia-smi` and CUDA_VISIBLE_DEVICES"
    )]
    NoDevice,

    #[error("there is no device {ordinal}: the driver sees {count}")]
    NoSuchDevice { ordinal: u32, count: u32 },

    #[error(
        "PTX ISA {}.{} needs a driver for CUDA {}.{} or later, but this one is for {}.{}",
        isa.0, isa.1, needed.0, needed.1, found.0, found.1
    )]
    DriverTooOld { isa: (u32, u32), needed: (u32, u32), found: (u32, u32) },

    #[error("the PTX needs a GPU of sm_{needed} or later, but this one is sm_{found}")]
    DeviceTooOld { needed: u32, found: u32 },

    #[error("the driver could not compile the PTX (code {code}): {log}")]
    Jit { code: u32, log: String },

    #[error("the PTX has no kernel `{name}`; it has [{}]", available.join(", "))]
    NoSuchKernel { name: String, available: Vec<String> },

    #[error("`{kernel}` takes {expected} arguments, but {found} were given")]
    ArgumentCount { kernel: String, expected: usize, found: usize },

    #[error("argument {index} of `{kernel}` takes {expected} bytes, but {found} were given")]
    ArgumentSize { kernel: String, index: usize, expected: usize, found: usize },

    #[error(
        "`{kernel}` in the PTX was not built from the host's declaration, {declared}; rebuild it"
    )]
    SignatureMismatch { kernel: String, declared: String },

    #[error("the operation `{name}` has no kernel yet; give its PTX to `Backend::load` first")]
    NotLoaded { name: &'static str },

    #[error("`{operand}` belongs to another device or CUDA context")]
    WrongContext { operand: &'static str },

    #[error("`{operand}` is at {address:#x}, which is not memory that the GPU can reach")]
    NotDeviceMemory { operand: &'static str, address: usize },

    #[error("{what} cannot be recorded in a graph, and the stream is being captured")]
    Capturing { what: &'static str },

    #[error("{call} failed with {name} (code {code})")]
    Driver { call: &'static str, code: u32, name: String },

    #[error("NVIDIA's driver is not installed: {library} did not load ({why})")]
    NoDriver { library: &'static str, why: String },

    #[error("`{operand}` holds {}, but the call needs {}", found.name(), expected.name())]
    TypeMismatch { operand: &'static str, expected: ElementKind, found: ElementKind },

    #[error("{bytes} bytes are not a whole number of arrays of {element_bytes} bytes")]
    PartialArray { bytes: usize, element_bytes: usize },

    #[error("the view starts {elements} elements before its vector does")]
    BeforeTheStart { elements: u128 },

    #[error("there are {found} axes, but this takes at most {most}")]
    TooManyAxes { found: usize, most: usize },

    #[error("there is no axis {axis}: `{operand}` has {ndim}")]
    NoSuchAxis { operand: String, axis: usize, ndim: usize },

    #[error("{axes:?} does not name each of {ndim} axes once")]
    NotAPermutation { axes: Vec<usize>, ndim: usize },

    #[error("`{operand}` has the shape {found:?}, which does not fit {expected:?} of `{other}`")]
    Broadcast { operand: String, found: Vec<usize>, other: String, expected: Vec<usize> },

    #[error(
        "`{operand}` is an output, but the formula never assigns it; lend it with `&` to read it"
    )]
    NeverAssigned { operand: &'static str },

    #[error(
        "the formula returns `{operand}`, of the shape {found:?}; return a total, or assign it to an output"
    )]
    NotOneElement { operand: String, found: Vec<usize> },

    #[error("`{operand}` has no elements there, and so no largest or smallest")]
    NoElements { operand: String },

    #[error("the formula has {found} {what}, but may have at most {most}")]
    FormulaTooLarge { what: &'static str, found: usize, most: usize },

    #[error("the formula uses a `Var` that was made outside its closure")]
    StrayVar,

    #[error("`{operand}` has the shape {found:?}, but a factor of a product has two axes")]
    NotABlock { operand: String, found: Vec<usize> },

    #[error("the axis {axis} is named twice")]
    RepeatedAxis { axis: usize },

    #[error("there is nothing to join: the list of values is empty")]
    NothingToJoin,

    #[error(
        "a value of the shape {own:?} was assigned by `=` to `{output}`, of the shape {broadcast:?}, and \
         either may be meant where it is used again; write `output.assign(value)`, which keeps them apart"
    )]
    AmbiguousShape { output: &'static str, own: Vec<usize>, broadcast: Vec<usize> },

    #[error(
        "a derivative is taken by a value that `=` assigned to `{output}`, and either may be meant; write \
         `output.assign(value)`, which keeps them apart"
    )]
    AmbiguousDerivative { output: &'static str },

    #[error(
        "a slice was assigned and then not used; it is a copy, so to assign a part of an array use `slice_axis_mut`, \
         `strided_axis_mut` or `index_axis_mut`"
    )]
    AssignedToACopy,

    #[error("`{step}` does not take ({found})")]
    WrongTypes { step: String, found: String },

    #[error(
        "{name:?} cannot name a kernel; use a letter, and then letters, digits and underscores"
    )]
    NotAKernelName { name: String },
    #[error("a transform takes 1 to 2^30 elements, but axis {axis} of `{operand}` has {len}")]
    TransformLength { operand: String, axis: usize, len: usize },
    #[error(
        "a filter of {taps} taps does not fit axis {axis} of `{operand}`, which takes 1 to {len}"
    )]
    FilterLength { operand: String, axis: usize, len: usize, taps: usize },
    #[error("a filter's stride must be at least 1, not 0")]
    FilterStride,
    #[error(
        "a loss has one element, but `{operand}` has the shape {found:?}; sum it, or call `vjp`"
    )]
    NotALoss { operand: String, found: Vec<usize> },
    #[error(
        "a value is differentiated by one that it was not computed from; name that one with `let` and use the name for both, and compute a loss again after its parameters change"
    )]
    Independent,
    #[error(
        "the operation `{name}` has no {} derivative; {}",
        if *order == 1 { "first" } else { "second" },
        if *order == 1 { "declare its partials after `=>`, or `detach` its result" } else { "its partials give only the first" }
    )]
    NoDerivative { name: &'static str, order: u32 },
    #[error("`{name}` has a derivative in z, but none in its order; hold the order constant")]
    DerivativeByOrder { name: &'static str },
    #[error(
        "the PTX has no body of `{name}` for formulas; build it with argand-build, or pass it through `argand_build::Ptx::parse`"
    )]
    NoBody { name: &'static str },
    #[error(
        "argument {index} of `{kernel}` is a pointer, which cannot show the view's strides {strides:?}; \
         give adjacent elements, or `as_ptr()` to a kernel that takes strides"
    )]
    ArgumentStrides { kernel: String, index: usize, strides: Vec<isize> },
    #[error(
        "`{kernel}` asks for {bytes} bytes of dynamic shared memory, but this card leaves it {most}"
    )]
    TooMuchSharedMemory { kernel: String, bytes: u32, most: u32 },
}

/// The hint for a vector given where a block of the same height is needed. `request::mismatch` blames such a vector
/// only if it is an input, so broadcasting it is always possible.
fn broadcast_hint(expected: (usize, usize), found: (usize, usize)) -> String {
    if found == (expected.0, 1) {
        format!("; its view's `broadcast({})` would fit", expected.1)
    } else {
        String::new()
    }
}

fn shortage(bytes: u128) -> String {
    match bytes {
        0 => "the device is too full for what the driver itself needs".into(),
        _ => format!("could not allocate {bytes} bytes"),
    }
}

impl Error {
    /// For a kernel or a body that was not built from this declaration.
    pub(crate) fn signature_mismatch(kernel: String, signature: &Signature) -> Self {
        let list = |Group { names, types, .. }| {
            let operands = names.iter().zip(types).map(|(name, ty)| format!("{name}: {ty}"));
            operands.collect::<Vec<_>>().join(", ")
        };
        let Signature { coefficients, inputs, outputs, results, .. } = *signature;
        let total =
            if signature.reduces() { format!(" + {}", list(results)) } else { String::new() };
        let declared =
            format!("[{}]({}) -> ({}){total}", list(coefficients), list(inputs), list(outputs));
        Self::SignatureMismatch { kernel, declared }
    }

    /// The same error, with the operation's operand names replaced by the names of the public call's parameters.
    #[cold]
    fn renamed(mut self, names: &[(&'static str, &'static str)]) -> Self {
        let rename = |name: &mut &'static str| {
            *name = names.iter().find(|(old, _)| old == name).map_or(*name, |&(_, new)| new);
        };
        match &mut self {
            Self::LengthMismatch { operand, .. }
            | Self::ShapeMismatch { operand, .. }
            | Self::NotOnePerColumn { operand, .. }
            | Self::WrongContext { operand }
            | Self::NotDeviceMemory { operand, .. } => rename(operand),
            Self::NoSuchAxis { operand, .. }
            | Self::TransformLength { operand, .. }
            | Self::FilterLength { operand, .. } => {
                *operand =
                    names.iter().fold(operand.clone(), |name, (old, new)| name.replace(old, new));
            }
            Self::Overlap { output, other } => [output, other].into_iter().for_each(rename),
            _ => {}
        }
        self
    }
}

/// The name of a formula's operand in errors. Errors hold names as `&'static str`, so each name is leaked, once per
/// thread.
#[cold]
pub(crate) fn operand_name(k: usize) -> &'static str {
    thread_local! {
        static NAMES: RefCell<FxHashMap<usize, &'static str>> = RefCell::default();
    }
    NAMES.with_borrow_mut(|names| *names.entry(k).or_insert_with(|| format!("operand {k}").leak()))
}

/// A function for `map_err` that renames operands. Each pair is an operand's name, and the parameter's name to report
/// instead.
pub(crate) fn renaming(names: &[(&'static str, &'static str)]) -> impl FnOnce(Error) -> Error {
    |error| error.renamed(names)
}

/// Like [`renaming`] for any operation. Its inputs and outputs take the given names by position.
pub(crate) fn by_position<Op: Operation<I, O>, I: Elements, O: Elements>(
    _: Op,
    inputs: &[&'static str],
    outputs: &[&'static str],
) -> impl FnOnce(Error) -> Error {
    move |error| {
        let declared = Op::SIGNATURE.inputs.names.iter().chain(Op::SIGNATURE.outputs.names);
        let names: Vec<_> = declared.copied().zip([inputs, outputs].concat()).collect();
        error.renamed(&names)
    }
}
