//! Shares work among threads. Nothing here is generic, so rayon is compiled once and not for each operation.

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Below this many elements, waking another thread costs more than it saves.
const ELEMENTS_PER_TASK: usize = 1 << 15;

/// How often [`watch`] asks whether to stop.
const WATCH_PERIOD: Duration = Duration::from_millis(20);

/// Calls `work` on ranges that together make `0..count`, where each item is `weight` elements.
pub fn share(count: usize, weight: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
    let most = (ELEMENTS_PER_TASK / weight.max(1)).max(1);
    if count <= most {
        return work(0..count);
    }
    match pool_of_a_fork() {
        Some(pool) => pool.install(|| halve(0..count, most, work)),
        None if rayon::current_num_threads() == 1 => work(0..count),
        None => halve(0..count, most, work),
    }
}

fn halve(range: Range<usize>, most: usize, work: &(dyn Fn(Range<usize>) + Sync)) {
    if range.len() <= most {
        return work(range);
    }
    let middle = range.start + range.len() / 2;
    rayon::join(|| halve(range.start..middle, most, work), || halve(middle..range.end, most, work));
}

/// Runs `work` in the pool. Meanwhile this thread polls `should_stop`, and sets `work`'s flag if that returns true.
pub fn watch(should_stop: &mut dyn FnMut() -> bool, work: &(dyn Fn(&AtomicBool) + Sync)) {
    fn run<'a>(
        scope: &Scope<'a>,
        should_stop: &mut dyn FnMut() -> bool,
        work: &'a (dyn Fn(&AtomicBool) + Sync),
        stop: &'a AtomicBool,
    ) {
        let (running, ended) = mpsc::channel::<()>();
        scope.spawn(move |_| {
            work(stop);
            drop(running);
        });
        while ended.recv_timeout(WATCH_PERIOD) == Err(RecvTimeoutError::Timeout) {
            if should_stop() {
                return stop.store(true, Ordering::Relaxed);
            }
        }
    }
    let stop = &AtomicBool::new(false);
    match pool_of_a_fork() {
        Some(pool) => pool.in_place_scope(|scope| run(scope, should_stop, work, stop)),
        None => rayon::in_place_scope(|scope| run(scope, should_stop, work, stop)),
    }
}

/// A forked process has none of its parent's threads, so rayon's global pool would never answer it.
/// It gets a pool of its own. No lock guards this, since a lock could be inherited while it is held.
fn pool_of_a_fork() -> Option<&'static ThreadPool> {
    /// The id of the process that last shared work out, and its pool. The first process has none, and uses rayon's.
    static OWNER: AtomicPtr<(u32, Option<ThreadPool>)> = AtomicPtr::new(std::ptr::null_mut());

    if rayon::current_thread_index().is_some() {
        return None;
    }
    let process = std::process::id();
    loop {
        let known = OWNER.load(Ordering::Acquire);
        // SAFETY: it is null, or comes from a box that is never freed.
        let pool = match unsafe { known.as_ref() } {
            Some((owner, pool)) if *owner == process => return pool.as_ref(),
            Some(_) => Some(ThreadPoolBuilder::new().build().expect("threads can be started")),
            None => None,
        };
        let new = Box::into_raw(Box::new((process, pool)));
        if OWNER.compare_exchange(known, new, Ordering::AcqRel, Ordering::Acquire).is_err() {
            // SAFETY: another thread came first, so none has seen this box.
            drop(unsafe { Box::from_raw(new) });
        }
    }
}
