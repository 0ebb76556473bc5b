//! A graph as text, with a line for each node.

use super::{Function, Graph, Step};
use crate::formula::types::Dim;
use std::fmt;

impl fmt::Display for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Row(row) => f.write_str(row.signature.name),
            Self::Custom(step) => step.fmt(f),
            Self::Output(step, k) => {
                write!(f, "{} of", step.signature.outputs.names[usize::from(k)])
            }
            Self::Part(k) => f.write_str(if k == 0 { "re" } else { "im" }),
            Self::Complex => f.write_str("complex"),
            Self::Members { first, .. } => write!(f, "members from {first} of"),
            Self::Array => f.write_str("array"),
            Self::OfPair(k) => f.write_str(if k == 0 { "first" } else { "second" }),
            Self::Truncate(_) => f.write_str("truncate"),
            Self::Reinterpret(_) => f.write_str("reinterpret"),
            Self::Select => f.write_str("select"),
            Self::KnownImaginary => f.write_str("known_imaginary"),
            Self::Copy => f.write_str("copy"),
            Self::Detached => f.write_str("detached"),
        }
    }
}

impl Graph {
    pub(crate) fn name_of(&self, step: Step) -> String {
        match step {
            Step::Input(k) => format!("operand {k}"),
            Step::Captured(k, _) => format!("captured {k}"),
            Step::Constant(bits, kind) => format!("constant {}", bits.decimal(kind)),
            Step::Table(table) => table.to_string(),
            Step::Range(len) => format!("range {len}"),
            Step::Index(axis) => format!("index along {axis} of"),
            Step::Count(axes) => format!("count over {axes} of"),
            Step::Function(function) => function.to_string(),
            Step::Move(k) => format!("{:?}", self.moves[k]),
            Step::Gather(axis) => format!("gather along {axis} of"),
            Step::Collective(collective) => collective.to_string(),
            Step::Derivative(derivative) => format!("{:?} of", derivative.mode),
            Step::Batch => "batch of".into(),
        }
    }

    /// `dims` has the shape of each node, or is empty.
    pub(crate) fn write(&self, f: &mut fmt::Formatter<'_>, dims: &[Dim]) -> fmt::Result {
        for (id, node) in self.nodes.iter().enumerate() {
            write!(f, "v{id}: {}", node.ty)?;
            dims.get(id).map_or(Ok(()), |dim| write!(f, "{dim:?}"))?;
            write!(f, " = {}", self.name_of(node.step))?;
            self.arguments(id).iter().try_for_each(|argument| write!(f, " v{argument}"))?;
            writeln!(f)?;
        }
        for (k, array) in self.arrays.iter().enumerate() {
            array.assigned.map_or(Ok(()), |value| writeln!(f, "operand {k} = v{value}"))?;
        }
        self.returned.iter().try_for_each(|value| writeln!(f, "return v{value}"))
    }
}

impl fmt::Display for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, &[])
    }
}
