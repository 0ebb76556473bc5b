//! The oldest driver and card that can run a PTX text.

use crate::{Error, Result};
use argand_ptx_reader::Module;

pub type Version = (u32, u32);

/// Checks a module's header against the driver and the card. A missing directive is left for the driver to report.
pub fn check(module: &Module, driver: Version, (major, minor): Version) -> Result<()> {
    let found = major * 10 + minor;
    match (module.isa, module.architecture()) {
        (Some(isa), _) if cuda_for(isa) > driver => {
            Err(Error::DriverTooOld { isa, needed: cuda_for(isa), found: driver })
        }
        (_, Some(needed)) if needed > found => Err(Error::DeviceTooOld { needed, found }),
        _ => Ok(()),
    }
}

/// The CUDA release that introduced a PTX ISA. The numbers run in step, except that CUDA 12.5 and 12.6 share ISA 8.5.
pub fn cuda_for(isa: Version) -> Version {
    match isa {
        (8, minor @ 6..) => (12, minor.saturating_add(1)),
        (major @ 7.., minor) => (major.saturating_add(4), minor),
        _ => (0, 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(header: &str, driver: Version, card: Version) -> Result<(), String> {
        super::check(&Module::read(header).unwrap(), driver, card)
            .map_err(|error| error.to_string())
    }

    #[test]
    fn an_old_driver_is_told_the_version_needed() {
        assert_eq!(
            check("// .version 1.0\n.version 9.0\n.target sm_75", (12, 8), (9, 0)).unwrap_err(),
            "PTX ISA 9.0 needs a driver for CUDA 13.0 or later, but this one is for 12.8"
        );
        assert!(check(".version 8.7", (12, 6), (9, 0)).unwrap_err().contains("CUDA 12.8 or later"));
        assert!(check(".version 7.0", (10, 2), (7, 5)).unwrap_err().contains("CUDA 11.0 or later"));
        assert_eq!(check(".version 7.0\n.target sm_75", (11, 0), (7, 5)), Ok(()));
    }

    #[test]
    fn an_old_card_is_told_the_architecture_needed() {
        assert_eq!(
            check(".version 8.0\n.target sm_90a, debug", (13, 0), (8, 6)).unwrap_err(),
            "the PTX needs a GPU of sm_90 or later, but this one is sm_86"
        );
    }
}
