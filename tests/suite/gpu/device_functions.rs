//! Every C function, called as `argand.h` declares it, gives the bits of its kernel. So does its twin in `argand.cuh`.

use super::gpu;
use argand::*;
use argand_testing::c_functions::{declarations, inline_callers};
use argand_testing::cut::Cut;
use argand_testing::erased::{Operands, every_operation};
use argand_testing::inputs::{fill, vector};
use argand_testing::numbers::{assert_same, bytes_of, bytes_of_mut, first_difference, storage};
use argand_testing::real::Arguments;
use std::fmt::Write;
use std::sync::LazyLock;

const N: usize = 4096;

/// The bits of a C type's parts, and how many it has.
fn layout(c_type: &str) -> (usize, usize) {
    (if c_type.starts_with("double") { 64 } else { 32 }, if c_type.ends_with('2') { 2 } else { 1 })
}

/// A kernel with an array for the result and for each parameter. Each thread makes one call.
fn caller(name: &str, types: &[&str]) -> String {
    let (mut arrays, [mut slots, mut before, mut after]) =
        (Vec::new(), [const { String::new() }; 3]);
    for (k, (bits, parts)) in types.iter().copied().map(layout).enumerate() {
        let size = bits / 8 * parts;
        arrays.push(format!(".param .u64 array{k}"));
        let slot = if parts == 1 {
            format!(".b{bits} p{k}")
        } else {
            format!(".align {size} .b8 p{k}[{size}]")
        };
        write!(slots, ".param {slot};").unwrap();
        write!(before, "ld.param.u64 a{k}, [array{k}]; mad.wide.u32 a{k}, i, {size}, a{k};")
            .unwrap();
        for at in (0..size).step_by(bits / 8) {
            let (memory, parameter, word) =
                (format!("[a{k}+{at}]"), format!("[p{k}+{at}]"), format!("w{bits}"));
            if k == 0 {
                write!(after, "ld.param.b{bits} {word}, {parameter}; st.b{bits} {memory}, {word};")
                    .unwrap();
            } else {
                write!(
                    before,
                    "ld.b{bits} {word}, {memory}; st.param.b{bits} {parameter}, {word};"
                )
                .unwrap();
            }
        }
    }
    let arguments: Vec<_> = (1..types.len()).map(|k| format!("p{k}")).collect();
    format!(
        ".entry call_{name}({}) {{ .reg .b32 i, w32; .reg .b64 a<8>, w64; mov.u32 i, %ctaid.x;\n\
         {{ {slots} {before} call (p0), {name}, ({}); {after} }} ret; }}\n",
        arrays.join(","),
        arguments.join(","),
    )
}

static LINKED: LazyLock<Module> = LazyLock::new(|| {
    let callers: String = declarations().map(|(name, types)| caller(name, &types)).collect();
    gpu().load_module(&format!("{}{callers}", ptx::DEVICE_FUNCTIONS)).unwrap()
});

static INLINED: LazyLock<Module> = LazyLock::new(|| {
    gpu().load_module(&argand_testing::nvrtc::compiled(&inline_callers())).unwrap()
});

#[test]
fn the_linked_functions_give_our_bits() {
    real_functions(&LINKED);
    fused_products(&LINKED);
    rows_of_the_table(&LINKED);
}

#[test]
fn the_inline_functions_give_our_bits() {
    real_functions(&INLINED);
    fused_products(&INLINED);
    rows_of_the_table(&INLINED);
}

const FUSED: [&str; 3] = ["argand_mul_add_", "argand_mul_conj_add_", "argand_scale_add_"];

fn fused_products(callers: &Module) {
    fn of<Z: FullPrecision, Y: Element>(callers: &Module, name: &str, plain: fn(Z, Y, Z) -> Z) {
        let (b, rng) = (gpu(), &mut fastrand::Rng::with_seed(15));
        let (xs, ys, zs) =
            (vector::<Z>(N, None, rng), vector::<Y>(N, None, rng), vector::<Z>(N, None, rng));
        let (x, y, z, found) = (
            b.upload(&xs).unwrap(),
            b.upload(&ys).unwrap(),
            b.upload(&zs).unwrap(),
            b.zeros::<Z>(N).unwrap(),
        );
        let function = callers.function(&format!("call_{name}{}", Z::KIND.name())).unwrap();
        // SAFETY: each array has an element for each thread.
        unsafe {
            b.launch(&function, Launch::new([N as u32, 1, 1], [1; 3]), &[&found, &x, &y, &z])
                .unwrap()
        };
        assert_same(
            &b.download(&found).unwrap(),
            &Vec::from_iter((0..N).map(|k| plain(xs[k], ys[k], zs[k]))),
        );
    }
    fn all<Z: FullPrecision>(callers: &Module) {
        of(callers, FUSED[0], Z::mul_add);
        of(callers, FUSED[1], Z::mul_conj_add);
        of(callers, FUSED[2], Z::scale_add);
    }
    all::<Complex32>(callers);
    all::<Complex64>(callers);
}

fn real_functions(callers: &Module) {
    fn of<R: Real>(b: &Gpu, callers: &Module) {
        let mut rng = fastrand::Rng::with_seed(14);
        let call = |name: &str, arguments: &[Arguments], arity: usize, results: usize| {
            let column = |k: usize| {
                b.upload(&arguments.iter().map(|all| all[k].cast::<R>()).collect::<Vec<_>>())
                    .unwrap()
            };
            let ([x, y, z], found) = ([0, 1, 2].map(column), b.zeros::<R>(results * N).unwrap());
            let whole =
                b.upload(&arguments.iter().map(|all| all[1] as i32).collect::<Vec<_>>()).unwrap();
            let arrays: [&dyn Argument; 4] =
                [&found, &x, if name == "powi" { &whole } else { &y }, &z];
            let function =
                callers.function(&format!("call_argand_real_{name}_{}", R::KIND.name())).unwrap();
            // SAFETY: each array has an element for each thread.
            unsafe {
                b.launch(&function, Launch::new([N as u32, 1, 1], [1; 3]), &arrays[..=arity])
                    .unwrap()
            };
            b.download(&found).unwrap()
        };
        for function in argand_testing::real::all() {
            let arguments: Vec<_> = (0..N).map(|_| function.draw(R::KIND, &mut rng)).collect();
            let expected: Vec<R> =
                arguments.iter().map(|&all| function.body(R::KIND)(all).cast()).collect();
            assert_same(&call(function.name, &arguments, function.arity, 1), &expected);
            if function.name == "sin" {
                let pairs: Vec<R> = arguments
                    .iter()
                    .flat_map(|all| <[R; 2]>::from(real::sin_cos(all[0].cast())))
                    .collect();
                assert_same(&call("sin_cos", &arguments, 1, 2), &pairs);
            }
        }
    }
    of::<f32>(&gpu(), callers);
    of::<f64>(&gpu(), callers);
}

fn rows_of_the_table(module: &Module) {
    let (b, mut rng) = (gpu(), fastrand::Rng::with_seed(13));
    assert!(module.names().count() >= 122);
    for (name, _) in declarations().filter(|(name, _)| {
        !FUSED.iter().chain(&["argand_real_"]).any(|stem| name.starts_with(stem))
    }) {
        let operation = every_operation()
            .iter()
            .find(|found| format!("argand_{}", found.signature) == name)
            .unwrap();
        let (signature, each) = (operation.signature, Cut::block(1, N, 0, Layout::RowMajor));
        let mut random = |kinds: &[ElementKind]| -> Vec<_> {
            let upload = |&kind: &ElementKind| {
                let mut memory = storage(kind, N);
                fill(kind, bytes_of_mut(&mut memory), None, &mut rng);
                b.upload(&memory).unwrap()
            };
            kinds.iter().map(upload).collect()
        };
        let (coefficients, inputs) =
            (random(signature.coefficients.kinds), random(signature.inputs.kinds));
        let [mut expected, found] = [(); 2].map(|()| b.zeros::<Complex64>(N).unwrap());
        // One row, so that each element has coefficients of its own.
        let mut operands = Operands {
            values: vec![],
            coefficients: coefficients.iter().map(|x| (x.view(), Cut::vector(0, N, 1))).collect(),
            inputs: inputs.iter().map(|x| (x.view(), each)).collect(),
            outputs: vec![(expected.view_mut(), each)],
            results: vec![],
        };
        operands.run(&b, operation).unwrap();

        let arrays = [&found].into_iter().chain(&coefficients).chain(&inputs);
        let arguments: Vec<_> = arrays.map(|array| array as &dyn Argument).collect();
        let (function, launch) = (
            module.function(&format!("call_{name}")).unwrap(),
            Launch::new([N as u32, 1, 1], [1; 3]),
        );
        // SAFETY: each array has an element for each thread.
        unsafe { b.launch(&function, launch, &arguments).unwrap() };
        let [found, expected] = [found, expected].map(|x| b.download(&x).unwrap());
        let difference =
            first_difference(signature.outputs.kinds[0], bytes_of(&found), bytes_of(&expected));
        assert_eq!(difference, None, "{name}");
    }
}
