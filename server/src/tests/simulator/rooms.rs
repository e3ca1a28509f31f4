//! One room of any game, from its making through many matches, on one node or several. Every record that it writes is verified.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use carom_shared::arena::Fight;
use carom_shared::building::Building;
use carom_shared::carom::Match;
use carom_shared::protocol::Code;
use carom_shared::room::{Change, Phase, PlayerId, RoomCode, RoomEvent};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until};

use super::games::Played;
use super::guest::Guest;
use super::partings::part;
use super::running::{Counts, assert_no_task_has_panicked, one_in, pick, run_seeds, simulate};
use crate::store::membership::LEASE;
use crate::tests::disk::{Disk, Fault};
use crate::tests::journal::{decode, verify};
use crate::tests::leases::Flaw;
use crate::tests::rig::{Rig, below, create, quick, up_to_date, wait_ms, watch, with};

const MOST_MATCHES_IN_A_ROOM: u32 = 16;
/// A room that finishes no match for this long is stuck.
const PATIENCE: Duration = Duration::from_secs(3 * 60 * 60);
const CALM_PATIENCE: Duration = Duration::from_secs(30 * 60);

pub(super) struct World {
    nodes: Vec<Rig>,
    pub(super) disk: Arc<Disk>,
    /// How many times faster than usual the guests and their networks are. An idle cluster is dear to simulate.
    haste: u64,
    pub(super) room: OnceLock<RoomCode>,
    /// For each player's command, the copies that were sent and not heard to be refused.
    pub(super) unrefused: Mutex<BTreeMap<(PlayerId, u64), u32>>,
}

impl World {
    pub(super) fn any_node(&self) -> &Rig {
        &self.nodes[below(self.nodes.len() as u32) as usize]
    }

    pub(super) fn hastened(&self, ms: u64) -> Duration {
        Duration::from_millis(ms / self.haste)
    }

    /// Whether this is a quick room, which all its players can leave for another.
    pub(super) fn may_be_deserted<G: Played>(&self) -> bool {
        let journal = self.disk.journal.lock();
        journal.history::<G>(*self.room.get().unwrap())[0].1.charter.policy().is_matchmade
    }

    pub(super) fn count(&self, what: &'static str, more: usize) {
        self.disk.count_many(what, more);
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Run {
    pub(super) counts: Counts,
    last_state: Value,
}

/// What is planted for the simulator to catch.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Bug {
    HastyStore,
    Fence(Flaw),
}

pub(super) async fn run_room<G: Played>(seed: u64, nodes: u32, planted: Option<Bug>) -> Run {
    let nodes = Rig::several(nodes, seed);
    let disk = nodes[0].disk.clone();
    if let Some(Bug::Fence(flaw)) = planted {
        disk.leases.lock().flaw = Some(flaw);
    }
    let haste = if nodes.len() > 1 { pick(&[1, 8, 8, 8, 8, 8]) } else { 1 };
    let world = Arc::new(World { nodes, disk, haste, room: OnceLock::new(), unrefused: Mutex::default() });
    let (seating, seats) = pick(&[("1", 1), ("2", 2), ("2", 2), ("2", 2), ("3", 3), ("4", 4), ("2v2", 4)]);
    let is_quick = seating.starts_with('2') && one_in(3);
    let founding = if is_quick {
        quick(0, seating)
    } else {
        with(
            create(0),
            json!({"seating": seating, "rules": G::any_rules(serde_json::from_value(json!(seating)).unwrap())}),
        )
    };
    let founding = with(founding, json!({"kind": G::KIND}));
    let are_bots = one_in(3);
    let guests: Vec<_> = (0..=seats)
        .map(|who| {
            let is_bot = if is_quick { are_bots } else { one_in(3) };
            let guest = Guest::<G>::new(world.clone(), who, is_bot, who == seats);
            tokio::spawn(guest.live((who == 0).then(|| founding.clone())))
        })
        .collect();

    let wanted = 1 + below(MOST_MATCHES_IN_A_ROOM) as usize;
    let (mut finished, mut since, mut whole_at) = (0, Instant::now(), Instant::now());
    while finished < wanted {
        wait_ms(below(if world.haste > 1 { 4_000 } else { 8_000 }).into()).await;
        make_trouble(&world, planted);
        if world.nodes.len() > 1 && one_in(6) {
            whole_at = whole_at.max(part(&world.nodes));
        }
        assert_no_task_has_panicked();
        let journal = world.disk.journal.lock();
        let last_step = || world.room.get().map(|room| journal.history::<G>(*room).last());
        assert!(since.elapsed() < PATIENCE, "no match finishes after {:?}", last_step());
        let now_finished = journal.records.len();
        if now_finished > finished {
            (finished, since) = (now_finished, Instant::now());
        }
    }
    if world.nodes.len() > 1 {
        calm_down::<G>(&world, whole_at).await;
    }
    guests.iter().for_each(tokio::task::JoinHandle::abort);
    audit::<G>(&world).await
}

/// Once the faults are over, the match that is on must end.
async fn calm_down<G: Played>(world: &World, whole_at: Instant) {
    world.disk.mend();
    *world.disk.delay_ms.lock() = 0;
    let match_on = || {
        let journal = world.disk.journal.lock();
        let (_, state) = journal.history::<G>(*world.room.get().unwrap()).last().unwrap();
        state.play.as_ref().filter(|_| state.phase == Phase::Playing).map(|play| play.lineup.record)
    };
    sleep_until(whole_at).await;
    let (began, last) = (Instant::now(), match_on());
    while last.is_some() && match_on() == last {
        wait_ms(1_000).await;
        assert!(began.elapsed() < CALM_PATIENCE, "a match does not end after the faults have");
    }
}

fn make_trouble(world: &World, planted: Option<Bug>) {
    let disk = &world.disk;
    match below(24) {
        0 => {
            world.count("crashes", 1);
            world.any_node().crash();
        }
        1..=3 => {
            world.count("store faults", 1);
            let [lost, kept] = [false, true].map(|applied| Fault::InDoubt { applied });
            let fault = pick(&[Fault::Full, Fault::Down, lost, kept]);
            disk.fail(
                if planted == Some(Bug::HastyStore) { Fault::Hasty } else { fault },
                pick(&[1, 1, 2, 12]),
            );
        }
        4..=7 => *disk.delay_ms.lock() = pick(&[0, 0, 0, 0, 4, 4, 40, 600, 2_400]),
        _ => {}
    }
}

/// What can be checked only at the end. The journal and the clients check the rest as it happens.
async fn audit<G: Played>(world: &World) -> Run {
    let (rig, room) = (&world.nodes[0], *world.room.get().unwrap());
    // Only the store is left to say what has happened.
    world.nodes.iter().for_each(|rig| rig.cable().cut.cancel());
    rig.disk.mend();
    if world.nodes.len() > 1 {
        tokio::time::sleep(LEASE).await;
    }
    rig.crash();
    let last_state = match rig.try_enter_game::<G>(up_to_date(watch(room))).await {
        Ok(client) => json!(client.state),
        Err(code) if code == Code::NO_SUCH_ROOM && world.may_be_deserted::<G>() => Value::Null,
        Err(code) => panic!("the room cannot be watched: {code}"),
    };
    rig.cable().cut.cancel();

    let ids = rig.disk.journal.lock().records.clone();
    let mut records = Vec::new();
    for id in ids {
        let (summary, events) =
            rig.disk.store.matches.record(id).await.unwrap().expect("a match leaves a record");
        let events = decode::<G>(&events);
        assert_eq!(verify(&events).play.unwrap().outcome, Some(summary.outcome));
        records.push(events);
    }

    let journal = rig.disk.journal.lock();
    // Quick match may have moved the players to further rooms.
    let histories: Vec<_> = journal.rooms().map(|room| journal.history::<G>(room)).collect();
    let events = || histories.iter().copied().flatten().map(|(event, _)| event);
    for record in &records {
        let stored = events().skip_while(|event| **event != record[0]).take(record.len());
        assert!(stored.eq(record), "a record is not a room's history");
    }
    let endings = events().filter(|event| matches!(event.change, Change::Room(RoomEvent::Ended { .. })));
    assert_eq!(endings.count(), records.len(), "each ending leaves one record");
    let unrefused = world.unrefused.lock();
    for by in events().filter_map(|event| event.by) {
        assert!(unrefused[&(by.player, by.n)] > 0, "a refused command acted: {by:?}");
    }
    let absences =
        records.iter().flatten().filter(|it| matches!(it.change, Change::Room(RoomEvent::Back { .. })));
    world.count("absences in records", absences.count());
    for kind in G::RARE_EVENTS {
        world.count(kind, events().filter(|event| json!(event)["game"]["type"] == *kind).count());
    }
    world.count("rooms", 1);
    world.count("matches", records.len());
    world.count("events", events().count());
    Run { counts: world.disk.counts.lock().clone(), last_state }
}

fn simulate_room<G: Played>(seed: u64, planted: Option<Bug>) -> Result<Run, String> {
    simulate(seed, run_room::<G>(seed, 1, planted))
}

fn rooms_keep_their_invariants<G: Played>(matches: u64) {
    let expected = [
        "crashes",
        "store faults",
        "drops",
        "repeats",
        "refusals",
        "resumes by number",
        "absences in records",
        G::MOVES,
    ];
    run_seeds(matches, &[&expected, G::RARE_EVENTS].concat(), |seed| {
        simulate_room::<G>(seed, None).map(|run| run.counts)
    });
}

#[test]
fn billiards_rooms_keep_their_invariants() {
    rooms_keep_their_invariants::<Match>(200);
}

#[test]
fn building_rooms_keep_their_invariants() {
    rooms_keep_their_invariants::<Building>(60);
}

#[test]
fn arena_rooms_keep_their_invariants() {
    rooms_keep_their_invariants::<Fight>(20);
}

#[test]
fn a_seed_repeats_its_run() {
    for seed in 0..3 {
        assert_eq!(simulate_room::<Match>(seed, None).unwrap(), simulate_room::<Match>(seed, None).unwrap());
    }
}

#[test]
fn a_store_that_answers_before_it_writes_is_caught() {
    let caught =
        |seed| simulate_room::<Match>(seed, Some(Bug::HastyStore)).err().map(|failure| (seed, failure));
    let (seed, failure) = (0..10).find_map(caught).expect("the bug went unnoticed");
    assert!(failure.contains("announced before it was durable"), "{failure}");
    assert_eq!(caught(seed), Some((seed, failure)));
}
