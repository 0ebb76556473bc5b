//! The error of every input on some lines, near enough to tell where each line's worst is.

use super::Line;
use super::formulas::by_name;
use crate::reference::truth;
use anyhow::Result;
use argand::{Backend, Buffer, Complex32, Complex64, ElementKind, Gpu, Var};
use argand_testing::bounds::{self, Measure, times_pow2, ulp_exponent};
use argand_testing::functions::Arguments;

pub struct GpuScreen {
    b: Gpu,
    name: &'static str,
    part: ElementKind,
    /// 0, 1, 2 and so on along a line.
    steps: Buffer<Gpu, f64>,
}

impl GpuScreen {
    pub fn new(b: Gpu, name: &'static str, part: ElementKind) -> Result<Self> {
        // An f64 line costs three of MPC's values, and spans about 2⁻²⁹ of its start.
        let len = if part == ElementKind::F64 { 1 << 21 } else { 1 << 13 };
        let steps = b.upload(&(0..len).map(f64::from).collect::<Vec<_>>())?;
        Ok(Self { b, name, part, steps })
    }

    pub fn len(&self) -> u64 {
        self.steps.len() as u64
    }

    /// Each line's largest error, and where it is.
    pub fn peaks(&self, lines: &[Line]) -> Result<Vec<(f64, Arguments)>> {
        let (b, name, is_f64) = (&self.b, self.name, self.part == ElementKind::F64);
        let is_each_part = bounds::of(name).measure == Measure::EachPart;
        let courses: Vec<_> =
            lines.iter().map(|line| [line.start[0], line.start[1], line.step]).collect();
        let fit =
            |line| if is_f64 { self.parabola(line, is_each_part) } else { Default::default() };
        let (courses, parabolas) =
            (b.upload(&courses)?, b.upload(&lines.iter().map(fit).collect::<Vec<_>>())?);
        let (mut errors, mut places) = (b.zeros::<f64>(lines.len())?, b.zeros::<u64>(lines.len())?);

        let operands = (&courses, &parabolas, &self.steps, &mut errors, &mut places);
        b.fuse(operands, |(course, parabola, t, largest, place)| {
            let [start, w, step] = course.insert_axis(1).members();
            let arguments = [start + step.scale(t), w];
            let [re, im] = match is_f64 {
                true => beside_a_parabola(
                    by_name::<Complex64>(name, arguments),
                    parabola.insert_axis(1).members(),
                    t,
                ),
                false => beside_f64(name, arguments, is_each_part),
            };
            let error =
                if is_each_part { re.abs().max(im.abs()) } else { (re * re + im * im).sqrt() };
            (*largest, *place) = (error.max_axis(1), error.argmax_axis(1));
        })?;
        let inputs = lines.iter().zip(b.download(&places)?).map(|(line, place)| line.at(place));
        Ok(b.download(&errors)?.into_iter().zip(inputs).collect())
    }

    /// The true values along a line, through three of MPC's: the first as an f64, the size of an ULP,
    /// and in ULP the coefficients of the rest. Over so short a line a smooth function leaves a
    /// parabola by far less than an ULP. Where one does not, MPC sees through the false peak.
    fn parabola(&self, line: &Line, is_each_part: bool) -> [Complex64; 5] {
        let half = self.len() / 2;
        let values = [0, half, 2 * half].map(|steps| truth(self.name, self.part, line.at(steps)));
        let [re, im] = [0, 1].map(|k| {
            let first = values[0][k].hi;
            let size = if is_each_part { first } else { values[0][0].hi.hypot(values[0][1].hi) };
            let unit = ulp_exponent(self.part, size);
            let [a, b, c] = values.map(|value| {
                times_pow2(value[k].hi - first, -unit)
                    + times_pow2(value[k].ulps, ulp_exponent(self.part, value[k].hi) - unit)
            });
            let (bend, half) = ((a - 2.0 * b + c) / 2.0, half as f64);
            [first, times_pow2(1.0, unit), a, (b - a - bend) / half, bend / (half * half)]
        });
        std::array::from_fn(|k| Complex64::new(re[k], im[k]))
    }
}

/// Each part's error in ULP.
fn beside_a_parabola(
    found: Var<Complex64>,
    [first, ulp, a, b, c]: [Var<Complex64>; 5],
    t: Var<f64>,
) -> [Var<f64>; 2] {
    let (moved, right) = (found - first, a + (b + c.scale(t)).scale(t));
    [Var::<Complex64>::re, Var::<Complex64>::im].map(|part| part(moved) / part(ulp) - part(right))
}

/// The same in f32, or 0 where a true part overflows.
fn beside_f64(name: &str, arguments: [Var<Complex64>; 2], is_each_part: bool) -> [Var<f64>; 2] {
    let arguments = arguments.map(|z| z.cast::<Complex32>().cast());
    let (found, right) =
        (by_name::<Complex32>(name, arguments), by_name::<Complex64>(name, arguments));
    [Var::<Complex64>::re, Var::<Complex64>::im].map(|part| {
        let size = if is_each_part { part(right).abs() } else { right.abs() }.cast::<f32>();
        // Just over half an ULP more rounds to the next number.
        let ulp = (size.mul_add(f32::EPSILON.next_up() / 2.0, size) - size).max(f32::from_bits(1));
        size.lt(f32::MAX).select(part(found - right) / ulp.cast::<f64>(), 0.0)
    })
}
