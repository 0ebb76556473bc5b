use std::{env, path::PathBuf};

fn main() {
    let ptx = PathBuf::from(env::var_os("OUT_DIR").unwrap()).join("kernels.ptx");
    cuda_builder::CudaBuilder::new("kernels").copy_to(ptx).build().unwrap();
}
