//! Several totals in one pass.

use super::Total;
use crate::words::{Sealed, Words};
use crate::{Element, Elements};

/// A tuple of results to which the results of one more total can be appended.
pub trait Join<More>: Sized {
    type Joined: Elements;

    fn join(self, more: More) -> Self::Joined;
    fn part(joined: Self::Joined) -> (Self, More);
}

macro_rules! joins {
    ($([$($T:ident)*])+) => {$(
        joins!(@with [$($T)*] [X]);
        joins!(@with [$($T)*] [X Y]);
    )+};
    (@with [$($T:ident)*] [$($U:ident)+]) => {
        #[allow(non_snake_case, reason = "each value takes its type's name")]
        impl<$($T: Element,)* $($U: Element),+> Join<($($U,)+)> for ($($T,)*) {
            type Joined = ($($T,)* $($U,)+);

            #[inline(always)]
            fn join(self, ($($U,)+): ($($U,)+)) -> Self::Joined {
                let ($($T,)*) = self;
                ($($T,)* $($U,)+)
            }

            fn part(($($T,)* $($U,)+): Self::Joined) -> (Self, ($($U,)+)) {
                (($($T,)*), ($($U,)+))
            }
        }
    };
}

joins!([A] [A B] [A B C] [A B C D] [A B C D E] [A B C D E F]);

type One<A> = <A as Total>::Results;
type Two<A, B> = <One<A> as Join<One<B>>>::Joined;
type Three<A, B, C> = <Two<A, B> as Join<One<C>>>::Joined;
type Four<A, B, C, D> = <Three<A, B, C> as Join<One<D>>>::Joined;

/// Implements `Total` for tuples. A row lists the members after `A`, and then the type of all the results. Then it
/// gives, from the last member backwards, the type of the results that come before that member's.
macro_rules! tuples {
    ($(($($k:tt $T:ident),+) -> $Results:ty, $($U:ident after $Before:ty),+;)+) => {$(
        impl<A: Total, $($T: Total),+> Words for (A, $($T),+) {}

        impl<A: Total, $($T: Total),+> Sealed for (A, $($T),+) {
            const WORDS: usize = A::WORDS $(+ $T::WORDS)+;

            #[inline(always)]
            fn from_words(word: &mut impl FnMut(usize) -> u32, first: usize) -> Self {
                let (head, ($($T),+)) = (A::from_words(word, first), <($($T),+)>::from_words(word, first + A::WORDS));
                (head, $($T),+)
            }

            #[inline(always)]
            fn word(self, k: usize) -> u32 {
                match k.checked_sub(A::WORDS) {
                    None => self.0.word(k),
                    Some(k) => ($(self.$k),+).word(k),
                }
            }
        }

        impl<A: Total, $($T: Total),+> Total for (A, $($T),+)
        where
            $($Before: Join<One<$U>>),+
        {
            type Term = (A::Term, $($T::Term),+);
            type Results = $Results;
            type Value = (A::Value, $($T::Value),+);
            const TAG: u32 = {
                let tag = A::TAG;
                $(let tag = tag << 8 | $T::TAG;)+
                tag
            };
            const HAS_SHORTCUT: bool = A::HAS_SHORTCUT $(| $T::HAS_SHORTCUT)+;
            const MERGE_CAN_OVERFLOW: bool = A::MERGE_CAN_OVERFLOW $(| $T::MERGE_CAN_OVERFLOW)+;

            #[inline(always)]
            fn finish(self) -> $Results {
                self.0.finish()$(.join(self.$k.finish()))+
            }

            fn value(results: $Results) -> Self::Value {
                $(let (results, $U) = <$Before as Join<One<$U>>>::part(results);)+
                (A::value(results), $($T::value($T)),+)
            }

            tuples!(@each 0 A $($k $T)+);
        }
    )+};
    (@each $($k:tt $T:ident)+) => {
        #[inline(always)]
        fn empty() -> Self {
            ($($T::empty(),)+)
        }
        #[inline(always)]
        fn add(&mut self, terms: Self::Term, number: u64) {
            $(self.$k.add(terms.$k, number);)+
        }
        #[inline(always)]
        fn settle(&mut self) {
            $(self.$k.settle();)+
        }
        #[inline(always)]
        fn merge(self, other: Self) -> Self {
            ($(self.$k.merge(other.$k),)+)
        }
        #[inline(always)]
        fn add_unchecked(&mut self, terms: Self::Term, number: u64) {
            $(self.$k.add_unchecked(terms.$k, number);)+
        }
        #[inline(always)]
        fn settle_unchecked(&mut self) {
            $(self.$k.settle_unchecked();)+
        }
        #[inline(always)]
        fn merge_unchecked(self, other: Self) -> Self {
            ($(self.$k.merge_unchecked(other.$k),)+)
        }
        #[inline(always)]
        fn is_doubtful(&self) -> bool {
            $(self.$k.is_doubtful())|+
        }
    };
}

#[allow(
    non_snake_case,
    unused_parens,
    reason = "a value takes its type's name, and one is no tuple"
)]
const _: () = {
    tuples! {
        (1 B) -> Two<A, B>, B after One<A>;
        (1 B, 2 C) -> Three<A, B, C>, C after Two<A, B>, B after One<A>;
        (1 B, 2 C, 3 D) -> Four<A, B, C, D>, D after Three<A, B, C>, C after Two<A, B>, B after One<A>;
    }
};
