//! A least-recently-used cache of the plans made from graphs, or of computed tables.

use super::graph::Graph;
use super::tables::Table;
use crate::Result;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

/// The most entries. At this many, or when the keys' weights exceed `MOST_WEIGHT`, the least recently used half is
/// evicted.
const CAPACITY: usize = 512;

pub trait Key: Clone + Eq + Hash {
    const MOST_WEIGHT: usize;

    fn weight(&self) -> usize;
}

impl Key for Graph {
    const MOST_WEIGHT: usize = 1 << 22;

    fn weight(&self) -> usize {
        self.nodes.len()
    }
}

impl Key for Table {
    const MOST_WEIGHT: usize = 128 << 20;

    fn weight(&self) -> usize {
        self.bytes()
    }
}

pub struct Cache<K, V> {
    /// Each value is stored with the time of its last use.
    entries: RwLock<FxHashMap<K, (Arc<V>, AtomicU64)>>,
    /// The current time. Only a miss advances it, and a hit just copies it into its entry.
    clock: AtomicU64,
}

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self { entries: RwLock::default(), clock: AtomicU64::new(0) }
    }
}

impl<K: Key, V> Cache<K, V> {
    /// No lock is held while `make` runs, or while an old entry is dropped.
    pub fn get(
        &self,
        key: &K,
        make: impl FnOnce() -> Result<V>,
        may_evict: bool,
    ) -> Result<Arc<V>> {
        if let Some((known, used)) =
            self.entries.read().unwrap_or_else(PoisonError::into_inner).get(key)
        {
            used.store(self.clock.load(Ordering::Relaxed), Ordering::Relaxed);
            return Ok(known.clone());
        }
        let (made, now) = (Arc::new(make()?), self.clock.fetch_add(1, Ordering::Relaxed) + 1);
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        let mut evicted = Vec::new();
        while may_evict
            && (entries.len() >= CAPACITY
                || entries.keys().map(K::weight).sum::<usize>() > K::MOST_WEIGHT)
        {
            let mut all = Vec::from_iter(entries.drain());
            all.sort_by_key(|(_, (_, used))| used.load(Ordering::Relaxed));
            entries.extend(all.drain(all.len().div_ceil(2)..));
            evicted.extend(all);
        }
        let kept = entries.entry(key.clone()).or_insert((made.clone(), now.into())).0.clone();
        drop(entries);
        Ok(kept)
    }

    #[cfg(feature = "gpu")]
    pub fn forget(&self, is_stale: impl Fn(&K) -> bool) {
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        let _stale = Vec::from_iter(entries.extract_if(|key, _| is_stale(key)));
        drop(entries);
    }
}

#[test]
fn it_is_bounded_and_keeps_what_is_in_use() {
    let (cache, made) = (Cache::default(), std::cell::Cell::new(0));
    let get = |k: usize| {
        let mut graph = Graph::default();
        graph.returned.push(k);
        assert_eq!(
            *cache.get(&graph, || Ok((k, made.replace(made.get() + 1)).0), true).unwrap(),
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
