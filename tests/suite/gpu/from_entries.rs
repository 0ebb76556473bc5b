//! A launcher that is given a formula's PTX and manifest entries, and reads nothing else.

use super::gpu;
use argand::ptx::{self, FormulaPtx, Placeholder};
use argand::*;
use argand_testing::inputs::{Kind, vector};
use argand_testing::numbers::{assert_same, bytes_of};
use serde_json::Value;
use std::collections::HashMap;

fn numbers(list: &Value) -> impl Iterator<Item = usize> {
    list.as_array().unwrap().iter().map(|number| number.as_u64().unwrap() as usize)
}

/// The size of what an address points at.
fn size(entry: &Value, parameter: &Value) -> usize {
    let Some(shape) = parameter.get("shape") else {
        return parameter.get("size").unwrap_or(&entry["scratch_bytes"]).as_u64().unwrap() as usize;
    };
    let bytes = match parameter["type"].as_str().unwrap() {
        "f32" => 4,
        "u64" | "cf32" => 8,
        other => panic!("no formula here has a {other}"),
    };
    let steps = numbers(shape).zip(numbers(&parameter["strides"]));
    bytes * (1 + steps.map(|(len, stride)| (len - 1) * stride).sum::<usize>())
}

fn bytes_from(digits: &str) -> Vec<u8> {
    (0..digits.len())
        .step_by(2)
        .map(|k| u8::from_str_radix(&digits[k..k + 2], 16).unwrap())
        .collect()
}

/// Gives the bytes of all its memory by name. `operand0` starts as `input`, a table as its entry says, and the
/// rest as zeros.
fn launched(b: &Gpu, made: &FormulaPtx, input: &[u8]) -> HashMap<String, Vec<u8>> {
    let mut memory = HashMap::from([("operand0".to_owned(), b.upload(input).unwrap())]);
    for (text, entry) in made.kernels.iter().map(|kernel| (kernel.ptx(), kernel.manifest_entry())) {
        let entry: Value = serde_json::from_str(&entry).unwrap();
        let argument = |parameter: &Value| -> Box<dyn Argument> {
            let float = |value: &Value| value.as_f64().unwrap() as f32;
            match (parameter.get("value"), parameter["type"].as_str().unwrap()) {
                (Some(value), "f32") => Box::new(float(value)),
                (Some(value), "cf32") => Box::new(c32(float(&value[0]), float(&value[1]))),
                (Some(value), _) => Box::new(value.as_u64().unwrap()),
                (None, _) => {
                    let (name, size) =
                        (parameter["name"].as_str().unwrap(), size(&entry, parameter));
                    let own = memory.entry(name.into()).or_insert_with(|| match parameter["bytes"]
                        .as_str()
                    {
                        Some(digits) => b.upload(&bytes_from(digits)).unwrap(),
                        None => b.zeros(size).unwrap(),
                    });
                    assert_eq!(own.len(), size);
                    Box::new(own.as_ptr())
                }
            }
        };
        let arguments: Vec<_> =
            entry["parameters"].as_array().unwrap().iter().map(argument).collect();
        let function =
            b.load_module(text).unwrap().function(entry["name"].as_str().unwrap()).unwrap();
        let [grid, block] = ["grid", "block"].map(|field| {
            std::array::from_fn::<_, 3, _>(|k| entry[field][k].as_u64().unwrap() as u32)
        });
        let arguments: Vec<_> = arguments.iter().map(Box::as_ref).collect();
        // SAFETY: each address is of as much memory as its entry asks for.
        unsafe { b.launch(&function, Launch::new(grid, block), &arguments) }.unwrap();
        b.synchronize().unwrap();
    }
    memory.into_iter().map(|(name, own)| (name, b.download(&own).unwrap())).collect()
}

#[test]
fn the_entries_are_enough_to_launch_from() {
    let (b, [rows, columns]) = (gpu(), [argand_testing::scaled(30_000, 300), 5]);
    let x = Vec::from_iter((0..rows * columns).map(|k| c32((k % 5) as f32, 2.0)));
    let (input, mut output) = (
        Placeholder::<Complex32>::new([rows, columns]).unwrap(),
        Placeholder::<Complex32>::new([rows, columns]).unwrap(),
    );
    let made = ptx::formula((&input, &mut output), |(x, y)| {
        let weight = 1.0 + 0.25 * x.norm_sqr();
        *y = (c32(0.0, 2.0) * (weight - weight.mean())).roll(1, -1);
        (weight.max_all(), weight.argmax())
    });
    let memory = launched(&b, &made.unwrap().named("weigh").unwrap(), bytes_of(&x));

    // The weights are 2, 2.25, 3, 4.25 and 6, whose mean is 3.5.
    let y = [-2.5, -1.0, 1.5, 5.0, -3.0].map(|im: f32| c32(0.0 * im, im)).repeat(rows);
    assert_same(&memory["operand1"], bytes_of(&y));
    assert_eq!(memory["returned0"], 6.0_f32.to_le_bytes());
    assert_eq!(memory["returned1"], 4_u64.to_le_bytes());
}

#[test]
fn a_transforms_entries_have_its_tables() {
    let (b, dim) = (gpu(), [131, 60]);
    let x = vector::<Complex32>(131 * 60, Kind::Uniform, &mut fastrand::Rng::with_seed(1));
    let [input, mut output] = [(); 2].map(|()| Placeholder::<Complex32>::new(dim).unwrap());
    let made = ptx::formula((&input, &mut output), |(x, y)| *y = x.ifftn([0, 1])).unwrap();
    let memory = launched(&b, &made, bytes_of(&x));
    assert!((0..).zip(&made.tables).all(|(k, table)| memory[&format!("table{k}")] == *table));

    let mut expected = x.clone();
    Cpu::new()
        .fuse((&x[..], &mut expected[..]), |(x, y)| {
            *y = x.shaped(dim).ifftn([0, 1]).shaped([131 * 60])
        })
        .unwrap();
    assert_same(&memory["operand1"], bytes_of(&expected));
}
