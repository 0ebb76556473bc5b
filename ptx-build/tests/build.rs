//! Building kernel crates. The tests that compile need `rust-src`, so they run with `--ignored`.

use argand_build::{Builder, Error};
use std::fs;
use std::path::Path;

/// A kernel crate in a folder whose name needs quoting everywhere.
fn builder(root: &Path, source: &str) -> Builder {
    let folder = root.join(if cfg!(windows) { "it's [odd]" } else { "it's \"odd\" $(x) #é" });
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(
        folder.join("Cargo.toml"),
        "[package]\nname = \"k\"\nedition = \"2024\"\n[features]\nextra = []\n[workspace]\n",
    )
    .unwrap();
    fs::write(folder.join("src/lib.rs"), format!("#![no_std]\n{source}")).unwrap();
    Builder::new(folder).work_dir(root.join("work"))
}

#[test]
fn bad_options_are_refused_before_anything_is_compiled() {
    let root = tempfile::tempdir().unwrap();
    assert!(matches!(Builder::new(root.path()).build(), Err(Error::NotALibrary(_))));
    for name in ["sm_50", "90", "sm_90 -Cpanic=unwind"] {
        assert!(matches!(
            builder(root.path(), "").architecture(name).build(),
            Err(Error::BadArchitecture(_))
        ));
    }
    assert!(!root.path().join("work").exists());
}

#[test]
#[ignore = "needs rust-src"]
fn a_crate_is_rebuilt_as_it_changes_and_its_errors_are_readable() {
    let root = tempfile::tempdir().unwrap();
    let kernel = |body: &str| {
        format!(
            "#[unsafe(no_mangle)] pub unsafe extern \"ptx-kernel\" fn k(x: *mut u32) {{ {body} }}"
        )
    };
    let build = |source: &str| {
        builder(root.path(), source)
            .build()
            .map(|ptx| ptx.to_string())
            .map_err(|error| format!("{error:?}"))
    };

    assert!(build(&kernel("unsafe { *x = 12345 }")).unwrap().contains("12345"));
    assert!(build(&kernel("unsafe { *x = [7, 54321][*x as usize] }")).unwrap().contains("trap"));
    let chosen =
        kernel("unsafe { *x = if cfg!(feature = \"extra\") { 777_001 } else { 777_002 } }");
    let with_extra = builder(root.path(), &chosen).features(["extra"]).build().unwrap().to_string();
    assert!(with_extra.contains("777001") && build(&chosen).unwrap().contains("777002"));
    let again = builder(root.path(), &chosen).features(["extra"]).build().unwrap().to_string();
    assert_eq!(again, with_extra);
    let broken = build(&kernel("let _: u8 = x;")).unwrap_err();
    assert!(
        broken.starts_with("could not compile k for the GPU:\n")
            && broken.contains("mismatched types\n"),
        "{broken}"
    );
    assert!(build("").unwrap_err().contains("has no kernel"));
    let absent = build(&kernel("unsafe extern \"C\" { safe fn puts(x: *mut u32); } puts(x)"));
    assert_eq!(absent.unwrap_err(), "a kernel calls `puts`, which does not exist on the GPU");
}

#[test]
#[ignore = "needs rust-src"]
fn the_standard_librarys_floats_get_a_hint() {
    let root = tempfile::tempdir().unwrap();
    let build = |body: &str| {
        builder(
            root.path(),
            &format!(
                "#[unsafe(no_mangle)] pub extern \"ptx-kernel\" fn k(x: &mut f32) {{ {body} }}"
            ),
        )
        .build()
    };
    let message = build("*x = x.ln_1p() + f64::atan2(1.0, 2.0) as f32").unwrap_err().to_string();
    assert!(
        message.contains("call `argand_kernels::real::ln_1p`") && message.contains("real::atan2`"),
        "{message}"
    );
    let message = build("unsafe extern \"C\" { safe fn logf(x: f32) -> f32; } *x = logf(*x)")
        .unwrap_err()
        .to_string();
    assert!(message.contains("call `argand_kernels::real::ln`"), "{message}");
    for remainder in ["*x %= 6.28", "*x = (f64::from(*x) % 6.28) as f32"] {
        let message = build(remainder).unwrap_err().to_string();
        assert!(message.contains("in `k`") && message.contains("real::rem`"), "{message}");
    }
    assert_eq!(build("*x = (x.to_bits() % 7) as f32").unwrap().warnings().count(), 0);
    let indexed =
        "let mut a = [0.0; 64]; a[x.to_bits() as usize % 64] = *x; *x = a[*x as usize % 64]";
    let slow = build(indexed).unwrap();
    assert!(slow.warnings().any(|warning| warning.starts_with("`k` keeps data in local memory")));
    let call = "#[inline(never)] fn turned(a: [f32; 9]) -> [f32; 9] { [a[8], a[7], a[6], a[5], a[4], a[3], a[2], a[1], a[0]] } \
        let a = unsafe { &mut *(&raw mut *x).cast() }; *a = turned(*a)";
    assert!(build(call).unwrap().warnings().any(|warning| warning.contains("`#[inline(always)]`")));
}

#[test]
#[ignore = "needs rust-src"]
fn a_signature_that_cannot_be_taken_is_refused_in_plain_words() {
    let root = tempfile::tempdir().unwrap();
    let (folder, kernels) = (
        root.path().join("k"),
        Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("gpu-kernels"),
    );
    fs::create_dir_all(folder.join("src")).unwrap();
    fs::write(folder.join("Cargo.toml"), format!("package = {{ name = 'k', edition = '2024' }}\ndependencies.argand-kernels.path = {kernels:?}")).unwrap();
    fs::copy(kernels.with_file_name("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    let nine = "a: u8, b: u8, c: u8, d: u8, e: u8, f: u8, g: u8, h: u8, i: u8";
    for (row, words) in [
        ("fn A(x: f32) -> f32 { x }", "an operation is written like this"),
        (
            &format!("fn A({nine}) -> (y: u8) {{ a }}"),
            "the operation `A` has more than eight inputs",
        ),
        ("fn A(x: f32) -> () {}", "gives nothing"),
        ("fn A() -> () + total::Sum<f32> { 1.0 }", "has no input or output"),
        ("fn A<T: Copy>(x: T) -> (y: T) { x }", "has the bound `Copy`"),
        ("fn A(x: f32) at (i, j, k) -> (y: f32) { x }", "must name its position"),
        ("fn A(x: f32) -> (y: f32) where cost = Huge { x }", "has a cost other than"),
        ("fn A(x: usize) -> (y: f32) { 0.0 }", "`usize` cannot be an element of an operation"),
        ("fn A(x: f32) -> () + f32 { x }", "`f32` is not a total"),
        ("fn A(x: f32) -> () + total::Peak<f32> { x }", "name each result of this total"),
        ("fn A(x: [[f32; 6]; 6]) -> (y: f32) { 0.0 }", "an element has from 1 to 32 numbers"),
        ("fn A(x: f32) -> (y: f32) { x } => (1)", "partial derivatives are written"),
        ("pub unsafe fn a(x: *mut f32) -> f32 { 0.0 }", "each kernel is written like this"),
        ("pub unsafe fn a<T: Copy>(x: *mut T) {}", "`a` has the bound `Copy`"),
    ] {
        let declaration = if row.starts_with("fn") { "operation" } else { "kernel" };
        fs::write(
            folder.join("src/lib.rs"),
            format!("#![no_std] use argand_kernels::*; {declaration}! {{ {row} }}"),
        )
        .unwrap();
        let message = Builder::new(&folder)
            .work_dir(root.path().join("work"))
            .build()
            .unwrap_err()
            .to_string();
        assert!(message.contains(words), "{row}: {message}");
    }
}

#[test]
#[ignore = "needs rust-src"]
fn a_vendored_project_builds_with_no_registry_and_its_target_folder_elsewhere() {
    let (project, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let files = [
        (
            ".cargo/config.toml",
            "net.offline = true\nsource.crates-io.replace-with = 'vendored'\nsource.vendored.directory = 'vendor'",
        ),
        ("vendor/only-here/Cargo.toml", "package = { name = 'only-here', version = '1.0.0' }"),
        ("vendor/only-here/.cargo-checksum.json", r#"{ "files": {} }"#),
        ("vendor/only-here/src/lib.rs", "#![no_std] pub const MARK: u32 = 777_003;"),
        (
            "k/Cargo.toml",
            "package = { name = 'k', edition = '2024' }\ndependencies.only-here = '1'",
        ),
        (
            "k/src/lib.rs",
            r#"#![no_std] #![deny(warnings)] #[unsafe(no_mangle)]
               pub extern "ptx-kernel" fn k(x: &mut u32) { *x = only_here::MARK }"#,
        ),
    ];
    for (name, text) in files.map(|(name, text)| (project.path().join(name), text)) {
        fs::create_dir_all(name.parent().unwrap()).unwrap();
        fs::write(name, text).unwrap();
    }
    // On Windows these are `\\?\` paths.
    let [folder, work_dir] =
        [&project.path().join("k"), elsewhere.path()].map(|path| path.canonicalize().unwrap());
    let ptx = Builder::new(folder).work_dir(work_dir.join("a,b")).build().unwrap();
    assert!(ptx.to_string().contains("777003"));
}
