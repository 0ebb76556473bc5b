//! Choosing a function at compile time, by the name of its operation.

/// A type that identifies a function by the name of its operation.
pub trait Named {
    /// The operation's name.
    const NAME: &str;
    /// Whether the function takes complex numbers rather than real ones.
    const IS_COMPLEX: bool;
}

pub(crate) const fn is<F: Named>(name: &str, is_complex: bool) -> bool {
    // `==` is not `const`.
    let (mut own, mut other) = (F::NAME.as_bytes(), name.as_bytes());
    while let ([a, rest @ ..], [b, others @ ..]) = (own, other)
        && *a == *b
    {
        (own, other) = (rest, others);
    }
    F::IS_COMPLEX == is_complex && own.is_empty() && other.is_empty()
}
