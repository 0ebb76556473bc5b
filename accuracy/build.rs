fn main() {
    println!("cargo::rerun-if-changed=src/screen.c");
    cc::Build::new().file("src/screen.c").warnings_into_errors(true).compile("screen");
}
