//! What the embedded PTX must and must not hold.

use argand::ElementKind;
use argand::ptx::{self, Kernel, Type};

/// The kernel's own code, without its module's other kernel and functions.
fn body(kernel: &Kernel) -> &'static str {
    let (_, rest) = kernel.ptx().split_once(&format!(".entry {}(", kernel.name())).unwrap();
    rest.split(".entry ").next().unwrap()
}

fn count(text: &str, opcodes: &[&str]) -> usize {
    opcodes.iter().map(|opcode| text.matches(opcode).count()).sum()
}

#[test]
fn no_module_has_local_memory_a_panic_or_a_path() {
    for kernel in ptx::all() {
        for banned in [".local", "trap", "panic", ".extern", "/", "\\", ".ftz"] {
            let allowed = banned == ".ftz" && kernel.operation().starts_with("fast_");
            assert!(allowed || !kernel.ptx().contains(banned), "{} has {banned}", kernel.name());
        }
    }
}

/// A compiler may copy a barrier into a branch, where the aligned kind hangs.
#[test]
fn no_barrier_is_aligned() {
    for kernel in ptx::all() {
        assert_eq!(count(kernel.ptx(), &["bar.sync", ".aligned"]), 0, "{}", kernel.name());
    }
}

/// PTX's memory model orders the blocks' totals only by fences in the thread that takes the ticket.
#[test]
fn each_ticket_is_taken_between_fences() {
    for kernel in ptx::all().iter().filter(|kernel| kernel.is_reduction()) {
        let steps: Vec<_> = (body(kernel).lines())
            .filter_map(|line| {
                ["fence.", "atom.", "barrier."].into_iter().find(|step| line.starts_with(step))
            })
            .collect();
        let fenced =
            steps.windows(3).filter(|steps| *steps == ["fence.", "atom.", "fence."]).count();
        assert!(fenced > 0 && fenced == count(body(kernel), &["atom."]), "{}", kernel.name());
    }
}

#[test]
fn the_published_grid_gives_a_short_vector_a_thread_for_each_pack() {
    for kernel in ptx::all().iter().filter(|kernel| !kernel.is_strided() && !kernel.is_reduction())
    {
        let threads = kernel.grid(1 << 16, 1)[0] * kernel.block()[0];
        assert!(threads >= 1 << 14, "{} gets {threads} threads", kernel.name());
    }
}

#[test]
fn only_f64_kernels_have_f64_instructions() {
    for kernel in ptx::all().iter().filter(|kernel| !kernel.name().contains("f64")) {
        assert!(!kernel.ptx().contains(".f64"), "{}", kernel.name());
    }
}

/// Without a rounding mode, `ptxas` may fuse an addition with a multiplication.
#[test]
fn no_instruction_is_approximate_or_may_be_fused() {
    for kernel in ptx::all().iter().filter(|kernel| !kernel.operation().starts_with("fast_")) {
        let loose = ["add.f", "sub.f", "mul.f", "mad.f", ".approx", ".full"];
        assert_eq!(count(kernel.ptx(), &loose), 0, "{}", kernel.name());
    }
}

#[test]
fn contiguous_kernels_move_their_widest_operand_16_bytes_at_a_time() {
    for kernel in ptx::all().iter().filter(|kernel| !kernel.is_strided()) {
        let widest = |wanted: fn(Type) -> Option<ElementKind>| {
            kernel
                .parameters()
                .iter()
                .filter_map(|parameter| wanted(parameter.ty))
                .map(ElementKind::size)
                .max()
        };
        let input = widest(|ty| if let Type::Input(kind) = ty { Some(kind) } else { None });
        let output = widest(|ty| if let Type::Output(kind) = ty { Some(kind) } else { None });
        let output = output.filter(|_| !kernel.is_reduction());
        for (size, access) in [(input, "ld"), (output, "st")] {
            if size == input.max(output) && size >= Some(4) {
                let wide =
                    [&format!("{access}.global.v4.b32")[..], &format!("{access}.global.v2.b64")];
                assert!(count(body(kernel), &wide) > 0, "{} has no wide {access}", kernel.name());
            }
        }
    }
}

#[test]
fn mul_add_is_four_fmas_and_mul_has_none() {
    let arithmetic = ["add.rn", "sub.rn", "mul.rn"];
    let counts =
        |kernel| [&["fma.rn"][..], &arithmetic].map(|opcodes| count(body(kernel), opcodes));
    // A compiler may copy the body, for the ragged ends and for a coefficient of 0.
    let ([fused, others], [none, plain]) = (counts(&ptx::AXPY_CF64), counts(&ptx::MUL_CF64));
    assert!(matches!((fused, others), (4 | 8 | 12 | 16, 0)), "{fused} {others}");
    assert_eq!((none, plain), (0, 2 * 6));
}

#[test]
fn f16_converts_in_hardware() {
    assert!(
        count(body(&ptx::MUL_CF16), &["cvt.f32.f16"]) > 0
            && count(body(&ptx::MUL_CF16), &["cvt.rn.f16.f32"]) > 0
    );
}

#[test]
fn kernels_are_found_by_operation_and_type() {
    let types = [ElementKind::ComplexF16, ElementKind::Complex64];
    assert_eq!(ptx::find("cast", &types).unwrap().name(), "argand_cast_cf16_to_cf64");
    assert_eq!(ptx::find_strided("dotc", &types[..1]).unwrap().name(), "argand_dotc_cf16_strided");
    assert!(
        ptx::find("dotc", &[ElementKind::F32]).is_none()
            && ptx::find("nonsense", &types[..1]).is_none()
    );
    assert_eq!((ptx::DOTC_CF32.scratch_bytes() > 0, ptx::MUL_CF32.scratch_bytes()), (true, 0));
}

#[test]
#[ignore = "needs nvcc"]
fn ptxas_takes_every_inline_function() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("argand.cuh"), argand::ptx::INLINE_HEADER).unwrap();
    std::fs::write(folder.join("callers.cu"), argand_testing::c_functions::inline_callers())
        .unwrap();
    let mut nvcc = std::process::Command::new("nvcc");
    let output = nvcc
        .current_dir(folder)
        .args(["-arch=sm_75", "-cubin", "-I.", "callers.cu"])
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
