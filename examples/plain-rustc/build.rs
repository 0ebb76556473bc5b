fn main() -> Result<(), argand_build::Error> {
    argand_build::Builder::new("kernels").build()?.write_to_out_dir("kernels.ptx")
}
