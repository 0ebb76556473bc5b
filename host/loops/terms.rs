//! A batch of a reduction's terms, as the CPU's loops take it.

/// `len` terms of each of `places` totals. The first is also the first of a turn of the team.
pub struct Terms {
    pub terms: *const u8,
    /// The elements from one term of a total to its next, and from one total's to the next total's. One of them is 1.
    pub steps: (usize, usize),
    pub len: usize,
    pub places: usize,
    /// The number of each term, laid out as the terms are. It is null if they count up from `first_number`.
    pub numbers: *const u64,
    pub first_number: u64,
    /// The members of each total's team, which take `run` adjacent terms in turn.
    pub members: usize,
    pub run: usize,
    /// Whether the running totals of one team's members lie side by side, as its terms then do. Otherwise those of
    /// one member at each place do. Vector lanes take whichever are adjacent.
    pub members_are_adjacent: bool,
}
