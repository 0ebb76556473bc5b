//! The type of each step's value, and the types that it takes.

use super::{Function, Graph, Id, Step};
use crate::formula::types::Type;
use crate::{ElementKind, ElementType};
use arrayvec::ArrayVec;

const INDEX: Type = Type::number(ElementKind::U64);

impl Graph {
    /// `None` if the step does not take these arguments.
    #[inline]
    pub(crate) fn type_of(&self, step: Step, arguments: &[Id]) -> Option<Type> {
        let ty = |id: Id| self.nodes[id].ty;
        match (step, arguments) {
            (Step::Function(function), _) => function.type_of(arguments.iter().copied().map(ty)),
            (Step::Input(k), []) => self.arrays.get(k).map(|array| Type::Element(array.ty)),
            (Step::Captured(k, kind), []) => (k < self.captured).then_some(Type::number(kind)),
            (Step::Constant(_, kind), []) => Some(Type::number(kind)),
            (Step::Table(table), []) => Some(Type::number(table.kind())),
            (Step::Range(_), []) | (Step::Index(_) | Step::Count(_), [_]) => Some(INDEX),
            (Step::Move(k), &[first, ..]) => {
                let own = &self.moves[k];
                let fits =
                    arguments.len() == own.arity() && own.takes(arguments.iter().copied().map(ty));
                (fits && own.shift_number().is_none_or(|k| k < self.captured)).then(|| ty(first))
            }
            (Step::Gather(_), &[values, places]) => {
                (ty(places).kind() == Some(ElementKind::I64)).then(|| ty(values))
            }
            (Step::Collective(collective), [_] | [_, _]) => {
                collective.type_of(&ArrayVec::<_, 2>::from_iter(arguments.iter().copied().map(ty)))
            }
            (Step::Derivative(derivative), _) => {
                derivative.type_of(&Vec::from_iter(arguments.iter().copied().map(ty)))
            }
            (Step::Batch, &[y, ref pairs @ ..]) if !pairs.is_empty() => {
                let is_a_pair = |pair: &[Id]| matches!(*pair, [one, all] if ty(one) == ty(all));
                pairs.chunks(2).all(is_a_pair).then(|| ty(y))
            }
            _ => None,
        }
    }
}

impl Function {
    #[inline]
    fn type_of(self, mut given: impl ExactSizeIterator<Item = Type>) -> Option<Type> {
        if let Self::Row(row) = self {
            let signature = row.signature;
            let (coefficients, inputs) = (signature.coefficients.types, signature.inputs.types);
            let mut takes = |types: &[ElementType]| {
                types.iter().all(|&ty| given.next() == Some(Type::Element(ty)))
            };
            let fits = takes(coefficients)
                && takes(inputs)
                && given.next() == signature.indexed.then_some(INDEX);
            let gives = match signature.reduces() {
                true => Some(crate::formula::cores::term_type(row.total)),
                false => Type::of_results(signature.outputs.types),
            };
            return gives.filter(|_| fits && given.len() == 0 && signature.is_ready);
        }

        if let Self::Custom(step) = self {
            let taken = step.signature.coefficients.types.iter().chain(step.signature.inputs.types);
            return given.eq(taken.copied().map(Type::Element)).then(|| Type::Element(step.ty()));
        }

        let (count, first) = (given.len(), given.next()?);
        let is_whole = |kind: ElementKind| !kind.is_floating() && !kind.is_complex();
        match (self, count, first) {
            (Self::Part(0 | 1), 1, _) => {
                first.kind().filter(|kind| kind.is_complex()).map(|kind| Type::number(kind.part()))
            }
            (Self::Complex, 2, _) if given.next() == Some(first) => {
                let has_these_parts =
                    |kind: &&ElementKind| kind.is_complex() && first.kind() == Some(kind.part());
                ElementKind::ALL.iter().find(has_these_parts).copied().map(Type::number)
            }
            (Self::Members { first: start, numbers }, 1, Type::Element(ty)) => (numbers > 0
                && start.checked_add(numbers)? <= ty.numbers)
                .then_some(Type::Element(ElementType { numbers, ..ty })),
            (Self::Array, _, Type::Element(ty)) if given.all(|other| other == first) => {
                let numbers = count * usize::from(ty.numbers);
                (numbers <= 32)
                    .then_some(Type::Element(ElementType { numbers: numbers as u16, ..ty }))
            }
            (Self::Output(step, k), 1, Type::Element(ty)) if ty == step.ty() => {
                step.signature.outputs.types.get(usize::from(k)).copied().map(Type::Element)
            }
            (Self::OfPair(k), 1, Type::Pair(one, other)) => {
                [one, other].get(k).copied().map(Type::number)
            }
            (Self::Truncate(to), 1, _) => {
                let from = first.kind()?;
                (is_whole(from) && is_whole(to) && to.size() <= from.size())
                    .then_some(Type::number(to))
            }
            (Self::Reinterpret(to), 1, _) => {
                let from = first.kind()?;
                (!from.is_complex() && !to.is_complex() && to.size() == from.size())
                    .then_some(Type::number(to))
            }
            (Self::Select, 3, Type::TRUTH) => given.next().filter(|&yes| given.next() == Some(yes)),
            (Self::KnownImaginary, 1, _) => first.kind()?.is_complex().then_some(first),
            (Self::Copy, 1, _) => Some(first),
            (Self::Detached, 1 | 2, _) => given.all(|like| like == first).then_some(first),
            _ => None,
        }
    }
}
