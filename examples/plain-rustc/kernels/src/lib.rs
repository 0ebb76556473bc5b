//! An ordinary library. The host calls its functions too, to check what the GPU gives.

#![no_std]

pub mod gate;
pub mod jones;
pub mod julia;
pub mod rotate;
