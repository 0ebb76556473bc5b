//! Bad formulas get an error that names the cause, and write nothing.

use argand::*;

crate::on_each_backend!(
    each_names_its_cause,
    a_var_means_nothing_outside_its_closure,
    an_output_is_read_as_it_was
);

fn each_names_its_cause<B: Backend>(b: &B) {
    let (memory, mut out) = (b.zeros::<f32>(12).unwrap(), b.upload(&[9.0_f32; 4]).unwrap());
    let (x, y) = (memory.view().shaped([3, 4]).unwrap(), memory.slice(..3).unwrap());
    let mut refusal = |formula: fn(Var<f32>, Var<f32>, Var<f32>) -> Var<f32>| {
        let error = b.fuse((x, y, &mut out), |(x, y, out)| *out = formula(x, y, *out)).unwrap_err();
        assert_eq!(b.download(&out).unwrap(), [9.0; 4]);
        error.to_string()
    };
    assert_eq!(
        refusal(|x, y, _| x + y),
        "`operand 1` has the shape [3], which does not fit [3, 4] of `operand 0`"
    );
    assert_eq!(
        refusal(|x, _, _| x * 2.0),
        "`a value from operand 0` has the shape [3, 4], which does not fit [4] of `operand 2`"
    );
    assert_eq!(refusal(|x, _, _| x.sum_axis(2)), "there is no axis 2: `operand 0` has 2");
    assert_eq!(refusal(|_, y, _| y.roll(1, 1)), "there is no axis 1: `operand 1` has 1");
    assert_eq!(refusal(|_, y, _| y.insert_axis(2)), "there is no axis 2: `operand 1` has 1");
    assert_eq!(
        refusal(|x, _, _| (0..7).fold(x, |x, _| x.insert_axis(0))),
        "there are 9 axes, but this takes at most 8"
    );
    assert_eq!(
        refusal(|_, _, out| out),
        "`operand 2` is an output, but the formula never assigns it; lend it with `&` to read it"
    );
    assert_eq!(
        refusal(|_, _, out| (0..2_000_000).fold(out, |x, _| -x)),
        "the formula has 1000001 steps or more, but may have at most 1000000"
    );
    type Misfit = (fn(Var<f32>, Var<f32>, Var<f32>) -> Var<f32>, &'static str);
    let misfits: [Misfit; 15] = [
        (|x, _, _| x.slice_axis(1, 2..5), "needs 2..5, but only 0..4 exists"),
        (|x, _, _| x.slice_axis(2, ..), "there is no axis 2"),
        (|x, _, _| x.strided_axis(1, 3, 2), "needs 0..5, but only 0..4 exists"),
        (|x, _, _| x.index_axis(0, 3), "needs 3..4, but only 0..3 exists"),
        (|x, _, _| x.shaped([5, 2]), "[3, 4], which does not fit [5, 2]"),
        (|x, _, _| x.shaped([usize::MAX, 2]), "too large to address"),
        (|x, _, _| x.permuted_axes([0, 0]), "does not name each of 2 axes once"),
        (|x, _, _| x.broadcast_to([4]), "does not fit"),
        (|x, _, _| x.pad(0, usize::MAX, 1), "too large to address"),
        (|x, _, _| x.sum_axes([0, 0]), "the axis 0 is named twice"),
        (|x, _, _| x.sum_axes([0, 70]), "there is no axis 70"),
        (|x, y, _| Var::concatenate(0, &[x, y]), "does not fit"),
        (|_, _, _| Var::stack(0, &[]), "nothing to join"),
        (|_, y, mut out| (out.slice_axis_mut(0, 2..).assign(y), out).1, "does not fit"),
        (
            |_, _, mut out| (out.strided_axis_mut(0, 2, 0).assign(1.0), out).1,
            "names an output element twice",
        ),
    ];
    for (formula, cause) in misfits {
        let message = refusal(formula);
        assert!(message.contains(cause), "{message}");
    }

    assert_eq!(
        b.fuse((y,), |(y,)| y),
        Err(Error::NotOneElement { operand: "operand 0".into(), found: vec![3] })
    );
    assert_eq!(
        b.fuse((y.slice(..0).unwrap(),), |(y,)| y.argmax()),
        Err(Error::NoElements { operand: "operand 0".into() })
    );
    let long = y.strided(1 << 40, 0).unwrap();
    assert!(matches!(
        b.fuse((long,), |(y,)| (y.insert_axis(1) + y).sum()),
        Err(Error::TooLarge { .. })
    ));
    let vast = b.fuse((y.strided(1 << 55, 0).unwrap(), y), |(long, y)| {
        (long.insert_axis(1) * y).sum_axis(1).sum()
    });
    assert_eq!(vast, Err(Error::OutOfMemory { bytes: 4 << 55 }));

    // SAFETY: the call is refused before it touches either.
    let again =
        unsafe { ViewMut::<B, f32>::from_raw_parts(out.as_ptr().wrapping_add(3), 1).unwrap() };
    let overlapping = b.fuse((&mut out, again), |(x, y)| (*x, *y) = (1.0.into(), 2.0.into()));
    assert_eq!(overlapping, Err(Error::Overlap { output: "operand 1", other: "operand 0" }));
}

fn a_var_means_nothing_outside_its_closure<B: Backend>(b: &B) {
    let (x, mut leaked) = (b.upload(&[1.0_f32]).unwrap(), None);
    b.fuse((&x,), |(x,)| leaked = Some(x)).unwrap();
    let leaked = leaked.unwrap();
    for stray in [leaked, leaked.exp(), Var::from(2.0)] {
        assert_eq!(b.fuse((&x,), |(x,)| x + stray), Err(Error::StrayVar));
        assert_eq!(b.fuse((&x,), |_| stray), Err(Error::StrayVar));
    }
    // A closure may run another formula, and may panic.
    let outer = b.fuse((&x,), |(own,)| {
        assert_eq!(b.fuse((&x,), |(x,)| x + own), Err(Error::StrayVar));
        let panics = || b.fuse((&x,), |_| -> () { std::panic::resume_unwind(Box::new(())) });
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(panics)).is_err());
        own + b.fuse((&x,), |(x,)| x * 4.0).unwrap()
    });
    assert_eq!(outer, Ok(5.0));
}

fn an_output_is_read_as_it_was<B: Backend>(b: &B) {
    let n = argand_testing::scaled(1 << 20, 700) as i32;
    let [mut x, mut y] =
        [1, -1].map(|sign| b.upload(&(0..n).map(|k| sign * k).collect::<Vec<_>>()).unwrap());
    b.fuse((&mut x, &mut y), |(x, y)| std::mem::swap(x, y)).unwrap();
    b.fuse((&mut x, &mut y), |(x, y)| (*x, *y) = (y.roll(0, 1), x.take(0, n - 1 - *y))).unwrap();
    assert!(b.download(&x).unwrap().into_iter().eq((0..n).map(|k| (k + n - 1) % n)));
    assert!(b.download(&y).unwrap().into_iter().eq((0..n).map(|k| k + 1 - n)));
}
