//! Every C function, called as `argand.h` declares it, gives the bits of its kernel.

use super::gpu;
use argand::*;
use argand_testing::cut::Cut;
use argand_testing::erased::{Operands, every_operation};
use argand_testing::inputs::fill;
use argand_testing::numbers::{assert_same, bytes_of, bytes_of_mut, first_difference, storage};
use argand_testing::real::Arguments;
use std::fmt::Write;
use std::sync::LazyLock;

const N: usize = 4096;

/// A function's name, and the C types of its result and then its parameters.
fn declarations() -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
    ptx::DEVICE_FUNCTIONS_HEADER.lines().filter_map(|line| {
        let words = line.strip_prefix("__device__ ")?.split([' ', '(', ',', ')', ';']);
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        Some((words[1], words.into_iter().step_by(2).collect()))
    })
}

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

fn callers() -> &'static Module {
    static CALLERS: LazyLock<Module> = LazyLock::new(|| {
        let callers: String = declarations().map(|(name, types)| caller(name, &types)).collect();
        gpu().load_module(&format!("{}{callers}", ptx::DEVICE_FUNCTIONS)).unwrap()
    });
    &CALLERS
}

#[test]
fn each_of_real_gives_the_cpus_bits() {
    fn of<R: Real>(b: &Gpu) {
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
                callers().function(&format!("call_argand_real_{name}_{}", R::KIND.name())).unwrap();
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
    of::<f32>(&gpu());
    of::<f64>(&gpu());
}

#[test]
fn each_gives_its_kernels_bits() {
    let (b, module, mut rng) = (gpu(), callers(), fastrand::Rng::with_seed(13));
    assert!(module.names().count() >= 122);
    for (name, _) in declarations().filter(|(name, _)| !name.starts_with("argand_real_")) {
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
