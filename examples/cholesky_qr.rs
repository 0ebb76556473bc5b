//! Makes the columns of a tall block orthonormal by Cholesky QR. One round squares the block's
//! condition number, and a second mends what that costs.

mod support;

use argand::{Backend, Complex64, Result, ViewMut, c64};

const ROWS: usize = 200_000;
const COLUMNS: usize = 8;

type Small = [[Complex64; COLUMNS]; COLUMNS];

fn main() -> Result<()> {
    support::on_the_best_backend!(orthogonalise)
}

fn orthogonalise<B: Backend>(b: &B) -> Result<()> {
    let (mut original, mut q) =
        (b.zeros::<Complex64>(ROWS * COLUMNS)?, b.zeros::<Complex64>(ROWS * COLUMNS)?);
    let (mut original, mut q) =
        (original.view_mut().shaped([ROWS, COLUMNS])?, q.view_mut().shaped([ROWS, COLUMNS])?);
    let mut small = b.zeros::<Complex64>(COLUMNS * COLUMNS)?;
    let mut small = small.view_mut().shaped([COLUMNS, COLUMNS])?;

    // Tones that are too close in frequency to be told apart easily.
    b.fuse((&mut original, &mut q), |(x, q)| {
        *x = ((x.index(0) * x.index(1)).cast::<f64>() * (2.0 / ROWS as f64)).cis();
        *q = *x;
    })?;

    let mut gram = gram_of(b, &q, &mut small)?;
    for round in 1..=2 {
        b.write(inverse_factor(&gram).as_flattened(), &mut small)?;
        b.block_scale(&small, &mut q)?;
        gram = gram_of(b, &q, &mut small)?;
        println!(
            "After round {round}, QᴴQ is {:.1e} from the identity",
            distance_from_identity(&gram)
        );
    }
    assert!(distance_from_identity(&gram) < 1e-14);

    // X − Q·(QᴴX) vanishes if Q spans what X did.
    b.block_dotc(&q, &original, &mut small)?;
    b.block_axpby(-Complex64::ONE, &q, &small, Complex64::ONE, &mut original)?;
    let left = b.fuse((&original,), |(x,)| x.abs().max_all())?;
    println!("X is {left:.1e} from Q·R");
    assert!(left < 1e-12);
    Ok(())
}

fn gram_of<B: Backend>(
    b: &B,
    x: &ViewMut<B, Complex64>,
    small: &mut ViewMut<B, Complex64>,
) -> Result<Small> {
    let mut gram = Small::default();
    b.block_dotc(x, x, small)?;
    b.read(small, gram.as_flattened_mut()).map(|()| gram)
}

/// R⁻¹, for the upper triangular R with RᴴR = `gram`.
fn inverse_factor(gram: &Small) -> Small {
    let (mut r, mut inverse) = (Small::default(), Small::default());
    for j in 0..COLUMNS {
        for i in 0..=j {
            let rest = gram[i][j] - (0..i).map(|k| r[k][i].conj() * r[k][j]).sum::<Complex64>();
            r[i][j] = if i < j { rest / r[i][i] } else { c64(rest.re.sqrt(), 0.0) };
        }
        inverse[j][j] = r[j][j].inv();
        for row in &mut inverse[..j] {
            row[j] = -(0..j).map(|k| row[k] * r[k][j]).sum::<Complex64>() / r[j][j];
        }
    }
    inverse
}

fn distance_from_identity(gram: &Small) -> f64 {
    let entries = gram.as_flattened().iter().enumerate();
    entries.map(|(k, &z)| (z - f64::from(k % (COLUMNS + 1) == 0)).abs()).fold(0.0, f64::max)
}
