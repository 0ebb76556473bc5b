//! Every operation of the registry: against its oracle, and on the GPU against `Cpu`, bit for bit.

use argand::Cpu;
use argand_testing::erased::operations;
use argand_testing::model::Case;
use argand_testing::{oracle, scaled};
use fastrand::Rng;
use rayon::prelude::*;

mod on_cpu {
    use super::*;

    #[test]
    fn random_views_match_a_plain_loop() {
        operations().par_iter().for_each(|operation| {
            let (oracle, mut rng) = (
                oracle::of(operation.signature),
                Rng::with_seed(operation.signature.fingerprint()),
            );
            for _ in 0..scaled(60, 2) {
                let case = Case::random(operation.signature, &mut rng);
                case.after(&Cpu::new(), operation).assert_matches(&case.after_plain(&oracle));
            }
        });
    }

    #[test]
    #[should_panic = "`untested` has no oracle"]
    fn an_operation_with_no_oracle_fails() {
        oracle::of(&argand_kernels::Signature { name: "untested", ..*operations()[0].signature });
    }

    #[test]
    fn the_number_of_threads_changes_no_bit() {
        let pools =
            [1, 5].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap());
        let mut rng = Rng::with_seed(2);
        for operation in operations().iter().step_by(scaled(1, 40)) {
            let case = Case::vectors(
                operation.signature,
                70_001,
                Some(argand_testing::inputs::Kind::Spread),
                &mut rng,
            );
            let [one, five] =
                pools.each_ref().map(|pool| pool.install(|| case.after(&Cpu::new(), operation)));
            one.assert_same(&five);
        }
    }
}

#[cfg(feature = "_gpu-tests")]
mod on_gpu {
    use super::*;
    use argand::Layout;
    use argand_kernels::Signature;
    use argand_testing::cut::Cut;
    use argand_testing::inputs::Kind;

    /// These have only their bounds.
    fn is_approximate(signature: &Signature) -> bool {
        signature.name.starts_with("fast_") && signature.types == [argand::ElementKind::Complex32]
    }

    fn compare(cases: impl Fn(&'static Signature, &mut Rng) -> Vec<Case> + Sync) {
        let exact =
            operations().par_iter().filter(|operation| !is_approximate(operation.signature));
        exact.for_each(|operation| {
            let (b, signature) = (crate::gpu::gpu(), operation.signature);
            for case in cases(signature, &mut Rng::with_seed(signature.fingerprint())) {
                case.after(&b, operation).assert_same(&case.after(&Cpu::new(), operation));
            }
        });
    }

    #[test]
    fn random_views_give_the_cpus_bits() {
        compare(|signature, rng| {
            (0..scaled(40, 4)).map(|_| Case::random(signature, rng)).collect()
        });
    }

    #[test]
    fn every_kind_of_input_gives_the_cpus_bits() {
        compare(|signature, rng| {
            let len =
                if signature.is_costly() { scaled(1 << 22, 3000) } else { scaled(1 << 18, 3000) };
            vec![Case::vectors(signature, len, None, rng)]
        });
    }

    /// Long enough that blocks take several tiles, and the last block several totals a thread.
    #[test]
    fn long_reductions_give_the_cpus_bits() {
        compare(|signature, rng| {
            if !signature.reduces() {
                return Vec::new();
            }
            let mut cases =
                vec![Case::vectors(signature, scaled(9_000_001, 70_001), Some(Kind::Spread), rng)];
            for (columns, layout) in
                [(3, Layout::RowMajor), (40, Layout::RowMajor), (5, Layout::ColumnMajor)]
            {
                let rows = scaled(2_500_000, 20_000) / columns;
                cases.push(Case::blocks(signature, Cut::block(rows, columns, 1, layout), rng));
            }
            cases
        });
    }
}
