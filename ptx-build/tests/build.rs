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
