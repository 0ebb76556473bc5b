//! Derivatives of formulas. `python/tests/test_derivatives.py` holds each row's to mpmath's.

mod corners;
mod passes;
mod steps;
