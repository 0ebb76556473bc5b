use argand::{Backend, Cpu, Layout, c32};

fn main() -> argand::Result<()> {
    let (b, n) = (Cpu::new(), 1002);
    let (x, mut y) = (b.upload(&vec![c32(1.0, 2.0); n])?, b.upload(&vec![c32(3.0, 4.0); n])?);
    let mut out = b.zeros(n)?;
    b.mul(&x, &y, &mut out)?;
    b.mul_conj(&x, &out, &mut y)?;
    b.conj(&y.view().reversed(), &mut out)?;
    b.axpy(c32(0.0, 1.0), &x, &mut out)?;
    b.scale(2.0, &mut out.view_mut().block(n / 3, 3, 3, Layout::RowMajor)?)?;
    assert_eq!(b.download(&out)?, vec![c32(26.0, -38.0); n]);
    assert_eq!(b.sum(&out)?, c32(26.0, -38.0) * n as f32);
    println!("The five operations are right");
    Ok(())
}
