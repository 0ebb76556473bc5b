//! The core of scatters, which add each term to the bin that its index names.
//!
//! It works only on integers, whose sums and maxima are the same in any order. So it can use atomics, and need not fix
//! an order. The `expand` stage turns a scatter of floats into a few scatters of integers.

mod cpu;
mod kernel;

use super::{CoreInput, Loop, Misfit, Site, elementwise};
use crate::description::{Description, known_by};
use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, Writer};
use crate::formula::program::{Base, Cursor, Instruction, Program};
use crate::formula::types::{Dim, Type, elements};
use crate::region::MAX_AXES;
use crate::{ElementKind, ElementType, Real};
use argand_kernels::formula::{MOST_SCATTERED, op as step};
use std::fmt;

pub const UNROLLING: usize = 4;

/// If the bins take at most this many bytes, each block or thread may add to a private copy of them.
const MOST_PRIVATE_BYTES: usize = 40 << 10;

/// The most scatters in one pass.
const MOST_JOINED: usize = 8;

/// Its arguments are the terms and their `i64` places. Some axes of the terms, from `axis` on, become one of `len` bins.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scatter {
    pub kind: ScatterKind,
    pub axis: u8,
    pub len: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ScatterKind {
    /// The scatter as users record it. The indices have only the scattered axes, along which the terms may broadcast.
    /// The terms are floats if it has a `FixedPoint`, and otherwise `u32`s or `u64`s.
    Asked(Option<&'static FixedPoint>),
    /// An integer sum over this many axes, which the core runs directly. The indices have the terms' shape, and a term
    /// may be an array.
    Sum(u8),
    /// Like `Sum`, but it finds the largest of `u32`s.
    Largest(u8),
}

/// The rows that scatter floats of one precision.
pub struct FixedPoint {
    pub part: ElementKind,
    pub scale_of: &'static Description,
    pub limb: &'static Description,
    pub from_limbs: &'static Description,
}

#[derive(Clone, PartialEq)]
pub struct Recipe {
    /// The node that has the indices, and the shape of the bins.
    places: usize,
    dim: Dim,
    /// The axes of the terms that are scattered.
    axes: std::ops::Range<usize>,
    /// For each scatter, whether it finds the largest, and the type of a term.
    kinds: Vec<(bool, ElementType)>,
}

/// One scatter's bins.
#[derive(Clone, Copy)]
struct Bins {
    temporary: usize,
    is_largest: bool,
    ty: ElementType,
}

struct Scattering {
    /// The program yields a term for each scatter, then their index, and then the number of the bin that index 0 names.
    program: Program,
    bins: Vec<Bins>,
    /// The number of bins in each scatter, the length of the axis of bins, and that axis's stride.
    count: usize,
    len: usize,
    apart: usize,
}

impl FixedPoint {
    pub fn of<R: Real>() -> &'static Self {
        &const {
            Self {
                part: R::KIND,
                scale_of: Description::of_step::<step::ScaleOf, (R,), (u32,)>(),
                limb: Description::of_step::<step::Limb, (R, u32, u32), (i64,)>(),
                from_limbs: Description::of_step::<step::FromLimbs, (i64, i64, i64, u32), (R,)>(),
            }
        }
    }
}

known_by! { FixedPoint: rows => rows.part; }

impl Scatter {
    pub fn type_of(self, arguments: &[Type]) -> Option<Type> {
        let &[Type::Element(terms), places] = arguments else { return None };
        let takes = match self.kind {
            ScatterKind::Asked(Some(rows)) => terms.numbers == 1 && terms.kind.part() == rows.part,
            ScatterKind::Largest(_) => terms.kind == ElementKind::U32,
            _ => matches!(terms.kind, ElementKind::U32 | ElementKind::U64 | ElementKind::I64),
        };
        (takes && places.kind() == Some(ElementKind::I64)).then_some(arguments[0])
    }

    /// The axes of the terms that are scattered.
    pub fn axes(self, places: &Dim) -> std::ops::Range<usize> {
        let count = match self.kind {
            ScatterKind::Asked(_) => places.len(),
            ScatterKind::Sum(count) | ScatterKind::Largest(count) => count.into(),
        };
        self.axis.into()..usize::from(self.axis) + count
    }

    pub fn dim(self, terms: &Dim, places: &Dim) -> Result<Dim, Misfit> {
        let (axes, terms) =
            (self.axes(places), if terms.is_empty() && self.axis == 0 { places } else { terms });
        let own = terms.get(axes.clone()).ok_or(Misfit::NoSuchAxis(axes.end.max(1) - 1))?;
        if let ScatterKind::Asked(rows) = self.kind {
            if own.iter().zip(places).any(|(&own, &len)| own != len && own != 1) {
                return Err(Misfit::Shapes);
            }
            if rows.is_some() && elements(places) as u64 > MOST_SCATTERED {
                return Err(Misfit::TooManyTerms { most: MOST_SCATTERED as usize });
            }
        }
        let dim = [&terms[..axes.start], &[self.len], &terms[axes.end..]].concat();
        dim[..].try_into().map_err(|_| Misfit::TooManyAxes)
    }

    pub fn recipe(self, arguments: &[CoreInput]) -> Recipe {
        let (Type::Element(ty), places) = (arguments[0].ty, &arguments[1]) else {
            unreachable!("it takes no pair")
        };
        let dim =
            self.dim(arguments[0].dim, places.dim).ok().expect("the shapes have been checked");
        let kinds = vec![(matches!(self.kind, ScatterKind::Largest(_)), ty)];
        Recipe { places: places.id, dim, axes: self.axes(places.dim), kinds }
    }
}

impl fmt::Display for Scatter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name =
            if let ScatterKind::Largest(_) = self.kind { "scatter_max" } else { "scatter_add" };
        write!(f, "{name} along {} into {} of", self.axis, self.len)
    }
}

impl Recipe {
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let kinds = [&self.kinds[..], &other.kinds].concat();
        let is_alike =
            (self.places, &self.dim, &self.axes) == (other.places, &other.dim, &other.axes);
        (is_alike && kinds.len() <= MOST_JOINED).then(|| Self { kinds, ..self.clone() })
    }

    /// One loop clears the bins, one scatters, and one runs the program after.
    pub fn arranged(
        self,
        before: Vec<Program>,
        after: Program,
        site: &mut Site,
    ) -> Vec<Box<dyn Loop>> {
        let ([mut program, places], count) =
            (<[_; 2]>::try_from(before).expect("it has two arguments"), elements(&self.dim));
        let place = program.append(&places, |_, _| None)[0];
        let (ndim, Self { dim, axes, .. }) = (program.dim.len(), &self);
        // A program has the graph's axes in reverse.
        let stride =
            |axis: usize| match ndim.checked_sub(axis + 1).filter(|_| program.dim[axis] > 1) {
                Some(own) if own < axes.start => elements(&dim[own + 1..]),
                Some(own) if own >= axes.end => elements(&dim[own + 2 - axes.len()..]),
                _ => 0,
            };
        let strides: [isize; MAX_AXES] = std::array::from_fn(|axis| stride(axis) as isize);
        let first = program.push_count(strides);
        program.yields.extend([place, first]);

        // If the program after the core would only copy a single scatter's bins to a temporary, scatter straight into
        // that temporary.
        let own_cursor = |k: usize, ty: ElementType| Cursor::of_temporary(k, ty.size(), &after.dim);
        let direct = match (&self.kinds[..], &after.cursors[..], &after.lines[..]) {
            (&[(_, ty)], &[only @ Cursor { base: Some(Base::Temporary(k)), .. }], [line]) => {
                (only == own_cursor(k, ty) && line.instruction == Instruction::CoreResult(0))
                    .then_some(k)
            }
            _ => None,
        };
        let mut new_bins = |&(is_largest, ty): &(bool, ElementType)| {
            let temporary =
                direct.unwrap_or_else(|| site.new_temporary(count as u128 * ty.size() as u128));
            Bins { temporary, is_largest, ty }
        };
        let bins = Vec::from_iter(self.kinds.iter().map(&mut new_bins));

        let mut clearing = Program { dim: Dim::from_iter([count]), ..Program::default() };
        bins.iter().for_each(|own| clearing.store_zeros(own.temporary, own.ty.size()));
        let finishing = after.rewritten(|new, instruction| {
            let Instruction::CoreResult(k) = instruction else { return None };
            Some(new.load_for(own_cursor(bins[k].temporary, bins[k].ty)))
        });
        let mut loops = vec![elementwise::arranged(clearing)];
        if program.len() > 0 {
            let (len, apart) = (dim[axes.start], elements(&dim[axes.start + 1..]));
            loops.push(Box::new(Scattering {
                program: elementwise::in_memory_order(program),
                bins,
                count,
                len,
                apart,
            }));
        }
        loops.extend(direct.is_none().then(|| elementwise::arranged(finishing)));
        loops
    }
}

impl Scattering {
    /// Whether a copy of all the bins is small, and worth making for so many terms.
    fn is_private_for(&self, terms: usize) -> bool {
        let bytes: usize = self.bins.iter().map(|bins| bins.ty.size()).sum();
        self.count.saturating_mul(bytes) <= MOST_PRIVATE_BYTES && terms >= 4 * self.count
    }
}

impl Loop for Scattering {
    fn summary(&self) -> String {
        let what = if self.bins.iter().all(|bins| bins.is_largest) {
            "the scale of each"
        } else {
            "the sum of each"
        };
        format!("{} terms, scattered to {} bins: {what}", self.program.len(), self.count)
    }

    fn programs(&self) -> Vec<&Program> {
        vec![&self.program]
    }

    fn workspace(&self) -> Vec<usize> {
        self.bins.iter().map(|bins| bins.temporary).collect()
    }

    fn own_work(&self) -> f64 {
        self.program.len() as f64 * (40 * self.bins.len()) as f64
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        writer.scatter(self)
    }

    unsafe fn interpret(&self, context: &Context) {
        // SAFETY: the caller's conditions.
        unsafe { cpu::run(self, context) }
    }
}
