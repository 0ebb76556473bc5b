//! What has been made of recent graphs.

use super::graph::Graph;
use crate::Result;
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

/// Beyond this many graphs, or this many nodes in all, the half that was used longest ago goes.
const CAPACITY: usize = 512;
const MOST_NODES: usize = 1 << 22;

pub struct Cache<V> {
    /// Each with the time of its last use.
    entries: RwLock<FxHashMap<Graph, (Arc<V>, AtomicU64)>>,
    /// Only a miss advances it. A hit copies it into its entry.
    clock: AtomicU64,
}

impl<V> Default for Cache<V> {
    fn default() -> Self {
        Self { entries: RwLock::default(), clock: AtomicU64::new(0) }
    }
}

impl<V> Cache<V> {
    /// No lock is held while `make` runs, or while an old entry is dropped.
    pub fn get(
        &self,
        graph: &Graph,
        make: impl FnOnce() -> Result<V>,
        may_evict: impl FnOnce() -> bool,
    ) -> Result<Arc<V>> {
        if let Some((known, used)) =
            self.entries.read().unwrap_or_else(PoisonError::into_inner).get(graph)
        {
            used.store(self.clock.load(Ordering::Relaxed), Ordering::Relaxed);
            return Ok(known.clone());
        }
        let (made, now) = (Arc::new(make()?), self.clock.fetch_add(1, Ordering::Relaxed) + 1);
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        let mut evicted = Vec::new();
        let nodes: usize = entries.keys().map(|graph| graph.nodes.len()).sum();
        if (entries.len() >= CAPACITY || nodes > MOST_NODES) && may_evict() {
            evicted.extend(entries.drain());
            evicted.sort_by_key(|(_, (_, used))| used.load(Ordering::Relaxed));
            entries.extend(evicted.drain(evicted.len().div_ceil(2)..));
        }
        let kept = entries.entry(graph.clone()).or_insert((made.clone(), now.into())).0.clone();
        drop(entries);
        Ok(kept)
    }
}

#[test]
fn it_is_bounded_and_keeps_what_is_in_use() {
    let (cache, made) = (Cache::default(), std::cell::Cell::new(0));
    let get = |k: usize| {
        let mut graph = Graph::default();
        graph.returned.push(k);
        assert_eq!(
            *cache.get(&graph, || Ok((k, made.replace(made.get() + 1)).0), || true).unwrap(),
            k
        );
    };
    for k in 1..=4 * CAPACITY {
        get(k);
        get(0);
        assert!(cache.entries.read().unwrap().len() <= CAPACITY);
    }
    assert_eq!(made.get(), 4 * CAPACITY + 1);
}
