//! What a formula's manifest entry says of each parameter. docs/embedding.md has the fields.

use crate::formula::{Array, Bits};
use crate::{ElementKind, ElementType};

/// What an address points at.
pub enum Address<'a> {
    Operand {
        array: &'a Array,
        is_written: bool,
    },
    /// A temporary, with its size in bytes.
    Temporary(u128),
    Returned(ElementType),
    Scratch,
    Table(&'a [u8]),
}

impl Address<'_> {
    pub fn fields(&self) -> String {
        let elements = |role, ty: ElementType, dim: &[usize], strides: &[isize]| {
            let (kind, numbers) = (ty.kind.name(), ty.numbers);
            format!(
                r#""as":"{role}","type":"{kind}","numbers":{numbers},"shape":{dim:?},"strides":{strides:?}"#
            )
        };
        match *self {
            Self::Operand { array, is_written } => elements(
                if is_written { "output" } else { "input" },
                array.ty,
                &array.dim,
                &array.strides,
            ),
            Self::Temporary(bytes) => format!(r#""as":"output","type":"u8","size":{bytes}"#),
            Self::Returned(ty) => elements("output", ty, &[], &[]),
            Self::Table(bytes) => {
                format!(
                    r#""as":"input","type":"u8","size":{},"bytes":"{}""#,
                    bytes.len(),
                    hexadecimal(bytes)
                )
            }
            Self::Scratch => r#""as":"scratch","type":"u8""#.into(),
        }
    }
}

/// A captured number or a constant float also gets its bytes, since JSON cannot spell every float.
pub fn number_fields(
    kind: ElementKind,
    bits: Bits,
    is_captured: bool,
    below: Option<usize>,
) -> String {
    let bytes = if is_captured {
        format!(r#","bytes":"{}""#, hexadecimal(&bits.0[..kind.size()]))
    } else {
        String::new()
    };
    let below = below.map(|len| format!(r#","below":{len}"#)).unwrap_or_default();
    format!(r#""as":"value","type":"{}","value":{}{bytes}{below}"#, kind.name(), bits.decimal(kind))
}

/// Two hexadecimal digits for each byte, in the order of memory.
fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
