//! The core of filters: y[k] = Σ x[k·stride + j]·taps[j], along one axis or two.
//!
//! The taps are treated as a matrix. For a filter in two axes, its *rows* are counted along the earlier axis. For a
//! filter with a stride, the rows are its polyphase components: row p has the taps p, p + stride, and so on, which meet
//! adjacent elements of the same phase of x.
//!
//! Each row is cut into *runs* of up to [`RUN`] taps. The first run of every row is taken, then the second of every
//! row, and so on. A short filter adds all its products to one sum, by FMAs. A longer one sums each run separately, and
//! adds those sums.

mod cpu;
mod kernel;
mod tiling;

use super::tiled::line_up;
use super::{Loop, Misfit};
use crate::description::{Description, known_by};
use crate::formula::interpreter::Context;
use crate::formula::kernel::{Geometry, Writer};
use crate::formula::program::Program;
use crate::formula::types::{Dim, Type, elements, squeezed};
use crate::ghost::Number;
use crate::region::MAX_AXES;
use crate::{ElementKind, Floating, op};
use argand_kernels::formula::op as step;
use std::fmt;

/// The most taps in a run. This bounds both a run's rounding error and the tile that it needs.
const RUN: usize = 64;

/// The most taps of a short filter.
const SHORT: usize = 128;

/// A filter, whose arguments are x and the taps. The taps have either just the filter's axes, or as many axes as x. In
/// the second case the two broadcast along the other axes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Filter {
    pub kind: &'static FilterKind,
    pub axis: u8,
    /// The earlier axis of a filter in two axes. Such a filter's stride is 1.
    pub earlier_axis: Option<u8>,
    pub stride: usize,
}

/// A filter's arithmetic at one choice of types.
pub struct FilterKind {
    /// The types of x and of the taps.
    pub takes: [ElementKind; 2],
    /// The FMA: complex if both x and the taps are, and otherwise real, applied to each part.
    mul_add: &'static Description,
    /// Real addition, applied to each part.
    add: &'static Description,
    run_on_cpu: cpu::Run,
}

struct Filtering {
    kind: &'static FilterKind,
    /// The programs that yield x and the taps, and the program after the core. In each, axis 0 runs along a row of
    /// taps, and axis 1 counts the rows. Along an axis where the taps do not change, their program has a length of 1.
    programs: [Program; 3],
    /// Whether the rows of taps are the phases of a filter in one axis. The results then have only one row.
    has_phases: bool,
    /// The first row that is one tap shorter, if any is.
    shorter_from: Option<usize>,
}

impl FilterKind {
    /// The types of x and the taps are `A` and `Y`, or with `IS_TURNED`, `Y` and `A`. `A` is `Y` or its real type.
    pub fn of<A: Number + Floating, Y: Number<Real = A::Real>, const IS_TURNED: bool>()
    -> &'static Self {
        &const {
            Self {
                takes: if IS_TURNED { [Y::KIND, A::KIND] } else { [A::KIND, Y::KIND] },
                mul_add: Description::of_step::<step::MulAdd, (A, A, A), (A,)>(),
                add: Description::of_step::<op::Add, (A::Real, A::Real), (A::Real,)>(),
                run_on_cpu: cpu::add_run::<A, Y, IS_TURNED>,
            }
        }
    }

    fn gives(&self) -> ElementKind {
        self.takes[usize::from(self.takes[1].is_complex())]
    }
}

known_by! { FilterKind: kind => kind.takes; }

impl Filter {
    pub fn axes(self) -> impl Iterator<Item = usize> + Clone {
        self.earlier_axis.into_iter().chain([self.axis]).map(usize::from)
    }

    pub fn type_of(self, arguments: &[Type]) -> Option<Type> {
        (*arguments == self.kind.takes.map(Type::number)).then(|| Type::number(self.kind.gives()))
    }

    /// The axis of the taps that lies along one of x's, if any does.
    pub fn axis_of_taps(self, axis: usize, ndims: [usize; 2]) -> Option<usize> {
        if ndims[0] == ndims[1] { Some(axis) } else { self.axes().position(|own| own == axis) }
    }

    pub fn dim(self, x: &Dim, taps: &Dim) -> Result<Dim, Misfit> {
        if usize::from(self.axis) >= x.len() {
            return Err(Misfit::NoSuchAxis(self.axis.into()));
        }
        if ![x.len(), self.axes().count()].contains(&taps.len()) {
            return Err(Misfit::Shapes);
        }
        let len = |(axis, &len): (usize, &usize)| {
            let taps = self.axis_of_taps(axis, [x.len(), taps.len()]).map_or(1, |own| taps[own]);
            match self.axes().any(|own| own == axis) {
                true if (1..=len).contains(&taps) => Ok((len - taps) / self.stride + 1),
                true => Err(Misfit::Window { axis, taps }),
                false if taps == 1 || taps == len => Ok(len),
                false => (len == 1).then_some(taps).ok_or(Misfit::Shapes),
            }
        };
        let dim: Dim = x.iter().enumerate().map(len).collect::<Result<_, _>>()?;
        // The core needs an axis for the rows.
        let others = squeezed(&dim).len() - self.axes().filter(|&axis| dim[axis] != 1).count();
        if others + 2 > MAX_AXES { Err(Misfit::TooManyAxes) } else { Ok(dim) }
    }

    pub fn arranged(self, before: Vec<Program>, after: Program) -> Box<dyn Loop> {
        let ([x, taps], ndim) =
            (<[_; 2]>::try_from(before).expect("it has two arguments"), after.dim.len());
        // A program has the graph's axes in reverse.
        let own = Dim::from_iter(self.axes().map(|axis| ndim - 1 - axis));
        let of_taps = |axis: usize| {
            self.axis_of_taps(ndim - 1 - axis, [ndim, taps.dim.len()])
                .map(|own| taps.dim.len() - 1 - own)
        };
        let spread = |program: &Program, axis_of: &dyn Fn(usize) -> Option<usize>| {
            let len = |axis: usize| {
                axis_of(axis)
                    .filter(|_| own.contains(&axis))
                    .map_or(after.dim[axis], |own| program.dim[own])
            };
            program.on_axes(&Dim::from_iter((0..ndim).map(len)), |axis| Some((axis_of(axis)?, 1)))
        };
        let mut programs = [spread(&x, &Some), spread(&taps, &of_taps), after.clone()];
        line_up(&mut programs, &Vec::from_iter(own.iter().rev().copied()));

        let (len, outputs) = (programs[1].dim[0], programs[2].dim[0]);
        let (stride, longest) = (self.stride, len.div_ceil(self.stride));
        if self.earlier_axis.is_none() {
            let lens = [
                [outputs + longest - 1, stride.min(len)],
                [longest, stride.min(len)],
                [outputs, 1],
            ];
            for ((program, lens), step) in programs.iter_mut().zip(lens).zip([stride, stride, 1]) {
                let source = |axis: usize| match axis {
                    0 | 1 => (lens[axis] > 1).then_some((0, [step, 1][axis])),
                    _ => Some((axis - 1, 1)),
                };
                *program =
                    program.on_axes(&Dim::from_iter([&lens, &program.dim[1..]].concat()), source);
            }
        }
        let Program { dim, cursors, .. } = &mut programs[1];
        for axis in
            (2..dim.len()).filter(|&axis| cursors.iter().all(|cursor| cursor.strides[axis] == 0))
        {
            dim[axis] = 1;
        }
        let shorter_from = Some(len % stride).filter(|&first| first > 0 && longest > 1);
        Box::new(Filtering {
            kind: self.kind,
            programs,
            has_phases: self.earlier_axis.is_none(),
            shorter_from,
        })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "correlate along {:?} with a stride of {}:",
            Vec::from_iter(self.axes()),
            self.stride
        )
    }
}

impl Filtering {
    /// The number of taps in the longest row, and the number of rows.
    fn taps(&self) -> [usize; 2] {
        [self.programs[1].dim[0], self.programs[1].dim[1]]
    }

    fn is_short(&self) -> bool {
        elements(&self.taps()) <= SHORT
    }

    /// The sides of the tiles of x and of the taps, for a tile of results and so many rows of taps at a time.
    fn input_sides(&self, results: &[usize], rows: usize) -> [Dim; 2] {
        let (run, taps) = (self.taps()[0].min(RUN), &self.programs[1].dim);
        [
            Dim::from_iter([results[0] + run - 1, results[1] + rows - 1, results[2], results[3]]),
            Dim::from_iter([run, rows, results[2].min(taps[2]), results[3].min(taps[3])]),
        ]
    }
}

impl Loop for Filtering {
    fn summary(&self) -> String {
        let [len, rows] = self.taps();
        let taps = match self.has_phases {
            true => (len * rows - self.shorter_from.map_or(0, |first| rows - first)).to_string(),
            false => format!("{rows} × {len}"),
        };
        format!("{} elements: a filter of {taps} taps", self.programs[2].len())
    }

    fn programs(&self) -> Vec<&Program> {
        self.programs.iter().collect()
    }

    fn own_work(&self) -> f64 {
        self.programs[2].len() as f64 * elements(&self.taps()) as f64 * 2.0
    }

    fn write(&self, writer: &mut Writer) -> Geometry {
        writer.filter(self, &tiling::Tiling::best(self))
    }

    unsafe fn interpret(&self, context: &Context) {
        // SAFETY: the caller's conditions.
        unsafe { cpu::run(self, context) }
    }
}
