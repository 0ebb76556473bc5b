//! The one module that knows the compiler: the kernel attribute, intrinsics and `asm!`.
//!
//! Off the device, loads and stores are ordinary memory accesses, and whatever needs a GPU panics.

/// The number of slots for a body's arguments, and for its results. See `ports.rs`.
pub const SLOTS: usize = 17;

#[cfg(not(target_arch = "nvptx64"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    ($symbol:expr; $(#[$attribute:meta])* fn $($rest:tt)+) => {
        $(#[$attribute])* pub unsafe fn $($rest)+
    };
}

#[cfg(all(target_arch = "nvptx64", not(target_feature = "compute_50")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    ($symbol:expr; $(#[$attribute:meta])* fn $($rest:tt)+) => {
        $(#[$attribute])*
        #[allow(improper_ctypes_definitions, reason = "a kernel takes an array by value")]
        #[unsafe(export_name = $symbol)]
        pub unsafe extern "ptx-kernel" fn $($rest)+
    };
}

// Only Rust-CUDA has the `compute_*` features.
#[cfg(all(target_arch = "nvptx64", target_feature = "compute_50"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __kernel {
    ($symbol:expr; $(#[$attribute:meta])* fn $($rest:tt)+) => {
        $(#[$attribute])*
        #[::cuda_std::kernel]
        #[allow(unused_attributes, improper_ctypes_definitions)]
        #[unsafe(export_name = $symbol)]
        pub unsafe fn $($rest)+
    };
}

/// Code that runs only on the device. Elsewhere it panics, and marks the listed arguments as used.
macro_rules! on_device {
    ($($argument:ident),* => $($code:tt)+) => {{
        #[cfg(target_arch = "nvptx64")]
        // SAFETY: each use is one instruction, whose conditions the enclosing function states.
        #[allow(unused_unsafe, unused_imports)]
        unsafe {
            use core::arch::*;
            $($code)+
        }
        #[cfg(not(target_arch = "nvptx64"))]
        {
            $(let _ = $argument;)*
            panic!("this function runs only in a GPU kernel")
        }
    }};
}

macro_rules! special_registers {
    ($($name:ident: $x:ident $y:ident $z:ident;)+) => {$(
        #[inline(always)]
        pub fn $name() -> [u32; 3] {
            on_device!(=> [nvptx::$x() as u32, nvptx::$y() as u32, nvptx::$z() as u32])
        }
    )+};
}

special_registers! {
    thread_index: _thread_idx_x _thread_idx_y _thread_idx_z;
    block_index: _block_idx_x _block_idx_y _block_idx_z;
    block_size: _block_dim_x _block_dim_y _block_dim_z;
    grid_size: _grid_dim_x _grid_dim_y _grid_dim_z;
}

/// About how many multiprocessors the card has.
#[inline(always)]
pub fn multiprocessors() -> u32 {
    on_device!(=>
        let count;
        asm!("mov.u32 {}, %nsmid;", out(reg32) count, options(pure, nomem, nostack));
        count
    )
}

/// A barrier for the whole block. Compilers may copy a barrier into both arms of a branch, even `_syncthreads`, and the
/// aligned `bar.sync` then hangs. `barrier.sync` lets a warp's threads arrive from different copies.
///
/// # Safety
/// Every thread of the block calls it.
#[inline(always)]
pub unsafe fn barrier() {
    on_device!(=> asm!("barrier.sync 0;", options(nostack)))
}

/// Waits for the warp, and makes its earlier writes visible to it.
///
/// # Safety
/// All 32 threads of the warp call it.
#[inline(always)]
pub unsafe fn warp_barrier() {
    on_device!(=> asm!("bar.warp.sync 0xffffffff;", options(nostack)))
}

/// Reads shared memory in one instruction.
///
/// # Safety
/// `source` is in shared memory, and aligned to the size of `V`, which is a power of two up to 16.
#[inline(always)]
pub unsafe fn load_shared<V: Copy>(source: *const V) -> V {
    on_device!(source =>
        if const { size_of::<V>() < 8 } {
            return source.read_volatile();
        }
        let (a, b): (u64, u64);
        if const { size_of::<V>() == 8 } {
            asm!(
                "{{ .reg .b64 at; cvta.to.shared.u64 at, {1}; ld.shared.b64 {0}, [at]; }}",
                out(reg64) a, in(reg64) source, options(nostack),
            );
            return core::mem::transmute_copy(&a);
        }
        asm!(
            "{{ .reg .b64 at; cvta.to.shared.u64 at, {2}; ld.shared.v2.b64 {{{0}, {1}}}, [at]; }}",
            out(reg64) a, out(reg64) b, in(reg64) source, options(nostack),
        );
        core::mem::transmute_copy(&[a, b])
    )
}

/// Writes shared memory in one instruction.
///
/// # Safety
/// As for [`load_shared`].
#[inline(always)]
pub unsafe fn store_shared<V: Copy>(target: *mut V, value: V) {
    on_device!(target, value =>
        if const { size_of::<V>() < 8 } {
            return target.write_volatile(value);
        }
        // A volatile store of a pair would go through local memory.
        if const { size_of::<V>() == 8 } {
            return asm!(
                "{{ .reg .b64 at; cvta.to.shared.u64 at, {}; st.shared.b64 [at], {}; }}",
                in(reg64) target, in(reg64) (&raw const value).cast::<u64>().read_unaligned(), options(nostack),
            );
        }
        let [a, b] = (&raw const value).cast::<[u64; 2]>().read_unaligned();
        asm!(
            "{{ .reg .b64 at; cvta.to.shared.u64 at, {}; st.shared.v2.b64 [at], {{{}, {}}}; }}",
            in(reg64) target, in(reg64) a, in(reg64) b, options(nostack),
        )
    )
}

// The shuffle is an intrinsic and not `asm!`, so that LLVM knows it to be convergent and does not copy it into
// branches.
#[cfg(target_arch = "nvptx64")]
unsafe extern "C" {
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    fn shuffle_index(mask: u32, word: u32, lane: u32, clamp: u32) -> u32;
}

/// The `word` of another lane.
///
/// # Safety
/// Exactly the lanes in `mask` call it.
#[inline(always)]
pub unsafe fn shuffle(mask: u32, word: u32, lane: u32) -> u32 {
    on_device!(mask, word, lane => shuffle_index(mask, word, lane, 31))
}

/// Adds 1 to a global counter, or resets it to 0 if it holds `last`. Returns whether it held `last`.
///
/// The first fence and the atomic form a release, and the atomic and the second fence form an acquire. So the thread
/// that takes the last ticket sees every write that any earlier taker had seen. Barriers extend that to their whole
/// blocks.
///
/// # Safety
/// `counter` is valid global memory.
#[inline(always)]
pub unsafe fn take_ticket(counter: *mut u32, last: u32) -> bool {
    on_device!(counter, last =>
        let ticket: u32;
        asm!("fence.acq_rel.gpu;", options(nostack));
        asm!(
            "atom.relaxed.gpu.global.inc.u32 {}, [{}], {};",
            out(reg32) ticket, in(reg64) counter, in(reg32) last, options(nostack),
        );
        if ticket == last {
            asm!("fence.acq_rel.gpu;", options(nostack));
        }
        ticket == last
    )
}

#[cfg(target_arch = "nvptx64")]
unsafe extern "C" {
    #[link_name = "llvm.nvvm.isspacep.shared"]
    safe fn is_in_shared_space(address: *const u8) -> bool;
}

/// Whether an address is in shared memory. An atomic on a generic address takes several times as many instructions, so
/// ours test the address and name its state space. rustc drops the test wherever it can see where the address came
/// from.
#[inline(always)]
pub fn is_shared<T>(address: *const T) -> bool {
    on_device!(address =>
        // libNVVM takes the intrinsic to be false at any offset into a shared array, so it must not see the test.
        if cfg!(target_feature = "compute_50") {
            let answer: u32;
            asm!(
                "{{ .reg .pred p; isspacep.shared p, {1}; selp.u32 {0}, 1, 0, p; }}",
                out(reg32) answer, in(reg64) address.addr(), options(pure, nomem, nostack),
            );
            answer != 0
        } else {
            is_in_shared_space(address.cast())
        }
    )
}

macro_rules! atomic_adds {
    ($($name:ident($T:ty): $suffix:literal $reg:ident;)+) => {$(
        /// # Safety
        /// `target` is valid global or shared memory.
        #[inline(always)]
        pub unsafe fn $name(target: *mut $T, term: $T) {
            on_device!(target, term =>
                if is_shared(target) {
                    asm!(
                        concat!("{{ .reg .b64 at; cvta.to.shared.u64 at, {}; red.shared.add.", $suffix, " [at], {}; }}"),
                        in(reg64) target, in($reg) term, options(nostack),
                    )
                } else {
                    asm!(
                        concat!("{{ .reg .b64 at; cvta.to.global.u64 at, {}; red.global.add.", $suffix, " [at], {}; }}"),
                        in(reg64) target, in($reg) term, options(nostack),
                    )
                }
            )
        }
    )+};
}

atomic_adds! {
    atomic_add_f32(f32): "f32" reg32;
    atomic_add_f64(f64): "f64" reg64;
}

/// PTX that atomically adds to both parts of a `Complex32`. From sm_90 the host replaces this text by one instruction,
/// so the spacing must match what `argand-build` prints.
#[doc(hidden)]
#[macro_export]
macro_rules! __pair_of_atomics {
    () => {
        "red.global.add.f32 [argand_pair],re; red.global.add.f32 [argand_pair+4],im;"
    };
}

/// # Safety
/// `target` is valid global memory.
#[inline(always)]
pub unsafe fn atomic_add_global_pair(target: *mut crate::Complex32, term: crate::Complex32) {
    on_device!(target, term =>
        asm!(
            concat!(
                "{{ .reg .b64 argand_pair; .reg .b32 re,im; cvta.to.global.u64 argand_pair,{}; mov.b32 re,{}; mov.b32 im,{}; ",
                __pair_of_atomics!(),
                " }}"
            ),
            in(reg64) target, in(reg32) term.re, in(reg32) term.im, options(nostack),
        )
    )
}

/// Stores `new` if `target` holds `expected`. Returns the previous value.
///
/// # Safety
/// `target` is valid global or shared memory.
#[inline(always)]
pub unsafe fn compare_and_swap(target: *mut u32, expected: u32, new: u32) -> u32 {
    on_device!(target, expected, new =>
        let held;
        if is_shared(target) {
            asm!(
                "{{ .reg .b64 at; cvta.to.shared.u64 at, {1}; atom.shared.cas.b32 {0}, [at], {2}, {3}; }}",
                out(reg32) held, in(reg64) target, in(reg32) expected, in(reg32) new, options(nostack),
            );
        } else {
            asm!(
                "{{ .reg .b64 at; cvta.to.global.u64 at, {1}; atom.global.cas.b32 {0}, [at], {2}, {3}; }}",
                out(reg32) held, in(reg64) target, in(reg32) expected, in(reg32) new, options(nostack),
            );
        }
        held
    )
}

/// Reserves shared memory for a `V`. Each place where this is inlined gets a separate allocation.
#[inline(always)]
pub fn shared<V>() -> *mut V {
    on_device!(=>
        let address;
        asm!(
            "{{ .shared .align 16 .b8 argand_shared[{}]; cvta.shared.u64 {}, argand_shared; }}",
            const size_of::<V>(), out(reg64) address, options(nostack),
        );
        address
    )
}

/// Tells the compiler where an address from `asm!` points, so that it uses shared memory's own instructions.
///
/// # Safety
/// `address` points into shared memory.
#[inline(always)]
pub unsafe fn known_shared<T>(address: *mut T) -> *mut T {
    on_device!(address =>
        let shared = is_in_shared_space(address.cast());
        // LLVM drops an assumption whose condition has no other use, before the pass that would read it.
        asm!("/* {} */", in(reg32) shared as u32, options(nomem, nostack));
        core::hint::assert_unchecked(shared);
        address
    )
}

// PTX declares dynamic shared memory outside any function.
#[cfg(all(target_arch = "nvptx64", not(target_feature = "compute_50")))]
core::arch::global_asm!(".extern .shared .align 16 .b8 argand_dynamic_shared[];");

/// The start of the shared memory that the launch asked for.
#[inline(always)]
pub fn dynamic_shared() -> *mut u8 {
    on_device!(=>
        #[cfg(target_feature = "compute_50")]
        {
            // Only an array with no length is dynamic. `ptxas` takes any other for a static one, and puts the
            // kernel's other shared arrays right after it. The element's type sets the alignment.
            unsafe extern "C" {
                #[nvvm_internal::addrspace(3)]
                static mut argand_dynamic_shared: [u128; 0];
            }
            (&raw mut argand_dynamic_shared).cast()
        }
        #[cfg(not(target_feature = "compute_50"))]
        {
            let address;
            asm!("cvta.shared.u64 {}, argand_dynamic_shared;", out(reg64) address, options(pure, nomem, nostack));
            known_shared(address)
        }
    )
}

/// The size in bytes of the shared memory that the launch asked for.
#[inline(always)]
pub fn dynamic_shared_bytes() -> u32 {
    on_device!(=>
        let bytes;
        asm!("mov.u32 {}, %dynamic_smem_size;", out(reg32) bytes, options(pure, nomem, nostack));
        bytes
    )
}

/// Leaves a number in the kernel's PTX, as the name of a register that nothing uses. Off the device it does nothing.
#[inline(always)]
pub fn leave_fingerprint<const FINGERPRINT: u64>() {
    #[cfg(target_arch = "nvptx64")]
    on_device!(=>
        asm!("{{ .reg .pred argand_signature_{}; }}", const FINGERPRINT, options(nomem, nostack))
    )
}

/// Returns `index`, but hides from the compiler how it was computed. Otherwise LLVM gives each address in a loop its
/// own induction variable, which costs dozens of registers and instructions in loops that mostly run once.
#[inline(always)]
pub fn opaque(index: usize) -> usize {
    on_device!(index =>
        let same;
        asm!("mov.b64 {}, {};", out(reg64) same, in(reg64) index, options(pure, nomem, nostack));
        same
    )
}

/// The quotient, rounded either up or down, and wrapped. It may be anything for a divisor of 0.
///
/// A CPU has no vector division of integers, so it multiplies by a reciprocal in f64, which is exact enough for these.
#[inline(always)]
pub fn near_quotient(dividend: i32, divisor: i32) -> i32 {
    if cfg!(target_arch = "nvptx64") {
        return dividend.checked_div(divisor).unwrap_or(dividend);
    }
    // Adding 1.5·2⁵² leaves the nearest integer in the low bits. LLVM makes no vector code of a saturating `as`.
    (f64::from(dividend) * (1.0 / f64::from(divisor)) + (3_u64 << 51) as f64).to_bits() as i32
}

/// Reads global memory in one instruction, which a plain copy does not guarantee. If `wanted` is `Some(false)` it reads
/// nothing and returns zeros. That uses a predicate, since a branch would delay the next load.
///
/// # Safety
/// `V` is plain data made of `T`s, and a wanted `source` is valid for reading one. On the device
/// its size is 1, 2, 4, 8 or 16 bytes, and `source` is aligned to that.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the device uses `T`")]
pub unsafe fn load<T: crate::Element, V: Copy>(source: *const V, wanted: Option<bool>) -> V {
    // SAFETY: the caller's conditions, and zeros are plain data.
    let plainly =
        || unsafe { if wanted == Some(false) { core::mem::zeroed() } else { source.read() } };
    #[cfg(target_arch = "nvptx64")]
    // SAFETY: the caller's conditions; the arm taken has exactly the size of `V`.
    unsafe {
        macro_rules! load {
            ($text:literal, $reg:ident, $word:ty, $($name:ident)+) => {{
                $(#[allow(unused_assignments)] let mut $name: $word = 0;)+
                match wanted {
                    None => core::arch::asm!($text, $(out($reg) $name,)+ in(reg64) source, options(nostack, readonly)),
                    Some(wanted) => core::arch::asm!(
                        concat!("{{ .reg .pred p; setp.ne.u32 p, {wanted}, 0; @p ", $text, " }}"),
                        $(inout($reg) $name,)+ in(reg64) source, wanted = in(reg32) u32::from(wanted),
                        options(nostack, readonly),
                    ),
                }
                core::mem::transmute_copy(&[$($name),+])
            }};
        }
        // rustc keeps an 8-byte element in one 64-bit integer, so loading it as two halves would only add a join.
        match const { (size_of::<V>(), size_of::<T>()) } {
            (16, 8..) => load!("ld.global.v2.b64 {{{}, {}}}, [{}];", reg64, u64, a b),
            (16, _) => load!("ld.global.v4.b32 {{{}, {}, {}, {}}}, [{}];", reg32, u32, a b c d),
            (8, 8) => load!("ld.global.b64 {}, [{}];", reg64, u64, a),
            (8, _) => load!("ld.global.v2.b32 {{{}, {}}}, [{}];", reg32, u32, a b),
            (4, _) => load!("ld.global.b32 {}, [{}];", reg32, u32, a),
            (2, _) => load!("ld.global.b16 {}, [{}];", reg16, u16, a),
            _ => plainly(),
        }
    }
    #[cfg(not(target_arch = "nvptx64"))]
    plainly()
}

/// Asks for the cache line at `address` to be brought to L2. It never faults.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    on_device!(address => asm!("prefetch.global.L2 [{}];", in(reg64) address, options(nostack, readonly)))
}

/// Writes global memory in one instruction.
///
/// # Safety
/// As for [`load`], but for writing.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the device uses `T`")]
pub unsafe fn store<T: crate::Element, V: Copy>(target: *mut V, value: V) {
    #[cfg(target_arch = "nvptx64")]
    // SAFETY: the caller's conditions; the arm taken has exactly the size of `V`.
    unsafe {
        macro_rules! store {
            ($text:literal, $reg:ident, $words:ty, $($name:ident)+) => {{
                let [$($name),+] = (&raw const value).cast::<$words>().read_unaligned();
                core::arch::asm!($text, in(reg64) target, $(in($reg) $name,)+ options(nostack));
            }};
        }
        match const { (size_of::<V>(), size_of::<T::Scalar>()) } {
            (16, 8) => store!("st.global.v2.b64 [{}], {{{}, {}}};", reg64, [u64; 2], a b),
            (16, _) => {
                store!("st.global.v4.b32 [{}], {{{}, {}, {}, {}}};", reg32, [u32; 4], a b c d)
            }
            (8, 8) => store!("st.global.b64 [{}], {};", reg64, [u64; 1], a),
            (8, _) => store!("st.global.v2.b32 [{}], {{{}, {}}};", reg32, [u32; 2], a b),
            (4, _) => store!("st.global.b32 [{}], {};", reg32, [u32; 1], a),
            (2, _) => store!("st.global.b16 [{}], {};", reg16, [u16; 1], a),
            _ => target.write(value),
        }
    }
    #[cfg(not(target_arch = "nvptx64"))]
    // SAFETY: the caller's conditions.
    unsafe {
        target.write(value)
    }
}

/// Runs `$step` for each pair of 32-bit words in a `V`. It passes the first word's index, and whether `V` has the
/// second.
#[cfg(target_arch = "nvptx64")]
macro_rules! for_each_pair {
    ($step:ident) => {{
        assert!(size_of::<V>() <= 4 * MOST_WORDS);
        for_each_pair!($step: 0 8 16 24 32 40 48 56);
    }};
    ($step:ident: $($eight:literal)+) => { $(for_each_pair!($step at $eight: 0 1 2 3 4 5 6 7);)+ };
    ($step:ident at $eight:literal: $($one:literal)+) => {$(
        if const { 8 * ($eight + $one) < size_of::<V>() } {
            $step!(2 * ($eight + $one), const { 8 * ($eight + $one) + 4 < size_of::<V>() });
        }
    )+};
}

/// The number of 32-bit words in the largest element.
#[cfg(target_arch = "nvptx64")]
const MOST_WORDS: usize = 128;

/// Declares the port registers, so that a body is a valid kernel if its module is loaded with the bodies still in it.
#[inline(always)]
pub fn declare_ports() {
    on_device!(=>
        asm!(".reg .b32 %argand_in<{0}>, %argand_out<{0}>;", const SLOTS * MOST_WORDS, options(nomem, nostack))
    )
}

/// Copies a `V` from argument slot `FIRST` + `K` of a body. If `is_wide`, it reads the words in 64-bit pairs.
///
/// # Safety
/// `to` has room for a `V`, rounded up to whole pairs of words.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the device uses `V`")]
pub unsafe fn read_slot<V, const FIRST: usize, const K: usize>(to: *mut u32, is_wide: bool) {
    on_device!(to, is_wide =>
        macro_rules! read {
            ($word:expr, $is_whole:expr) => {
                let (pair, low): (u64, u32);
                let mut high = 0_u32;
                if is_wide & $is_whole {
                    asm!(
                        "mov.b64 {}, {{%argand_in{}, %argand_in{}}};", out(reg64) pair,
                        const FIRST + K + SLOTS * $word, const FIRST + K + SLOTS * ($word + 1), options(nomem, nostack),
                    );
                } else {
                    asm!("mov.b32 {}, %argand_in{};", out(reg32) low, const FIRST + K + SLOTS * $word, options(nomem, nostack));
                    if $is_whole {
                        asm!("mov.b32 {}, %argand_in{};", out(reg32) high, const FIRST + K + SLOTS * ($word + 1), options(nomem, nostack));
                    }
                    pair = u64::from(high) << 32 | u64::from(low);
                }
                to.add($word).cast::<u64>().write(pair);
            };
        }
        for_each_pair!(read)
    )
}

/// The reverse of [`read_slot`], for a result.
///
/// # Safety
/// `from` holds a `V`, rounded up to whole words.
#[inline(always)]
#[allow(clippy::extra_unused_type_parameters, reason = "the device uses `V`")]
pub unsafe fn write_slot<V, const K: usize>(from: *const u32, is_wide: bool) {
    on_device!(from, is_wide =>
        macro_rules! write {
            ($word:expr, $is_whole:expr) => {
                if is_wide & $is_whole {
                    asm!(
                        "mov.b64 {{%argand_out{}, %argand_out{}}}, {};", const K + SLOTS * $word, const K + SLOTS * ($word + 1),
                        in(reg64) u64::from(*from.add($word + 1)) << 32 | u64::from(*from.add($word)), options(nomem, nostack),
                    );
                } else {
                    asm!("mov.b32 %argand_out{}, {};", const K + SLOTS * $word, in(reg32) *from.add($word), options(nomem, nostack));
                    if $is_whole {
                        asm!("mov.b32 %argand_out{}, {};", const K + SLOTS * ($word + 1), in(reg32) *from.add($word + 1), options(nomem, nostack));
                    }
                }
            };
        }
        for_each_pair!(write)
    )
}
