//! A ready call as a formula, for the types and shapes that no shipped kernel suits.

use super::graph::{Call, Id, Over, Step, joined};
use crate::description::Description;
use crate::engine::{Engine, Totals};
use crate::request::{Arguments, Request, Source};
use crate::view::Region;
use crate::{ElementType, Result};
use argand_kernels::Role;
use argand_kernels::skeleton::Scope;
use arrayvec::ArrayVec;

/// A total goes back to the caller if the arguments have no place for it.
///
/// # Safety
/// The request was made from these arguments, which are still borrowed.
pub unsafe fn run_as_formula(
    engine: &dyn Engine,
    operation: &'static Description,
    arguments: &Arguments,
    request: &Request,
) -> Result<Totals> {
    let (signature, scope) = (operation.signature, request.extent.scope);
    let (mut call, operands) =
        with_operands(arguments, signature.reduces() && scope == Scope::AllByColumns)?;
    let [_, inputs, outputs, results] = &operands;
    let coefficients = arguments.of(Role::Coefficient);
    let wanted = match coefficients.iter().all(|source| matches!(source, Source::Value(_))) {
        // SAFETY: each is the address of a coefficient's value.
        true => unsafe { (operation.inputs_wanted)(&request.values) },
        false => Default::default(),
    };

    let mut given = ArrayVec::<Id, 8>::new();
    for ((source, &operand), &ty) in
        coefficients.iter().zip(&operands[0]).zip(signature.coefficients.types)
    {
        given.push(if let Source::Value(value) = source {
            // SAFETY: a value has its coefficient's type.
            unsafe { call.capture(ty, *value) }
        } else {
            operand
        });
    }
    for (((source, &operand), ty), wanted) in
        arguments.of(Role::Input).iter().zip(inputs).zip(signature.inputs.types).zip(wanted)
    {
        given.push(match source {
            _ if wanted == Some(false) => call.push(Step::Zero, ty.size(), &[]),
            Source::Output(k) => outputs[*k],
            _ => operand,
        });
    }
    if signature.indexed {
        given.push(call.push(Step::Index(0), size_of::<u64>(), &outputs[..1]));
    }

    let (whole, types, places) = if signature.reduces() {
        let terms = call.push(Step::Apply(operation), signature.term_bytes, &given);
        let types = signature.results.types;
        let over = if scope == Scope::EachColumn { Over::Axis(0) } else { Over::ALL };
        (call.push(Step::Total(operation.total, over), joined(types), &[terms]), types, results)
    } else if matches!(signature.name, "copy" | "fill") {
        // These need no body, and so serve arrays too.
        (given[0], signature.outputs.types, outputs)
    } else {
        (
            call.push(Step::Apply(operation), joined(signature.outputs.types), &given),
            signature.outputs.types,
            outputs,
        )
    };
    for (k, ty) in types.iter().copied().map(ElementType::size).enumerate() {
        let value = call.push(Step::Part(k * types[0].size()), ty, &[whole]);
        match places.get(k) {
            Some(&operand) => call.graph.operands[operand].assigned = Some(value),
            None => call.graph.returned.push(value),
        }
    }
    // SAFETY: the caller's conditions, and the request has checked the operands.
    unsafe { engine.run_formula(&call) }
}

/// A call with each argument that is in memory, shaped to broadcast, and their numbers by role.
/// A formula numbers terms row-major, so for a total by columns each operand is `turned`.
fn with_operands(arguments: &Arguments, turned: bool) -> Result<(Call, [ArrayVec<Id, 8>; 4])> {
    let memory =
        |source: &Source| if let Source::Memory(region) = source { Some(*region) } else { None };
    let elementwise = || {
        [Role::Input, Role::Output]
            .into_iter()
            .flat_map(|role| arguments.of(role))
            .filter_map(memory)
    };
    let ndim = elementwise().map(|region| region.ndim).max().unwrap_or(1).max(1);
    let lens = elementwise().next().expect("each operation has an operand").lens;

    let (mut regions, mut numbers) =
        (ArrayVec::<Region, 16>::new(), <[ArrayVec<Id, 8>; 4]>::default());
    for role in Role::ALL {
        for source in arguments.of(role) {
            numbers[role as usize].push(regions.len());
            let Some(region) = memory(source) else { continue };
            regions.push(match role {
                Role::Input | Role::Output if turned => Region { ndim, ..region }.transposed(),
                Role::Input | Role::Output => Region { ndim, ..region },
                _ if region.len() == 1 => region.with_axes([]),
                _ => region.shaped(&lens[1..ndim])?,
            });
        }
    }
    Ok((Call::new(&regions), numbers))
}
