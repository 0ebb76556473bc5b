//! What argand's tests and benchmarks share.

#![allow(missing_docs, reason = "not a public crate")]

pub mod bounds;
pub mod c_functions;
pub mod cublas;
pub mod cut;
pub mod driver;
pub mod erased;
pub mod exact;
pub mod fourier;
pub mod functions;
pub mod inputs;
pub mod model;
pub mod numbers;
pub mod nvrtc;
pub mod oracle;
pub mod ptxas;
pub mod real;

/// `full`, or `small` where ARGAND_TEST_SCALE says that the tests run under a slow checker.
pub fn scaled(full: usize, small: usize) -> usize {
    if std::env::var_os("ARGAND_TEST_SCALE").is_some_and(|scale| scale == "small") {
        small
    } else {
        full
    }
}
