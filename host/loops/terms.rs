//! A batch of a reduction's terms, as the CPU's loops take it.

/// `len` terms for each of `places` totals. The batch must start where a turn of the team starts.
pub struct Terms {
    pub terms: *const u8,
    /// Two strides in elements: between the terms of one total, and between neighbouring totals. One of them is 1.
    pub steps: (usize, usize),
    pub len: usize,
    pub places: usize,
    /// The number of each term, laid out as the terms are. It is null if the numbers count up from `first_number`.
    pub numbers: *const u64,
    pub first_number: u64,
    /// The size of each total's team. Its members take turns, and each takes `run` adjacent terms.
    pub members: usize,
    pub run: usize,
    /// The layout of the running totals, whose adjacent entries become vector lanes. If true, the index is `place *
    /// members + member`, and a total's terms must be adjacent. Otherwise it is `member * places + place`.
    pub members_are_adjacent: bool,
}
