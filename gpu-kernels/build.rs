//! Tells `argand`'s build script where these sources are, so that it can compile them to PTX.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::metadata=sources={}", env!("CARGO_MANIFEST_DIR"));
}
