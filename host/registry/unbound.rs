//! A formula that is recorded once, and then run on arrays of any shapes.

use crate::cpu;
use crate::error::operand_name;
use crate::formula::{
    Bits, Builder, Call, Costs, Dim, Explanation, FindRow, Graph, Stage, Step, dims_of, read_by,
    with_identities,
};
use crate::region::{Home, Region, count, overlap, overlapping_pairs};
use crate::{ElementKind, ElementType, Error, Result};

/// Memory from another program: numbers of some size, at any address.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct AnyArray(Region);

impl AnyArray {
    /// The strides count elements, and default to row-major ones.
    pub fn new(
        kind: ElementKind,
        address: *mut u8,
        dim: &[usize],
        strides: Option<&[isize]>,
    ) -> Result<Self> {
        // The elements are typed as arrays of bytes, so that the address need not be aligned. A formula's loads allow
        // that.
        let ty = ElementType { kind: ElementKind::U8, numbers: kind.size() as u16 };
        let whole = Region::of_type(ty, address, count(dim)?, Home::Unknown);
        strides
            .map_or_else(|| whole.shaped(dim), |strides| whole.foreign(dim, strides, false))
            .map(Self)
    }

    /// The address of its first element.
    pub fn address(&self) -> *mut u8 {
        self.0.address
    }

    /// The length of each axis.
    pub fn dim(&self) -> &[usize] {
        self.0.dim()
    }

    /// The stride of each axis, in elements.
    pub fn strides(&self) -> &[isize] {
        &self.0.strides[..self.0.ndim]
    }

    /// Whether both have the same bytes at each index.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.is_same(&other.0)
    }

    /// Whether they share any byte.
    pub fn overlaps(&self, other: &Self) -> bool {
        overlap(&self.0, &other.0)
    }
}

/// A graph whose arrays have types, but as yet no shapes or addresses.
pub struct Unbound {
    graph: Graph,
    derive: Option<Stage>,
    /// The pairs of inputs that are the two arguments of one collective. A product is cheaper if a call gives the same
    /// array for both.
    twins: Vec<[usize; 2]>,
}

impl Unbound {
    /// What a builder has recorded, with the identities applied that may change a rounding.
    pub fn new(builder: Builder, find: FindRow) -> Result<Self> {
        let call = builder.finish()?;
        let graph = with_identities(&call.graph, find);
        Ok(Self { twins: graph.inputs_of_collectives().collect(), graph, derive: call.derive })
    }

    /// The shapes of the values that are assigned to the remaining arrays, given only the first arrays. The formula
    /// must not read the remaining ones.
    pub fn shapes(&self, arrays: &[AnyArray]) -> Result<Vec<Dim>> {
        let call = self.laid_out(arrays);
        dims_of(
            &call.graph,
            call.graph.arrays[arrays.len()..].iter().filter_map(|array| array.assigned),
        )
    }

    /// Whether the formula has a step that combines many elements, such as a reduction or an FFT.
    pub fn has_a_collective(&self) -> bool {
        self.graph.nodes.iter().any(|node| matches!(node.step, Step::Collective(_)))
    }

    /// For each array, whether a call reads its elements. A derivative often does not read all of its inputs.
    pub fn reads(&self, arrays: &[AnyArray]) -> Result<Vec<bool>> {
        read_by(&self.laid_out(arrays))
    }

    /// A call on these arrays and numbers. An input may overlap an output, and is read as it was before the call.
    pub fn bind(&self, arrays: &[AnyArray], numbers: &[Bits]) -> Result<Bound> {
        assert_eq!((arrays.len(), numbers.len()), (self.graph.arrays.len(), self.graph.captured));
        let mut call = self.laid_out(arrays);
        call.addresses.extend(arrays.iter().map(|array| array.0.address));
        call.numbers.extend_from_slice(numbers);

        let (graph, is_output) =
            (&mut call.graph, |k: usize| self.graph.arrays[k].assigned.is_some());
        for output in (0..arrays.len()).filter(|&k| is_output(k)).map(|k| &arrays[k]) {
            output.0.foreign(output.dim(), output.strides(), true)?;
        }
        // SAFETY: an `AnyArray` is only its region.
        let regions =
            unsafe { std::slice::from_raw_parts(arrays.as_ptr().cast::<Region>(), arrays.len()) };
        let are_same = |one: usize, other: usize| {
            regions[one].is_same(&regions[other])
                && self.graph.arrays[one].ty == self.graph.arrays[other].ty
        };
        overlapping_pairs(regions, is_output, |output, other| {
            if is_output(other) {
                return Err(Error::Overlap {
                    output: operand_name(other),
                    other: operand_name(output),
                });
            }
            match are_same(output, other) {
                true => graph.arrays[other].same_as = Some(output),
                false => graph.overlaps.push((output, other)),
            }
            Ok(())
        })?;
        for &[one, other] in
            self.twins.iter().filter(|&&[one, other]| are_same(one, other) && !is_output(other))
        {
            graph.arrays[other].same_as = graph.arrays[one].same_as.or(Some(one));
        }
        Ok(Bound(call))
    }

    fn laid_out(&self, arrays: &[AnyArray]) -> Call {
        let mut call = Call::new();
        call.graph.copy_from(&self.graph);
        call.derive = self.derive;
        for (array, AnyArray(region)) in call.graph.arrays.iter_mut().zip(arrays) {
            assert_eq!(array.ty.size(), region.ty.size());
            array.lay_out(region);
        }
        call
    }
}

/// A formula with its arrays and numbers.
pub struct Bound(Call);

impl Bound {
    /// The passes that it would run as, on a GPU or on the CPU.
    pub fn explain(&self, is_on_gpu: bool) -> Result<Explanation> {
        Explanation::of(&self.0, if is_on_gpu { Costs::GPU } else { Costs::CPU })
    }

    /// The most memory that [`run_on`](Self::run_on) asks for.
    #[cfg(feature = "gpu")]
    pub fn bytes_to_lend(&self) -> Result<u128> {
        crate::gpu::bytes_to_lend(&self.0)
    }

    /// Queues the formula. If it needs working memory, it asks `lend` for that many bytes. If `lend` gives `None`, the
    /// memory comes from the driver.
    ///
    /// # Safety
    /// The arrays are memory of this device, which nothing else writes until its stream has passed this
    /// point. Those that are assigned may be written, and nothing else reads them. What is lent is like
    /// those, and is aligned to 256 bytes.
    #[cfg(feature = "gpu")]
    pub unsafe fn run_on(
        &self,
        gpu: &crate::Gpu,
        lend: &mut dyn FnMut(usize) -> Result<Option<*mut u8>>,
    ) -> Result<()> {
        // SAFETY: the caller's conditions, and the graph lists every overlap.
        unsafe { gpu.launch_formula(&self.0, Some(lend)) }.map(drop)
    }

    /// Runs the formula on the CPU. During a long call this thread polls `should_stop` every few hundredths of a
    /// second. After a stop, each element of an output has either its old value or its new one.
    ///
    /// # Safety
    /// The arrays are the host's memory, which nothing else writes meanwhile. Nor does it read those that
    /// are assigned.
    pub unsafe fn run_until(&self, should_stop: &mut dyn FnMut() -> bool) -> Result<()> {
        // SAFETY: the caller's conditions, and the graph lists every overlap.
        unsafe { cpu::run_formula(&self.0, Some(should_stop)) }.map(drop)
    }
}
