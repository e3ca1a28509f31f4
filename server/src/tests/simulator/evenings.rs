//! Tournaments on one node or three, while nodes die, the store fails and an organiser meddles.

use std::sync::Arc;
use std::time::Duration;

use carom_shared::club::{PairingStatus, TournamentId, TournamentPhase};
use carom_shared::room::Phase;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::attendee::{Venue, attend};
use super::minutes::audit;
use super::partings::part;
use super::running::{Counts, assert_no_task_has_panicked, one_in, one_or_three, pick, run_seeds, simulate};
use crate::store::{RoomFilter, sql};
use crate::tests::disk::Fault;
use crate::tests::enrolling::enrol;
use crate::tests::hall::{act, show, start};
use crate::tests::rig::{Rig, below, wait_ms};

const NO_SHOW_S: u64 = 30;
/// Longer than the time to come.
const OUTAGE_MS: u64 = 35_000;
/// An evening that lasts this long is stuck.
const PATIENCE: Duration = Duration::from_secs(2 * 60 * 60);
const MOST_ACTS: u32 = 8;

pub(super) async fn run_evening(seed: u64, nodes: u32) -> Counts {
    let venue = Arc::new(Venue { nodes: Rig::several(nodes, seed), resigned: Default::default() });
    let (first, members) = (&venue.nodes[0], 6 + below(3));
    for member in 1..=members {
        enrol(first, member, None).await;
    }
    let mut ids = Vec::new();
    for _ in 0..pick(&[1, 1, 2]) {
        let (format, pairs) = (pick(&["round-robin", "knock-out", "groups"]), one_in(4));
        let count = if format == "round-robin" && !pairs { 4 } else { (members - 1) / 2 * 2 };
        let terms =
            json!({"format": format, "pairs": pairs, "third_place": one_in(2), "no_show_s": NO_SHOW_S});
        ids.push(start(first, terms, &Vec::from_iter(1..=count)).await);
    }
    *first.disk.spoils_tables.lock() = true;
    let absentee = if one_in(2) { 1 + below(4) } else { 0 };
    for member in (1..=members).filter(|member| *member != absentee) {
        tokio::spawn(attend(venue.clone(), member));
    }

    let (began, organising) = (Instant::now(), tokio::spawn(organise(venue.clone(), ids.clone(), members)));
    let open = sql!("SELECT id FROM tournaments WHERE is_open = 1");
    while !organising.is_finished() || !first.disk.store.tables.select(open.clone()).await.unwrap().is_empty()
    {
        // Now and then it is calm for long enough for a walkover.
        wait_ms(if one_in(8) { 1_500 * NO_SHOW_S } else { below(8_000).into() }).await;
        make_trouble(&venue).await;
        assert_no_task_has_panicked();
        assert!(began.elapsed() < PATIENCE, "the evening is stuck");
    }
    first.disk.mend();
    *first.disk.delay_ms.lock() = 0;
    wait_ms(10_000).await;

    for (id, tournament) in audit(&venue, &format!("M{absentee}")).await {
        assert_eq!(tournament.phase(), TournamentPhase::Finished);
        for rig in &venue.nodes {
            assert_eq!(
                show(rig, id).await,
                tournament.view(None),
                "a node's tournament is not the stored one"
            );
        }
    }
    let left = first.disk.store.directory.rooms(RoomFilter::All, None).await.unwrap();
    assert!(left.iter().all(|room| room.phase != Phase::Playing), "a match outlives its tournament");
    venue.count("unwanted empty rooms", left.iter().filter(|room| room.phase == Phase::Waiting).count());
    venue.count("evenings", 1);
    venue.count("matches", 0);
    first.disk.counts.lock().clone()
}

async fn make_trouble(venue: &Venue) {
    let (rig, disk) = (&venue.nodes[below(venue.nodes.len() as u32) as usize], &venue.nodes[0].disk);
    match below(if venue.nodes.len() > 1 { 22 } else { 16 }) {
        0..=2 => {
            venue.count("crashes", 1);
            // The kill is aimed at the steps between a match's end and the next one's room.
            let delay_ms: u32 = pick(&[10, 40]);
            *disk.delay_ms.lock() = delay_ms.into();
            let (ended, until) = (disk.journal.lock().records.len(), Instant::now() + Duration::from_secs(5));
            while disk.journal.lock().records.len() == ended && Instant::now() < until {
                wait_ms(delay_ms.into()).await;
            }
            wait_ms(below(30 * delay_ms).into()).await;
            rig.crash();
        }
        3 => {
            venue.count("crashes", 1);
            venue.count("outages", 1);
            rig.cable().cut.cancel();
            wait_ms(OUTAGE_MS).await;
            rig.crash();
            wait_ms(10_000).await;
        }
        4 => {
            venue.count("outages", 1);
            *disk.outage.lock() = Some(pick(&[Fault::Down, Fault::Full]));
            wait_ms(OUTAGE_MS).await;
            *disk.outage.lock() = None;
            wait_ms(10_000).await;
        }
        5..=7 => {
            venue.count("store faults", 1);
            *disk.is_flaky.lock() = true;
            wait_ms(8_000).await;
            *disk.is_flaky.lock() = false;
        }
        8..=10 => {
            venue.count("store faults", 1);
            let [lost, kept] = [false, true].map(|applied| Fault::InDoubt { applied });
            disk.fail(pick(&[Fault::Full, Fault::Down, lost, kept, kept]), pick(&[1, 2, 4]));
        }
        11..=15 => *disk.delay_ms.lock() = pick(&[0, 0, 4, 4, 40, 200, 600]),
        _ => sleep_until(part(&venue.nodes)).await,
    }
}

/// Whatever the organiser holds up, they set going again.
async fn organise(venue: Arc<Venue>, ids: Vec<TournamentId>, latecomer: u32) {
    for _ in 0..below(MOST_ACTS) {
        wait_ms(below(20_000).into()).await;
        let (id, Some(rig)) = (pick(&ids), venue.live_node()) else { continue };
        let Some(Ok(view)) = rig.serve(rig.node().director.show(id, None)).await else { continue };
        let begun: Vec<_> = view.matches.iter().filter(|it| it.status != PairingStatus::Waiting).collect();
        let pairing = if begun.is_empty() { &view.matches[0] } else { pick(&begun) };
        let (number, name) = (pairing.number, &pairing.entrants[below(2) as usize]);
        let result = json!({"type": "result", "number": number, "winner": name, "reason": "agreed"});
        let steps = match below(6) {
            0 => vec![json!({"type": "pause"}), json!({"type": "resume"})],
            1 => vec![json!({"type": "table", "number": number}), result],
            2 => vec![json!({"type": "replay", "number": number, "reason": "a dispute"})],
            3 => vec![json!({"type": "withdraw", "entrant": name})],
            4 => vec![json!({"type": "enter", "entrants": [[format!("M{latecomer}")]]})],
            _ => vec![result],
        };
        for step in steps {
            insist(&venue, id, &step).await;
            wait_ms(below(5_000).into()).await;
        }
    }
}

/// Sends an act until it is answered.
async fn insist(venue: &Venue, id: TournamentId, step: &Value) {
    loop {
        if let Some(rig) = venue.live_node() {
            match rig.serve(act(rig, id, step.clone())).await {
                Some(Ok(_)) => return venue.count("acts", 1),
                Some(Err(refusal)) if refusal.retry_after_ms.is_none() => return,
                _ => venue.count("repeated acts", 1),
            }
        }
        wait_ms(1_000).await;
    }
}

#[test]
fn every_pairing_gets_one_room_and_one_result() {
    let expected = ["crashes", "outages", "store faults", "walkovers", "acts"];
    run_seeds(100, &expected, |seed| simulate(seed, run_evening(seed, one_or_three(seed))));
}
