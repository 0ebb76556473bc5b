//! Choosing an FFT's radices. They depend only on its length and precision, through a cost model of a GPU. The model
//! uses integers, so that every host makes the same choice.

use crate::formula::tables::{PAIRS_AT_ONCE, Radices, Stage};

/// Evaluates `$then` with `$R` as a constant, for any radix whose butterfly is unrolled.
macro_rules! with_radix {
    ($R:ident = $radix:expr => $then:expr) => {
        with_radix!(@ $R, $radix, $then, 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 18 20 25 27 32)
    };
    (@ $R:ident, $radix:expr, $then:expr, $($each:literal)+) => {
        match $radix {
            $($each => {
                const $R: usize = $each;
                Some($then)
            })+
            _ => None,
        }
    };
}
pub(super) use with_radix;

/// Up to this prime, a stage that loops is about as quick as Bluestein's method, and much more accurate.
const LARGEST_LOOPED: usize = 127;

/// The largest pencil that may have a stage that loops, since such a stage needs the whole pencil in shared memory.
const MOST_LOOPED_BYTES: usize = 32 << 10;

/// The registers that a block may have, on every card.
pub const REGISTERS: usize = 1 << 16;
pub const MOST_THREADS: usize = 1024;

/// The registers that a thread needs beyond those that hold its elements.
pub const SPARE_REGISTERS: usize = 32;

/// About the instructions that a stage's exchange and twiddle take, for each element.
pub const STAGE_INSTRUCTIONS: usize = 14;

/// The most elements of this size that one block transforms. They take half of its registers.
pub fn longest_on_chip(bytes: usize) -> usize {
    2 * REGISTERS / bytes
}

/// The part of `room` bytes of shared memory that elements may fill. A sixteenth is left for padding.
pub fn room_for_elements(room: usize) -> usize {
    room * 15 / 16
}

/// The radices for a length, or `None` if it does not fit one block. The largest comes first, because the first stage
/// has no twiddles.
pub fn radices_of(len: usize, bytes: usize) -> Option<Radices> {
    if !(2..=longest_on_chip(bytes)).contains(&len) {
        return None;
    }
    let mut candidates = Vec::new();
    for stages in 1..=Radices::MOST {
        let is_one_more_than_the_fewest = !candidates.is_empty();
        factorise(len, LARGEST_LOOPED, stages, &mut Vec::new(), &mut candidates);
        if is_one_more_than_the_fewest {
            break;
        }
    }
    let least_effort = |radices: Radices| {
        let efforts = team_sizes(radices).filter_map(|threads| effort(radices, bytes, threads, 1));
        Some((efforts.min()?, radices))
    };
    let fits =
        |radices: &Radices| len * bytes <= MOST_LOOPED_BYTES || !radices.stages().any(Stage::loops);
    let rated = candidates.into_iter().filter(fits).filter_map(least_effort);
    rated.min_by_key(|&(effort, _)| effort).map(|(_, radices)| radices)
}

/// Adds to `all` each way to extend `chosen` with `stages` more radices, in descending order, whose product is `rest`.
fn factorise(
    rest: usize,
    most: usize,
    stages: usize,
    chosen: &mut Vec<usize>,
    all: &mut Vec<Radices>,
) {
    if stages == 0 {
        return all.extend((rest == 1).then(|| Radices::new(chosen.iter().copied())));
    }
    for radix in (2..=most.min(rest)).rev().filter(|&radix| rest.is_multiple_of(radix)) {
        if with_radix!(R = radix => R).is_some() || Stage::is_looped(radix) {
            chosen.push(radix);
            factorise(rest / radix, radix, stages - 1, chosen, all);
            chosen.pop();
        }
    }
}

/// The pieces of work that a stage deals out to threads, and how many results each has.
pub fn tasks(stage: Stage) -> (usize, usize) {
    match stage.loops() {
        true => (stage.count * stage.pairs() / PAIRS_AT_ONCE, 2 * PAIRS_AT_ONCE),
        false => (stage.count, stage.radix),
    }
}

/// The numbers of threads for a pencil that are worth trying.
pub fn team_sizes(radices: Radices) -> impl Iterator<Item = usize> {
    radices.stages().flat_map(|stage| (1..=8).map(move |turns| tasks(stage).0.div_ceil(turns)))
}

/// The most words of elements that a thread holds.
pub fn held_words(radices: Radices, bytes: usize, threads: usize) -> usize {
    let held = |stage: Stage| {
        let (count, results) = tasks(stage);
        // A stage that loops also holds the partial sums of the current group of terms.
        (count.div_ceil(threads) + if stage.loops() { 1 } else { 0 }) * results
    };
    radices.stages().map(held).max().unwrap_or_default() * bytes / 4
}

/// The estimated cost of a pencil, in hundredths of an instruction, for a block of `pencils` pencils with `threads`
/// threads on each. It is `None` if such a block is too large.
pub fn effort(radices: Radices, bytes: usize, threads: usize, pencils: usize) -> Option<usize> {
    let (words, block) =
        (held_words(radices, bytes, threads), (threads * pencils).next_multiple_of(128));
    if block > MOST_THREADS || words > 128 || block * (words + SPARE_REGISTERS) > REGISTERS {
        return None;
    }
    let of_stage = |stage: Stage| {
        let (count, results) = tasks(stage);
        // A prime factor takes about one instruction more than itself.
        let arithmetic: usize = prime_factors(stage.radix).map(|factor| factor + 1).sum();
        count.next_multiple_of(threads) * results * (STAGE_INSTRUCTIONS + arithmetic)
    };
    // A penalty for registers: the more a thread uses, the fewer threads there are to hide latency.
    let crowding = words.saturating_sub(32) * 15 / 32 + words.saturating_sub(64) / 2;
    // A penalty for teams so small that neighbouring threads do not read whole cache lines.
    let scattering = match threads * bytes {
        ..=8 => 200,
        9..32 => 120,
        32..64 => 60,
        64..128 => 5,
        _ => 0,
    };
    Some(radices.stages().map(of_stage).sum::<usize>() * (100 + crowding + scattering))
}

/// The prime factors in ascending order, with repeats.
pub fn prime_factors(mut rest: usize) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let factor = (2..=rest.isqrt()).find(|&factor| rest.is_multiple_of(factor)).unwrap_or(rest);
        rest /= factor;
        (factor > 1).then_some(factor)
    })
}
