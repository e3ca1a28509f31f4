//! The faults that only a cluster has: a node that stands still, or is parted from the store or from the others.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, timeout};

use super::running::{one_in, pick};
use crate::store::membership::LEASE;
use crate::tests::cable::Cable;
use crate::tests::cuts::End;
use crate::tests::rig::{Rig, below};

/// How long a pause waits for an append to catch on its way.
const AIMING_TIME: Duration = Duration::from_secs(2);

/// Starts one such fault, and gives the time by which it is over.
pub(super) fn part(nodes: &[Rig]) -> Instant {
    let index = below(nodes.len() as u32) as usize;
    let (cable, others) = (nodes[index].cable(), nodes[..index].iter().chain(&nodes[index + 1..]));
    let (disk, here, peers) =
        (cable.disk.clone(), cable.end, Vec::from_iter(others.map(|it| it.cable().end)));
    let time = Duration::from_millis(pick(&[400, 2_500, 4_500, 6_000, 6_000, 9_000, 9_000, 15_000, 35_000]));
    let (until, peer) = (Instant::now() + time, pick(&peers));
    let both_ways = |ends: &[End]| ends.iter().flat_map(|end| [(here, *end), (*end, here)]).collect();
    let (what, ways): (_, Vec<_>) = match below(12) {
        0..4 => {
            tokio::spawn(pause(cable, time));
            return until + AIMING_TIME;
        }
        4 => ("partitions from the store", both_ways(&[End::Store])),
        5 => ("partitions from the store, one way", vec![(here, End::Store)]),
        6 => ("partitions from the store, one way", vec![(End::Store, here)]),
        7 => ("partitions from everything", both_ways(&[&peers[..], &[End::Store]].concat())),
        8 => ("partitions between nodes", both_ways(&[peer])),
        9 => ("partitions between nodes", both_ways(&peers)),
        _ => ("partitions between nodes, one way", vec![(here, peer)]),
    };
    disk.count(what);
    let is_reset = one_in(2);
    for (from, to) in ways {
        disk.cuts.block(from, to, until);
        if is_reset {
            disk.cuts.reset(from, to);
        }
    }
    until
}

/// Half of the pauses are aimed: they begin as an append sets out, and end as a room changes hands.
async fn pause(cable: Arc<Cable>, time: Duration) {
    let (disk, is_aimed) = (&cable.disk, one_in(2));
    if is_aimed {
        timeout(AIMING_TIME, cable.appending.notified()).await.ok();
    }
    if cable.is_cut() || !cable.process.pause() {
        return;
    }
    let began = Instant::now();
    if is_aimed {
        timeout(time, disk.taken_over.notified()).await.ok();
    } else {
        sleep(time).await;
    }
    disk.count(if began.elapsed() < LEASE { "pauses shorter than a lease" } else { "pauses past the lease" });
    let mut tasks = cable.process.resume();
    while !tasks.is_empty() {
        tasks.swap_remove(below(tasks.len() as u32) as usize).wake();
    }
}
