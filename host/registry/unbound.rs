//! A formula that is recorded once, and then run on arrays of any shapes.

use crate::cpu;
use crate::error::operand_name;
use crate::formula::{
    Bits, Builder, Call, Costs, Dim, Explanation, FindRow, Graph, Step, dims_of, read_by,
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
        // As bytes, because a formula's loads need no alignment.
        let ty = ElementType { kind: ElementKind::U8, numbers: kind.size() as u16 };
        let whole = Region::of_type(ty, address, count(dim)?, Home::Unknown);
        strides
            .map_or_else(|| whole.shaped(dim), |strides| whole.foreign(dim, strides, false))
            .map(Self)
    }

    /// That of its first element.
    pub fn address(&self) -> *mut u8 {
        self.0.address
    }

    /// The length of each axis.
    pub fn dim(&self) -> &[usize] {
        self.0.dim()
    }

    /// The stride of each, in elements.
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
    /// Inputs that are the two factors of a product, which gains if a call gives one array for both.
    twins: Vec<[usize; 2]>,
}

impl Unbound {
    /// What a builder has recorded, with the identities applied that may change a rounding.
    pub fn new(builder: Builder, find: FindRow) -> Result<Self> {
        let graph = with_identities(&builder.finish()?.graph, find);
        Ok(Self { twins: graph.inputs_of_collectives().collect(), graph })
    }

    /// For these first arrays, the shape of the value that each of the others is assigned. Those may not be read.
    pub fn shapes(&self, arrays: &[AnyArray]) -> Result<Vec<Dim>> {
        let call = self.laid_out(arrays);
        dims_of(
            &call.graph,
            call.graph.arrays[arrays.len()..].iter().filter_map(|array| array.assigned),
        )
    }

    /// Whether any element of it needs many others.
    pub fn has_a_collective(&self) -> bool {
        self.graph.nodes.iter().any(|node| matches!(node.step, Step::Collective(_)))
    }

    /// Whether a call on these arrays needs the elements of each. A derivative may well not.
    pub fn reads(&self, arrays: &[AnyArray]) -> Result<Vec<bool>> {
        read_by(&self.laid_out(arrays).graph)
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
    /// What it becomes on a GPU, or on the CPU.
    pub fn explain(&self, is_on_gpu: bool) -> Result<Explanation> {
        Explanation::of(&self.0.graph, if is_on_gpu { Costs::GPU } else { Costs::CPU })
    }

    /// The most memory that [`run_on`](Self::run_on) asks for.
    #[cfg(feature = "gpu")]
    pub fn bytes_to_lend(&self) -> Result<u128> {
        crate::gpu::bytes_to_lend(&self.0)
    }

    /// Queues it. If it needs temporaries, `lend` is asked for so many bytes, and may leave that to the driver.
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

    /// Runs it on the CPU. During a long call this thread asks `should_stop` every few hundredths of a
    /// second. After a yes, each element of an output has its old value or its new one.
    ///
    /// # Safety
    /// The arrays are the host's memory, which nothing else writes meanwhile. Nor does it read those that
    /// are assigned.
    pub unsafe fn run_until(&self, should_stop: &mut dyn FnMut() -> bool) -> Result<()> {
        // SAFETY: the caller's conditions, and the graph lists every overlap.
        unsafe { cpu::run_formula(&self.0, Some(should_stop)) }.map(drop)
    }
}
