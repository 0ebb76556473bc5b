//! What a formula's PTX must be like. None of it needs a GPU.

use argand::ptx::{self, FormulaPtx, Placeholder};
use argand::*;

fn of(
    dim: &[usize],
    formula: impl Fn(Var<Complex32>, Var<Complex32>) -> Var<Complex32>,
) -> FormulaPtx {
    let (x, mut out) = (Placeholder::new(dim).unwrap(), Placeholder::new(dim).unwrap());
    ptx::formula((&x, &x, &mut out), |(x, y, out)| *out = formula(x, y)).unwrap()
}

fn text(
    dim: &[usize],
    formula: impl Fn(Var<Complex32>, Var<Complex32>) -> Var<Complex32>,
) -> String {
    let FormulaPtx { kernels, .. } = of(dim, formula);
    assert_eq!(kernels.len(), 1);
    kernels[0].ptx().into()
}

#[test]
fn new_numbers_and_lengths_need_no_new_kernel_and_axes_merge() {
    assert!(
        text(&[1000], |x, y| x * 2.0 + y * 2.0)
            == text(&[7, 11, 1 << 30], |x, y| x * 0.0 + y * -3.5)
    );
    assert!(text(&[1000], |x, _| x.roll(0, 1)) == text(&[77], |x, _| x.roll(0, -5)));
}

#[test]
fn aligned_data_moves_16_bytes_at_a_time() {
    let text = text(&[1001], |x, y| x * y);
    assert_eq!(
        [text.matches("ld.global.v4.b32").count(), text.matches("st.global.v4.b32").count()],
        [2, 1]
    );
}

#[test]
fn what_is_repeated_or_unused_is_not_computed() {
    let copies = |text: String| text.matches("// exp_cf32").count();
    let once = copies(text(&[1000], |x, _| x.exp()));
    assert!(once > 0 && once == copies(text(&[1000], |x, y| (y.exp(), x.exp() * x.exp()).1)));
}

#[test]
fn only_a_total_that_feeds_elements_takes_a_second_pass() {
    let x = Placeholder::<Complex32>::new([8, 1000]).unwrap();
    let (mut each, mut lines) = (x, Placeholder::<f32>::new([1000]).unwrap());
    let one = ptx::formula((&x, &mut each, &mut lines), |(x, each, lines)| {
        *each += x;
        *lines = each.norm_sqr().sum_axis(0).sqrt() / x.abs().max_axis(0);
    });
    assert_eq!(one.unwrap().kernels.len(), 1);
    let two = of(&[1 << 20], |x, y| x / x.norm_sqr().sum().sqrt() + y.sum());
    assert_eq!((two.kernels.len(), two.temporaries), (2, vec![4, 8]));
}

#[test]
fn the_manifest_entry_is_json_and_its_rule_gives_its_grid() {
    for kernel in of(&[1 << 28], |x, y| x * 2.0 - y.sum()).kernels {
        let entry: serde_json::Value = serde_json::from_str(&kernel.manifest_entry()).unwrap();
        let number = |field: &str| entry[field].as_u64().unwrap();
        assert_eq!(
            entry["parameters"][0],
            serde_json::json!({ "name": "n", "as": "value", "type": "u64", "value": 1 << 28 })
        );
        assert_eq!(
            entry["grid"][0],
            (1_u64 << 28).div_ceil(number("rows_per_block")).min(number("max_blocks"))
        );
        assert_eq!(number("scratch_bytes"), kernel.scratch_bytes() as u64);
    }
}

#[test]
fn an_entry_has_each_captured_number_and_each_shape() {
    let x = Placeholder::<Complex32>::with_strides([3, 5], [8, 1]).unwrap();
    let made = ptx::formula((&x,), |(x,)| (1.0 + 0.25 * x.norm_sqr()).max_all()).unwrap();
    let entry: serde_json::Value = serde_json::from_str(&made.kernels[0].manifest_entry()).unwrap();
    let field = |name: &str, field: &str| {
        let mut parameters = entry["parameters"].as_array().unwrap().iter();
        parameters.find(|parameter| parameter["name"] == name).unwrap()[field].to_string()
    };
    assert_eq!([field("captured0", "value"), field("captured1", "value")], ["0.25", "1.0"]);
    assert_eq!(field("captured0", "bytes"), r#""0000803e""#);
    assert_eq!([field("operand0", "shape"), field("operand0", "strides")], ["[3,5]", "[8,1]"]);
    assert_eq!(field("returned0", "type"), r#""f32""#);
}

#[test]
fn a_kernel_takes_a_name_that_is_only_a_name() {
    let made = || of(&[1 << 20], |x, _| x - x.sum());
    for (k, kernel) in made().named("centre").unwrap().kernels.iter().enumerate() {
        assert!(kernel.ptx().contains(&format!(".entry centre_{k}(")));
        assert!(kernel.manifest_entry().starts_with(&format!(r#"{{"name":"centre_{k}","#)));
    }
    for name in ["", "2x", "a b", "f(){ret;} .entry g", "é", "a\"", "WARP_SZ"] {
        assert_eq!(made().named(name).unwrap_err(), Error::NotAKernelName { name: name.into() });
    }
}

#[test]
fn no_body_has_local_memory_a_panic_a_loose_instruction_or_needless_f64() {
    for record in include_str!("../../../ptx/bodies.txt").split("\n\n// ").skip(1) {
        let name = record.split_whitespace().next().unwrap();
        let loose = ["add.f", "sub.f", "mul.f", "mad.f", ".approx", ".ftz"]
            .iter()
            .filter(|_| !name.starts_with("fast_"));
        let wide = [".f64"].iter().filter(|_| !name.contains("f64") && !name.starts_with('$'));
        for banned in [".local", "trap"].iter().chain(loose).chain(wide) {
            assert!(!record.contains(banned), "{name} has {banned}");
        }
    }
}

#[test]
fn a_softmax_keeps_its_exponentials_on_the_chip() {
    let x = Placeholder::<f32>::new([100_000, 128]).unwrap();
    let softmax = ptx::formula((&x, &mut { x }), |(x, out)| {
        let weights = (x - x.max_axis(1).insert_axis(1)).exp();
        *out = weights / weights.sum_axis(1).insert_axis(1);
    });
    let FormulaPtx { kernels, temporaries, .. } = softmax.unwrap();
    assert_eq!((kernels.len(), temporaries), (1, vec![400_000; 2]));
}
