//! The checked launch, and the ready kernels as an embedder launches them.

use super::gpu;
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::assert_same;

fn load(b: &Gpu, kernel: ptx::Kernel) -> Function {
    b.load_module(kernel.ptx()).unwrap().function(kernel.name()).unwrap()
}

#[test]
fn elementwise_kernels_are_right_for_any_grid_and_block() {
    let (b, n) = (gpu(), 5003_usize);
    let values: Vec<ComplexF16> = vector(n, Kind::Uniform, &mut fastrand::Rng::with_seed(10));
    let expected: Vec<_> = values.iter().map(ComplexF16::conj).collect();
    let (x, contiguous, strided) =
        (b.upload(&values).unwrap(), load(&b, ptx::CONJ_CF16), load(&b, ptx::CONJ_CF16_STRIDED));
    let shapes = [
        ([1, 1, 1], [1, 1, 1]),
        ([7, 1, 1], [33, 1, 1]),
        ([99, 1, 1], [1024, 1, 1]),
        ([2, 3, 2], [3, 5, 2]),
    ];
    for launch in shapes.map(|(grid, block)| Launch::new(grid, block)) {
        let (mut first, mut second) =
            (b.zeros::<ComplexF16>(n).unwrap(), b.upload(&values).unwrap());
        let (first, y) = (first.view_mut(), second.view_mut());
        // SAFETY: each operand holds n elements.
        unsafe {
            b.launch(&contiguous, launch, &[&n, &x, &first]).unwrap();
            // In place, so that an element done twice would show.
            b.launch(&strided, launch, &[&n, &1_u64, &y, &1_i64, &0_i64, &y, &1_i64, &0_i64])
                .unwrap();
            assert_same(&b.download(&y).unwrap(), &expected);
            b.launch(&contiguous, launch, &[&n, &y, &y]).unwrap();
            assert_same(&b.download(&y).unwrap(), &values);
        }
        assert_same(&b.download(&first).unwrap(), &expected);
    }
}

#[test]
fn a_reduction_launched_as_described_gives_the_backends_bits() {
    let (b, n, kernel) = (gpu(), argand_testing::scaled(10_000_019, 50_021), ptx::DOTC_CF32);
    let x =
        b.upload(&vector::<Complex32>(n, Kind::Spread, &mut fastrand::Rng::with_seed(11))).unwrap();
    let (mut scratch, mut result) =
        (b.zeros::<u8>(kernel.scratch_bytes()).unwrap(), b.zeros::<Complex32>(1).unwrap());
    for _ in 0..2 {
        let launch = Launch::new(kernel.grid(n, 1), kernel.block());
        // SAFETY: the operands are as the kernel's description says.
        unsafe {
            b.launch(
                &load(&b, kernel),
                launch,
                &[&n, &x, &x, &result.view_mut(), &scratch.view_mut()],
            )
            .unwrap()
        };
        assert_same(&b.download(&result).unwrap(), &[b.dotc(&x, &x).unwrap()]);
    }
}

#[test]
fn wrong_arguments_and_names_are_refused() {
    let b = gpu();
    let (conj, x) = (load(&b, ptx::CONJ_CF32), b.zeros::<Complex32>(4).unwrap());
    let why = |arguments: &[&dyn Argument]| {
        // SAFETY: both launches are refused.
        unsafe { b.launch(&conj, Launch::for_elements(4), arguments) }.unwrap_err().to_string()
    };
    assert_eq!(why(&[&4_usize, &x]), "`argand_conj_cf32` takes 3 arguments, but 2 were given");
    assert_eq!(
        why(&[&4_u32, &x, &x]),
        "argument 0 of `argand_conj_cf32` takes 8 bytes, but 4 were given"
    );
    assert_eq!(
        b.load_module(ptx::CONJ_CF32.ptx()).unwrap().function("conj").unwrap_err().to_string(),
        "the PTX has no kernel `conj`; it has [argand_conj_cf32, argand_conj_cf32_strided]"
    );
}

#[test]
fn bad_ptx_is_refused_with_the_reason() {
    let (b, good) = (gpu(), ptx::CONJ_CF32.ptx());
    let why = |ptx: &str| b.load_module(ptx).unwrap_err();
    let broken = why(&good.replace("neg.f32", "nonsense.f32"));
    assert!(
        matches!(&broken, Error::Jit { code: 218, log } if log.contains("nonsense")),
        "{broken}"
    );
    let newer = good.replacen(".version ", ".version 9", 1);
    assert!(matches!(why(&newer), Error::DriverTooOld { .. }));
    assert!(matches!(
        why(&good.replace("sm_75", "sm_990")),
        Error::DeviceTooOld { needed: 990, .. }
    ));
    for text in ["", "hello", ".version 7.0\0.target sm_75"] {
        assert!(matches!(why(text), Error::Jit { .. }), "{text:?}");
    }
}

#[test]
fn a_whole_reduction_of_many_columns_stays_in_its_scratch() {
    let (b, kernel, columns) = (gpu(), ptx::SUM_CF64_STRIDED, 40_000_usize);
    let (x, result) =
        (b.upload(&vec![Complex64::I; columns]).unwrap(), b.zeros::<Complex64>(1).unwrap());
    let scratch = b.zeros::<u8>(2 * kernel.scratch_bytes()).unwrap();
    let launch = Launch::new(kernel.grid(1, columns), kernel.block());
    let arguments: [&dyn Argument; 9] =
        [&1_u64, &columns, &x, &0_i64, &1_i64, &result, &0_i64, &scratch, &1_u32];
    // SAFETY: the operands are as the kernel's description says.
    unsafe { b.launch(&load(&b, kernel), launch, &arguments).unwrap() };
    assert_eq!(b.download(&result).unwrap(), [c64(0, 40_000)]);
    assert!(
        b.download(&scratch.slice(kernel.scratch_bytes()..).unwrap())
            .unwrap()
            .iter()
            .all(|&byte| byte == 0)
    );
}
