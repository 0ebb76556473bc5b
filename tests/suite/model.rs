//! Every row of the table: against a plain loop, and on the GPU against `Cpu`, bit for bit.

use argand::Cpu;
use argand_kernels::map_table;
use argand_testing::erased::{AnyOperation, erase, plain_loop};
use argand_testing::model::Case;
use argand_testing::scaled;
use fastrand::Rng;

fn on_cpu() -> Vec<AnyOperation<Cpu>> {
    map_table!(erase, Cpu)
}

mod on_cpu {
    use super::*;

    #[test]
    fn random_views_match_a_plain_loop() {
        let mut rng = Rng::with_seed(1);
        for (operation, plain) in on_cpu().iter().zip(map_table!(plain_loop)) {
            for _ in 0..scaled(60, 2) {
                let case = Case::random(operation.signature, &mut rng);
                case.after(&Cpu::new(), operation).assert_matches(&case.after_plain(plain));
            }
        }
    }

    #[test]
    fn the_number_of_threads_changes_no_bit() {
        let pools =
            [1, 5].map(|count| rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap());
        let mut rng = Rng::with_seed(2);
        for operation in on_cpu().iter().step_by(scaled(1, 40)) {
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

#[cfg(feature = "cuda")]
mod on_gpu {
    use super::*;
    use argand::{Gpu, Layout};
    use argand_kernels::Signature;
    use argand_testing::cut::Cut;
    use argand_testing::inputs::Kind;
    use rayon::prelude::*;

    /// `fast` has its own bounds, which the accuracy tests hold it to.
    fn compare(cases: impl Fn(Signature, &mut Rng) -> Vec<Case> + Sync) {
        let pairs: Vec<_> = on_cpu().into_iter().zip(map_table!(erase, Gpu)).collect();
        pairs.par_iter().filter(|(cpu, _)| !cpu.signature.name.starts_with("fast_")).for_each(
            |(cpu, gpu)| {
                let b = crate::gpu::gpu();
                for case in cases(cpu.signature, &mut Rng::with_seed(cpu.signature.fingerprint())) {
                    case.after(&b, gpu).assert_same(&case.after(&Cpu::new(), cpu));
                }
            },
        );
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
