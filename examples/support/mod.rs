//! One program for machines with and without a GPU.

/// Calls a generic function on the first GPU, or with none on the CPU.
macro_rules! on_the_best_backend {
    ($example:ident) => {
        match argand::Gpu::new(0) {
            Ok(gpu) => {
                println!("Device: {}", gpu.info().name);
                $example(&gpu)
            }
            Err(why) => {
                println!("Device: the CPU, because {why}");
                $example(&argand::Cpu::new())
            }
        }
    };
}
pub(crate) use on_the_best_backend;

/// Draws values that are not negative as bars, each the highest of those in its column.
#[allow(dead_code, reason = "only some examples draw")]
pub fn draw_curve(curve: &[f64]) {
    const ROWS: usize = 12;
    let highest = |values: &[f64]| values.iter().copied().fold(0.0, f64::max);
    let (columns, top): (Vec<_>, _) =
        (curve.chunks(curve.len() / 96).map(highest).collect(), highest(curve));
    let bars: Vec<_> = " ▁▂▃▄▅▆▇█".chars().collect();
    for row in (0..ROWS).rev() {
        let bar = |height: &f64| {
            bars[(8.0 * (height / top * ROWS as f64 - row as f64)).round().clamp(0.0, 8.0) as usize]
        };
        println!("{}", columns.iter().map(bar).collect::<String>());
    }
}
