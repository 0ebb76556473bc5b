use argand_kernels::{Complex64, atomic, block, kernel, thread};

/// A 2 × 2 unitary, by rows.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Gate(pub [[Complex64; 2]; 2]);

kernel! {
    /// Applies a gate to one qubit, and adds the new state's squared norm to `norm_sqr`.
    ///
    /// # Safety
    /// `state` holds 2·`pairs` amplitudes, a power of two greater than 2^`qubit`.
    pub unsafe fn apply_gate(pairs: usize, qubit: u32, gate: Gate, state: *mut Complex64, norm_sqr: *mut f64) {
        let (bit, Gate([[a, b], [c, d]])) = (1 << qubit, gate);
        let mut share = 0.0;
        for pair in thread::grid_stride(pairs) {
            // The pair's number, with a 0 put in at the qubit's place.
            let zero = pair + (pair & !(bit - 1));
            let (low, high) = unsafe { (&mut *state.add(zero), &mut *state.add(zero + bit)) };
            (*low, *high) = (a.mul_add(*low, b * *high), c.mul_add(*low, d * *high));
            share += low.norm_sqr() + high.norm_sqr();
        }
        // Every thread gets here, as the block sum needs.
        let of_block = unsafe { block::sum(share) };
        if thread::index_in_block() == 0 {
            unsafe { atomic::add(norm_sqr, of_block) };
        }
    }
}
