//! How often each cluster is drawn in each resample.
//!
//! That depends only on the number of clusters, so the many figures that have as many share their draws.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// How many times the clusters are drawn anew.
pub const RESAMPLES: usize = 2000;
/// So many resamples are worked on side by side.
pub const BLOCK: usize = 16;
const BLOCKS: usize = RESAMPLES / BLOCK;
const _: () = assert!(BLOCKS * BLOCK == RESAMPLES);
/// Every figure has the same seed, so its interval does not depend on which others are computed.
const SEED: u64 = 0;
/// The draws of this many clusters in all are kept, at a byte for each cluster and resample.
const MOST_KEPT_CLUSTERS: usize = 16_000;

/// How often one cluster is drawn in each resample of a block. Of any number of draws it gets about one.
pub type TimesDrawn = [u8; BLOCK];

/// Hands over the blocks in order, each with an entry for each of the `clusters`. There is at least one.
pub fn for_each_block(clusters: usize, take: &mut dyn FnMut(&[TimesDrawn])) {
    if clusters > MOST_KEPT_CLUSTERS / 2 {
        return draw_blocks(clusters, take);
    }
    kept_draws(clusters).chunks(clusters).for_each(take);
}

fn kept_draws(clusters: usize) -> Arc<[TimesDrawn]> {
    static KEPT: Mutex<BTreeMap<usize, Arc<[TimesDrawn]>>> = Mutex::new(BTreeMap::new());
    let lock = || KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(draws) = lock().get(&clusters) {
        return Arc::clone(draws);
    }
    let mut draws = Vec::with_capacity(clusters * BLOCKS);
    draw_blocks(clusters, &mut |block| draws.extend_from_slice(block));
    let mut kept = lock();
    if kept.keys().sum::<usize>() + clusters > MOST_KEPT_CLUSTERS {
        kept.clear();
    }
    Arc::clone(kept.entry(clusters).or_insert(draws.into()))
}

fn draw_blocks(clusters: usize, take: &mut dyn FnMut(&[TimesDrawn])) {
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut block = vec![[0; BLOCK]; clusters];
    for _ in 0..BLOCKS {
        block.fill([0; BLOCK]);
        let mut draw = |resample: usize| block[random.u32(..clusters as u32) as usize][resample] += 1;
        for resample in 0..BLOCK {
            (0..clusters).for_each(|_| draw(resample));
        }
        take(&block);
    }
}
