//! A second independent reference, the C library in long double: a few bits better than f64, and
//! thirty times faster than MPC. It only clears inputs. Every error that is reported is MPC's.

use argand_testing::bounds::Truth;
use argand_testing::functions::Arguments;
use std::ffi::{CString, c_char};
use std::ptr::NonNull;

/// A function of screen.c.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Screen(NonNull<()>);

// SAFETY: it points at a pure function.
unsafe impl Sync for Screen {}

unsafe extern "C" {
    fn screen_find(name: *const c_char) -> Option<Screen>;
    safe fn screen_evaluate(function: Screen, arguments: &Arguments, parts: &mut [[f64; 2]; 2]);
}

impl Screen {
    /// `None` leaves every input to MPC.
    pub fn of(name: &str) -> Option<Self> {
        let name = CString::new(name.trim_start_matches("fast_")).ok()?;
        // SAFETY: the name ends in a NUL.
        unsafe { screen_find(name.as_ptr()) }
    }

    pub fn estimate(self, arguments: Arguments) -> [Truth; 2] {
        let mut parts = [[0.0; 2]; 2];
        screen_evaluate(self, &arguments, &mut parts);
        parts.map(|[hi, ulps]| Truth { hi, ulps })
    }
}
