//! Seeded random formulas around transforms. They must give the bits of the same steps taken one at a time,
//! each transform alone on contiguous lines on the CPU.

use super::{computed, in_parallel, is_cpu};
use crate::formulas::moves::{self, Twin};
use crate::formulas::operands::Operand;
use argand::ptx::{self, FormulaPtx};
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;
use argand_testing::ptxas::stack_bytes;
use argand_testing::scaled;
use fastrand::Rng;

crate::on_each_backend!(fusing_changes_no_bit);

struct Case<Z: ComplexFloat> {
    input: Operand<Z>,
    indices: Operand<i32>,
    /// The first is read too, and has the input's shape. The second takes the last value, whatever its shape.
    outputs: (Operand<Z>, Operand<Z::Real>),
    seed: u64,
}

type Vars<'v, Z> = (Var<Z>, Var<i32>, &'v mut Var<Z>, &'v mut Var<PartOf<Z>>);

/// A transform along an axis, to so many elements.
fn transformed<T: Element, U: Element>(
    (var, array): &Twin<T>,
    axis: usize,
    len: usize,
    transform: impl Fn(Var<T>, usize) -> Var<U>,
) -> Twin<U> {
    let (last, mut axes) = (array.dim.len() - 1, Vec::from_iter(0..array.dim.len()));
    axes.swap(axis, last);
    let lines = array.permuted(&axes);
    let alone = || {
        computed(&Cpu::new(), &lines, &[&lines.dim[..last], &[len]].concat(), |x| {
            transform(x, last)
        })
    };
    (transform(*var, axis), alone().permuted(&axes))
}

impl<Z: FullPrecision> Case<Z> {
    fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        let most = scaled(if seed.is_multiple_of(16) { 40_000 } else { 1500 }, 100);
        let len = match rng.u8(..4) {
            0 => rng.usize(1..=most),
            1 => 1 << rng.u32(..=most.ilog2()),
            _ => std::iter::from_fn(|| Some(rng.usize(2..8)))
                .scan(1, |len, factor| {
                    *len *= factor;
                    Some(*len).filter(|&len| len <= most)
                })
                .last()
                .unwrap(),
        };
        let mut dim = vec![len];
        dim.extend((0..rng.usize(..3)).map(|k| rng.usize(1..=[(4 * most / len).min(40), 3][k])));
        rng.shuffle(&mut dim);
        let mut indices = Operand::random(&[rng.usize(1..20)], rng);
        indices.memory.fill_with(|| rng.i32(-1..12));
        let [input, output] = [(); 2].map(|()| {
            let own = Operand::<Z>::random(&dim, rng);
            Operand { memory: vector(own.memory.len(), Kind::Uniform, rng), ..own }
        });
        Self { input, indices, outputs: (output, Operand::random(&dim, rng)), seed }
    }

    fn step(
        &self,
        twins: &[Twin<Z>],
        indices: Var<i32>,
        axis: usize,
        rng: &mut Rng,
    ) -> Option<Twin<Z>> {
        let (twin @ (var, array), other) = (twins.last()?, &twins[rng.usize(..twins.len())]);
        let len = array.dim[axis];
        Some(match rng.u8(..20) {
            0..4 => transformed(twin, axis, len, |x, axis| x.fft(axis)),
            4..7 => transformed(twin, axis, len, |x, axis| x.ifft(axis)),
            7 => transformed(&(var.re(), array.map(|z| z.re())), axis, len / 2 + 1, |x, axis| {
                x.rfft(axis)
            }),
            8 => {
                let len = [2 * len - 2, rng.usize(..2 * len + 3)][rng.usize(..2)].max(1);
                let (var, array) = transformed(twin, axis, len, |x, axis| x.irfft(axis, len));
                (Var::new(var, -var), array.map(|x| Z::new(x, -x)))
            }
            9..11 => array
                .zip(&other.1, |z, w| z - w.conj())
                .map(|array| (*var - other.0.conj(), array))?,
            11 => (var.signum(), array.map(|z| z.signum())),
            12 => (var.take(axis, indices), array.take(axis, &self.indices.array(), Z::ZERO)),
            13 => moves::with_a_part_assigned(twin, other, rng),
            _ => moves::any(twin, rng.usize(..array.dim.len()), rng),
        })
    }

    /// Gives each output's whole buffer.
    fn formula(&self, (x, indices, out, sizes): Vars<Z>) -> (Vec<Z>, Vec<Z::Real>) {
        let (rng, dim) = (&mut Rng::with_seed(self.seed), &self.input.cut.dim);
        let mut twins = vec![(*out, self.outputs.0.array()), (x, self.input.array())];
        twins.rotate_left(rng.usize(..2));
        let mut axis = (0..dim.len()).max_by_key(|&axis| dim[axis]).unwrap();
        for _ in 0..rng.usize(1..9) {
            let ndim = twins[twins.len() - 1].1.dim.len();
            axis = if axis < ndim && rng.u8(..4) > 0 { axis } else { rng.usize(..ndim) };
            let is_modest = |twin: &Twin<Z>| {
                !twin.1.dim.is_empty() && twin.1.data.len() <= 4 * self.input.memory.len() + 100
            };
            twins.extend(self.step(&twins, indices, axis, rng).filter(is_modest));
        }
        // It is padded or cropped along each axis, where it has as many.
        let fitted = |(mut var, mut array): Twin<Z>| {
            let mut axes = Vec::from_iter((0..dim.len()).filter(|_| array.dim.len() == dim.len()));
            axes.sort_by_key(|&axis| dim[axis] > array.dim[axis]);
            for axis in axes {
                var = var
                    .pad(axis, 0, dim[axis].saturating_sub(array.dim[axis]))
                    .slice_axis(axis, ..dim[axis]);
                array = array.along(axis, dim[axis], Some);
            }
            moves::fitted(&(var, array), dim)
        };
        let last = fitted(twins[twins.len() - 1].clone());
        let other =
            fitted(twins[[0, twins.len() - 1, rng.usize(..twins.len())][rng.usize(..3)]].clone());
        (*out, *sizes) = (last.0, other.0.norm_sqr());
        (self.outputs.0.after(&last.1), self.outputs.1.after(&other.1.map(|z| z.norm_sqr())))
    }

    fn check<B: Backend>(&self, b: &B) {
        let (Self { input, indices: i, outputs: o, .. }, mut expected) = (self, None);
        let [x, mut out] = [input, &o.0].map(|x| b.upload(&x.memory).unwrap());
        let (indices, mut sizes) = (b.upload(&i.memory).unwrap(), b.upload(&o.1.memory).unwrap());
        let operands = (
            input.cut.view(x.view()),
            i.cut.view(indices.view()),
            o.0.cut.view(out.view_mut()),
            o.1.cut.view(sizes.view_mut()),
        );
        println!("seed {} in {}, of {:?}", self.seed, Z::KIND.name(), input.cut.dim);
        b.fuse(operands, |vars| expected = Some(self.formula(vars))).unwrap();
        let expected = expected.unwrap();
        assert_same(&b.download(&out).unwrap(), &expected.0);
        assert_same(&b.download(&sizes).unwrap(), &expected.1);
    }

    fn ptx(&self) -> FormulaPtx {
        let (mut out, mut sizes) = (self.outputs.0.placeholder(), self.outputs.1.placeholder());
        let operands =
            (&self.input.placeholder(), &self.indices.placeholder(), &mut out, &mut sizes);
        ptx::formula(operands, |vars| drop(self.formula(vars))).unwrap()
    }
}

fn fusing_changes_no_bit<B: Backend>(b: &B) {
    let count = scaled(if is_cpu::<B>() { 1000 } else { 96 }, 12);
    in_parallel(&Vec::from_iter(0..count as u64), |&seed| match seed % 3 {
        0 => Case::<Complex64>::random(seed).check(b),
        _ => Case::<Complex32>::random(seed).check(b),
    });
}

#[test]
#[ignore = "needs ptxas"]
fn ptxas_takes_each_with_little_local_memory() {
    for seed in 1..16_u64 {
        println!("seed {seed}");
        let made = if seed % 3 == 0 {
            Case::<Complex64>::random(seed).ptx()
        } else {
            Case::<Complex32>::random(seed).ptx()
        };
        for kernel in made.kernels {
            // A few spilled words cost less than a block fewer on a multiprocessor.
            let bytes =
                stack_bytes(kernel.ptx(), ["sm_75", "sm_90", "sm_120"][seed as usize / 3 % 3]);
            assert!(bytes <= 64, "it has {bytes} bytes of local memory");
        }
    }
}
