//! Operations as values.

use argand::registry::{AnyCoefficient, Description, Operands};
use argand::*;
use argand_testing::erased::operations;

crate::on_each_backend!(wrong_operands_are_refused);

#[test]
fn each_operation_has_two_kernels_and_there_are_no_others() {
    let names = operations().iter().flat_map(|operation| {
        ["", "_strided"].map(|suffix| format!("argand_{}{suffix}", operation.signature))
    });
    assert!(names.eq(ptx::all().iter().map(ptx::Kernel::name)));
}

fn wrong_operands_are_refused<B: Backend>(b: &B) {
    let scale = Description::of::<op::Scale, (Complex32,), (Complex32,)>();
    let (x, mut out) = (b.upload(&[c32(1.0, 2.0)]).unwrap(), b.zeros::<Complex32>(1).unwrap());
    let mut call = |coefficients| {
        let (inputs, outputs) = (vec![x.view().into()], vec![out.view_mut().into()]);
        let coefficients = Vec::from_iter(coefficients);
        let outcome =
            scale.call(b, &mut Operands { coefficients, inputs, outputs, results: vec![] });
        outcome.map(|()| b.download(&out).unwrap()).map_err(|error| error.to_string())
    };
    assert_eq!(
        call(None).unwrap_err(),
        "`scale_cf32's list of coefficients` takes 1 arguments, but 0 were given"
    );
    assert_eq!(
        call(Some(AnyCoefficient::value(2.0_f32))).unwrap_err(),
        "`alpha` holds f32, but the call needs cf32"
    );
    assert_eq!(call(Some(AnyCoefficient::value(Complex32::I))).unwrap(), [c32(-2.0, 1.0)]);
}
