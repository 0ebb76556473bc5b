//! A ready call as a formula, for the types and shapes that no shipped kernel suits.

use crate::description::Description;
use crate::formula::{Axes, Builder, Call, Value};
use crate::region::Region;
use crate::request::{Arguments, Request, Source};
use crate::{Result, op};
use argand_kernels::Role;
use argand_kernels::skeleton::{MAX_OPERANDS, Scope};
use arrayvec::ArrayVec;

/// For each role, the node of each of its arguments that is in memory.
type Nodes = [ArrayVec<Option<Value>, MAX_OPERANDS>; 4];

/// Records a ready call as a formula. If the arguments have no memory for the total, the formula returns it.
///
/// # Safety
/// The request was made from these arguments, which are still borrowed.
pub unsafe fn as_formula(
    operation: &'static Description,
    arguments: &Arguments,
    request: &Request,
) -> Result<Call> {
    let (signature, scope, mut builder) =
        (operation.signature, request.extent.scope, Builder::default());
    let is_transposed = signature.reduces() && scope == Scope::AllByColumns;
    let [in_memory, inputs, outputs, results] = operands(&mut builder, arguments, is_transposed)?;
    let [outputs, results] = [outputs, results]
        .map(|nodes| ArrayVec::<_, MAX_OPERANDS>::from_iter(nodes.into_iter().flatten()));
    let coefficients = arguments.of(Role::Coefficient);
    let wanted = match coefficients.iter().all(|source| matches!(source, Source::Value(_))) {
        // SAFETY: each is the address of a coefficient's value.
        true => unsafe { (operation.inputs_wanted)(&request.values) },
        false => Default::default(),
    };

    let mut given = ArrayVec::<Value, MAX_OPERANDS>::new();
    for ((source, operand), &ty) in
        coefficients.iter().zip(in_memory).zip(signature.coefficients.types)
    {
        given.extend(match *source {
            // SAFETY: a value has its coefficient's type.
            Source::Value(value) => Some(
                builder
                    .captured_element(ty, unsafe { std::slice::from_raw_parts(value, ty.size()) }),
            ),
            _ => operand,
        });
    }
    for (((source, operand), ty), wanted) in
        arguments.of(Role::Input).iter().zip(inputs).zip(signature.inputs.types).zip(wanted)
    {
        given.extend(match source {
            _ if wanted == Some(false) => Some(builder.zero(ty.kind)),
            Source::Output(k) => Some(outputs[*k]),
            _ => operand,
        });
    }
    if signature.indexed {
        given.push(builder.index(outputs[0], 0));
    }

    let (whole, places) = if signature.reduces() {
        let axes = if scope == Scope::EachColumn { Axes::Mask(1) } else { Axes::All };
        (builder.row_total(operation, &given, axes), results)
    } else if operation.is(op::Copy) || operation.is(op::Fill) {
        // A copy or a fill needs no compiled body, and so works for array elements too.
        (given[0], outputs)
    } else {
        (builder.row(operation, &given), outputs)
    };
    for (k, value) in builder.results(whole).into_iter().enumerate() {
        match places.get(k) {
            Some(&place) => builder.assign(place, value),
            None => builder.give_back(value),
        }
    }
    builder.finish()
}

/// Adds each argument that is in memory, shaped to broadcast. A formula numbers terms row-major, so for a
/// total by columns each operand is transposed.
fn operands(builder: &mut Builder, arguments: &Arguments, is_transposed: bool) -> Result<Nodes> {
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

    let mut nodes = Nodes::default();
    for role in Role::ALL {
        for source in arguments.of(role) {
            let shaped = |region: Region| match role {
                Role::Input | Role::Output if is_transposed => {
                    Ok(Region { ndim, ..region }.transposed())
                }
                Role::Input | Role::Output => Ok(Region { ndim, ..region }),
                _ if region.len() == 1 => Ok(region.with_axes([])),
                _ => region.shaped(&lens[1..ndim]),
            };
            let region = memory(source).map(shaped).transpose()?;
            nodes[role as usize].push(region.map(|region| builder.operand(&region)));
        }
    }
    Ok(nodes)
}
