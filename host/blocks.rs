//! The products of tall blocks. Each call checks its shapes, so that errors name its own parameters, and then runs as a
//! formula.

use crate::engine::Sealed;
use crate::error::renaming;
use crate::region::Region;
use crate::request::Source;
use crate::var::fuse;
use crate::{Error, FullPrecision, Result, Var, View, ViewMut};

/// The region with exactly two axes. A vector becomes one column.
fn as_block(region: Region) -> Result<Region> {
    match region.ndim {
        ..=2 => Ok(Region { ndim: 2, ..region }),
        found => Err(Error::TooManyAxes { found, most: 2 }),
    }
}

fn require_shape(operand: &'static str, region: &Region, expected: (usize, usize)) -> Result<()> {
    match region.shape() {
        found if found == expected => Ok(()),
        found => Err(Error::ShapeMismatch { operand, expected, found }),
    }
}

pub fn dot<B: Sealed, Z: FullPrecision>(
    b: &B,
    product: fn(Var<Z>, Var<Z>) -> Var<Z>,
    [mut x, mut y]: [View<B, Z>; 2],
    mut s: ViewMut<B, Z>,
) -> Result<()> {
    (x.region, y.region, s.region) =
        (as_block(x.region)?, as_block(y.region)?, as_block(s.region)?);
    require_shape("y", &y.region, (x.region.rows(), y.region.columns()))?;
    require_shape("s", &s.region, (x.region.columns(), y.region.columns()))?;
    let is_same = x.region.is_same(&y.region);
    fuse(b, (x, y, s), |(x, y, s)| *s = product(x, if is_same { x } else { y }))
        .map_err(renaming(&[("operand 0", "x"), ("operand 1", "y"), ("operand 2", "s")]))
}

/// # Safety
/// Each coefficient is a `Z`, or is borrowed memory of them.
pub unsafe fn axpby<B: Sealed, Z: FullPrecision>(
    b: &B,
    coefficients: [Source; 2],
    [mut x, mut s]: [View<B, Z>; 2],
    mut y: ViewMut<B, Z>,
) -> Result<()> {
    (x.region, s.region, y.region) =
        (as_block(x.region)?, as_block(s.region)?, as_block(y.region)?);
    let columns = s.region.columns();
    require_shape("s", &s.region, (x.region.columns(), columns))?;
    require_shape("y", &y.region, (x.region.rows(), columns))?;
    // A coefficient given by value gets an empty operand, so that the formula always has the same five operands.
    let operand = |operand, source: &Source| match *source {
        Source::Memory(region) if [1, columns].contains(&region.len()) => {
            region.shaped(&[region.len()])
        }
        Source::Memory(region) => {
            Err(Error::NotOnePerColumn { operand, columns, found: region.len() })
        }
        _ => Ok(s.region.with_axes([(0, 0)])),
    };
    let (mut alpha, mut beta) = (s, s);
    (alpha.region, beta.region) =
        (operand("alpha", &coefficients[0])?, operand("beta", &coefficients[1])?);
    let values = coefficients.map(|source| match source {
        // SAFETY: the caller's conditions.
        Source::Value(value) => Some(unsafe { *value.cast::<Z>() }),
        _ => None,
    });
    let names = [
        ("operand 0", "x"),
        ("operand 1", "s"),
        ("operand 2", "y"),
        ("operand 3", "alpha"),
        ("operand 4", "beta"),
    ];
    fuse(b, (x, s, y, alpha, beta), |(x, s, y, alpha, beta)| {
        let (alpha, beta) = (values[0].map_or(alpha, Var::from), values[1].map_or(beta, Var::from));
        let old = if values[1] == Some(Z::ZERO) { beta } else { *y };
        *y = Var::axpby(alpha, x.block_mul(s), beta, old);
    })
    .map_err(renaming(&names))
}

pub fn scale<B: Sealed, Z: FullPrecision>(
    b: &B,
    mut s: View<B, Z>,
    mut x: ViewMut<B, Z>,
) -> Result<()> {
    (s.region, x.region) = (as_block(s.region)?, as_block(x.region)?);
    require_shape("s", &s.region, (x.region.columns(), x.region.columns()))?;
    fuse(b, (s, x), |(s, x)| *x = x.block_mul(s))
        .map_err(renaming(&[("operand 0", "s"), ("operand 1", "x")]))
}
