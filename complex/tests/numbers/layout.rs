//! Sizes, alignments and bytes, against the types that C and C++ compile.

use argand_complex::*;
use argand_testing::numbers::bytes_of;
use std::process::Command;

/// CUDA's `float2` and `double2` are these structs. The standard types are less aligned.
const PROGRAM: &str = r#"
#include <stdalign.h>
#include <stdio.h>
#ifdef __cplusplus
#include <complex>
std::complex<float> narrow(1.5f, -2.25f);
std::complex<double> wide(1.5, -2.25);
#else
#include <complex.h>
float complex narrow = 1.5f - 2.25f * I;
double complex wide = 1.5 - 2.25 * I;
#endif
struct float2 { alignas(8) float x; float y; } cuda_narrow = {1.5f, -2.25f};
struct double2 { alignas(16) double x; double y; } cuda_wide = {1.5, -2.25};
#define SHOW(v) do { \
    printf("%zu", (size_t)__alignof__(__typeof__(v))); \
    for (size_t k = 0; k < sizeof v; k++) printf(" %d", ((unsigned char *)&v)[k]); \
    puts(""); \
} while (0)
int main(void) { SHOW(narrow); SHOW(wide); SHOW(cuda_narrow); SHOW(cuda_wide); }
"#;

fn line<Z: ComplexFloat>(alignment: usize) -> String {
    let bytes: String =
        bytes_of(&[c64(1.5, -2.25).cast::<Z>()]).iter().map(|byte| format!(" {byte}")).collect();
    format!("{alignment}{bytes}\n")
}

#[test]
#[cfg(unix)] // Where Rust links with `cc`, so that there is one.
fn c_and_cpp_agree_on_the_bytes() {
    let expected = [
        line::<Complex32>(align_of::<f32>()),
        line::<Complex64>(align_of::<f64>()),
        line::<Complex32>(align_of::<Complex32>()),
        line::<Complex64>(align_of::<Complex64>()),
    ];
    let has_cpp = Command::new("c++").arg("--version").output().is_ok();
    for (compiler, extension) in [("cc", "c")].into_iter().chain(has_cpp.then_some(("c++", "cpp")))
    {
        let program =
            std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("layout-{extension}"));
        let source = program.with_extension(extension);
        std::fs::write(&source, PROGRAM).unwrap();
        assert!(
            Command::new(compiler).arg(&source).arg("-o").arg(&program).status().unwrap().success()
        );
        assert_eq!(
            String::from_utf8(Command::new(program).output().unwrap().stdout).unwrap(),
            expected.concat()
        );
    }
}

#[test]
fn kinds_have_cudas_codes() {
    let describe =
        |kind: ElementKind| (kind.name(), kind.size(), kind.cuda_data_type(), kind.is_complex());
    assert_eq!(
        [
            Complex32::KIND,
            Complex64::KIND,
            ComplexF16::KIND,
            ComplexBf16::KIND,
            f32::KIND,
            f64::KIND
        ]
        .map(describe),
        [
            ("cf32", 8, 4, true),
            ("cf64", 16, 5, true),
            ("cf16", 4, 6, true),
            ("cbf16", 4, 15, true),
            ("f32", 4, 0, false),
            ("f64", 8, 1, false)
        ]
    );
}
