//! Applies a gate to each qubit of a quantum state, and checks the norm in the same pass.

use argand::{Backend, Complex64, Gpu, Launch, c64};
use kernels::gate::{Gate, apply_gate};

const PTX: &str = include_str!(concat!(env!("OUT_DIR"), "/kernels.ptx"));
const QUBITS: u32 = 20;

fn main() -> argand::Result<()> {
    let gpu = Gpu::new(0)?;
    let kernel = gpu.load_module(PTX)?.launcher::<apply_gate>()?;
    let (stay, flip) = (c64(0.6, 0.0), c64(0.0, 0.8));
    let gate = Gate([[stay, flip], [flip, stay]]);

    let mut state = gpu.zeros::<Complex64>(1 << QUBITS)?;
    gpu.fill(Complex64::ONE, &mut state.slice_mut(..1)?)?;
    let (pairs, mut norms) = (state.len() / 2, gpu.zeros::<f64>(QUBITS as usize)?);
    for qubit in 0..QUBITS {
        let arguments = (pairs, qubit, gate, &mut state, norms.slice_mut(qubit as usize..)?);
        // SAFETY: the state holds 2·pairs amplitudes, and has this qubit.
        unsafe { kernel.launch(&gpu, Launch::for_elements(pairs), arguments)? };
    }

    assert!(gpu.download(&norms)?.iter().all(|norm| (norm - 1.0).abs() < 1e-12));
    for (bits, amplitude) in gpu.download(&state)?.into_iter().enumerate() {
        let right: Complex64 =
            (0..QUBITS).map(|qubit| if bits >> qubit & 1 == 1 { flip } else { stay }).product();
        assert!((amplitude - right).abs() < 1e-14 * right.abs());
    }
    println!("{QUBITS} gates kept the norm at 1, and gave the right amplitudes");
    Ok(())
}
