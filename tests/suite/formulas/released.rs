//! An embedder's launcher that was written for the release's manifest entries still takes today's.

use argand::ptx::{self, FormulaPtx, Placeholder};
use argand::*;
use serde_json::Value;

/// The formulas of `stored/0.1.0.jsonl`, which has a line for each of their kernels.
fn formulas() -> Result<Vec<FormulaPtx>> {
    let (x, phi) = (Placeholder::<Complex32>::new([1 << 20])?, Placeholder::<f32>::new([1 << 20])?);
    let (block, row) = (Placeholder::<f64>::new([3000, 40])?, Placeholder::<f64>::new([40])?);
    let (mut y, mut out, mut sums) = (x, block, row);
    [
        ptx::formula((&x, &phi, &mut y), |(x, phi, y)| *y = c32(0.0, 2.0) * x * phi.cis() + 0.5),
        ptx::formula((&x, &mut y), |(x, y)| *y += x.faddeeva()),
        ptx::formula((&x,), |(x,)| (1.0 + 0.25 * x.norm_sqr()).sum()),
        ptx::formula((&x, &mut y), |(x, y)| *y = x.roll(0, 3) - x),
        ptx::formula((&x, &mut y), |(x, y)| *y = x / x.norm_sqr().sum().sqrt()),
        ptx::formula((&block, &row, &mut out), |(x, row, out)| *out = x * row),
        ptx::formula((&block, &mut sums), |(x, sums)| *sums = x.mean_axis(0)),
    ]
    .into_iter()
    .collect()
}

#[test]
fn each_entry_keeps_its_parameters_and_fields() {
    let parsed = |text: &str| serde_json::from_str::<Value>(text).unwrap();
    let released = Vec::from_iter(include_str!("stored/0.1.0.jsonl").lines().map(parsed));
    let kernels = formulas().unwrap().into_iter().flat_map(|formula| formula.kernels);
    let entries = Vec::from_iter(kernels.map(|kernel| parsed(&kernel.manifest_entry())));
    assert_eq!(entries.len(), released.len());
    for (old, new) in released.iter().zip(&entries) {
        println!("{old}\n{new}");
        // The release gave a rule for other lengths to a roll too, whose kernel does not take them.
        let rolls = old.to_string().contains("_shift");
        let is_kept =
            |field: &&String| !(rolls && ["rows_per_block", "max_blocks"].contains(&&field[..]));
        for field in old.as_object().unwrap().keys().filter(is_kept) {
            assert_eq!(
                std::mem::discriminant(&old[field]),
                std::mem::discriminant(&new[field]),
                "{field}"
            );
        }
        assert_eq!([&old["name"], &old["operation"]], [&new["name"], &new["operation"]]);
        let [old, new] = [old, new].map(|entry| entry["parameters"].as_array().unwrap());
        assert_eq!(old.len(), new.len());
        for (old, new) in old.iter().zip(new) {
            // It called every returned value a `u8`, and numbered the `known` values arbitrarily.
            let is = |stem| old["name"].as_str().unwrap().starts_with(stem);
            let may_differ = if is("returned") {
                "type"
            } else if is("known") {
                "name"
            } else {
                ""
            };
            for (field, value) in old.as_object().unwrap() {
                assert!(*value == new[field] || field == may_differ, "{old} is now {new}");
            }
        }
    }
}
