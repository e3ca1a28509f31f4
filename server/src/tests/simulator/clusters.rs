//! Three nodes, which by the seed hold a room, quick match or a tournament.

use carom_shared::carom::Match;

use super::evenings::run_evening;
use super::rooms::{Bug, run_room};
use super::running::{Counts, run_seeds, simulate};
use super::searching::run_searches;
use crate::tests::leases::Flaw;

const NODES: u32 = 3;

fn simulate_cluster(seed: u64) -> Result<Counts, String> {
    let (kind, mut counts) = match seed % 16 {
        0 => ("matches of tournaments", simulate(seed, run_evening(seed, NODES))?),
        turn @ (1 | 9) => ("quick matches", simulate(seed, run_searches(seed, NODES, turn == 9, false))?.0),
        _ => ("matches in rooms", simulate(seed, run_room::<Match>(seed, NODES, None))?.counts),
    };
    counts.extend([(kind, counts["matches"]), ("seeds", 1)]);
    Ok(counts)
}

#[test]
fn a_cluster_keeps_its_invariants() {
    let expected = [
        "matches in rooms",
        "quick matches",
        "matches of tournaments",
        "crashes",
        "pauses shorter than a lease",
        "pauses past the lease",
        "partitions from the store",
        "partitions from the store, one way",
        "partitions from everything",
        "partitions between nodes",
        "partitions between nodes, one way",
        "lost answers",
        "late writes",
        "relays stalled",
        "relays broken",
        "leases lost and taken anew",
        "takeovers",
        "appends fenced off",
    ];
    run_seeds(200, &expected, simulate_cluster);
}

#[test]
fn a_clusters_seed_repeats_its_run() {
    for seed in 0..3 {
        assert_eq!(simulate_cluster(seed).unwrap(), simulate_cluster(seed).unwrap(), "seed {seed}");
    }
}

/// Gives the failure, which its seed must repeat.
fn catch(flaw: Flaw) -> String {
    let caught = |seed| simulate(seed, run_room::<Match>(seed, NODES, Some(Bug::Fence(flaw)))).err();
    let (seed, failure) =
        (0..200).find_map(|seed| Some((seed, caught(seed)?))).expect("the bug went unnoticed");
    assert_eq!(caught(seed).as_ref(), Some(&failure));
    failure
}

#[test]
fn a_fence_that_skips_the_epoch_is_caught() {
    let failure = catch(Flaw::SkipsTheEpoch);
    assert!(failure.contains("a former owner wrote"), "{failure}");
}

#[test]
fn a_fence_that_stops_a_write_without_saying_so_is_caught() {
    let failure = catch(Flaw::KeepsQuiet);
    let signs = ["announced before it was durable", "is not the stored one"];
    assert!(signs.iter().any(|sign| failure.contains(sign)), "{failure}");
}
