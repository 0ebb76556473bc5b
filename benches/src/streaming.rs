//! A streamed upload, cast and multiply on two streams, beside the upload alone.

use crate::arena::GIB;
use crate::report::Report;
use crate::timing::Measured;
use crate::{Bench, cells};
use anyhow::Result;
use argand::{Backend, Complex32, ComplexI16, op};
use argand_testing::inputs::{Kind, vector};
use std::time::Instant;

const CHUNK: usize = 1 << 22;

pub(crate) fn beside_a_bare_copy(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let (b, mut rng) = (&bench.gpu, fastrand::Rng::with_seed(1));
    let filter = b.upload(&vector::<Complex32>(CHUNK, Kind::Uniform, &mut rng))?;
    let mut lane = || -> Result<_> {
        let mut pinned = b.pinned::<ComplexI16>(CHUNK)?;
        pinned.as_mut_slice()?.copy_from_slice(&vector(CHUNK, None, &mut rng));
        Ok((b.new_stream()?, pinned, b.zeros(CHUNK)?, b.zeros::<Complex32>(CHUNK)?))
    };
    let mut lanes = [lane()?, lane()?];

    let mut rate = |compute: bool| -> Result<Measured> {
        let pass = |_| {
            let start = Instant::now();
            for chunk in 0..GIB / size_of::<ComplexI16>() / CHUNK {
                let (stream, pinned, raw, samples) = &mut lanes[chunk % 2];
                stream.write_async(pinned, raw)?;
                if compute {
                    stream.cast_scaled(1.0 / 32768.0, raw, samples)?;
                    stream.zip_in_place(op::Mul, samples, &filter)?;
                }
            }
            lanes.iter().try_for_each(|(stream, ..)| stream.synchronize())?;
            Ok(start.elapsed().as_secs_f64())
        };
        Ok(Measured::of((0..9).map(pass).collect::<Result<_>>()?).rate(GIB))
    };
    let (ours, bare) = (rate(true)?, rate(false)?);
    report.table(
        "Streaming 1 GiB of i16 samples",
        &["upload, cast and multiply, GB/s", "upload alone, GB/s", "ratio"],
        1,
    );
    report.row(cells![ours, bare, ours.median / bare.median]);
    Ok(())
}
