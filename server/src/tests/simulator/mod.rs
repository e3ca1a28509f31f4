//! Whole rooms on a virtual clock, through every fault at once. All chance comes from one seed.

mod guest;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once, OnceLock};
use std::time::Duration;

use carom_shared::room::{Change, PlayerId, RoomCode, RoomEvent};
use parking_lot::Mutex;
use serde_json::json;
use tokio::time::Instant;

use self::guest::Guest;
use super::disk::Fault;
use super::journal::{decode, verify};
use super::rig::{Rig, below, create, quick, wait_ms, watch, with};
use crate::store::Stores;

const QUICK_MATCHES: u64 = 200;
const MOST_MATCHES_IN_A_ROOM: u32 = 16;
/// A room that finishes no match for this long is stuck.
const PATIENCE: Duration = Duration::from_secs(3 * 60 * 60);

struct World {
    rig: Rig,
    room: OnceLock<RoomCode>,
    /// For each player's command, the copies that were sent and not heard to be refused.
    unrefused: Mutex<BTreeMap<(PlayerId, u64), u32>>,
    counts: Mutex<Counts>,
}

type Counts = BTreeMap<&'static str, u64>;

impl World {
    fn count(&self, what: &'static str, more: usize) {
        *self.counts.lock().entry(what).or_default() += more as u64;
    }
}

#[derive(Debug, PartialEq)]
struct Run {
    counts: Counts,
    last_state: super::journal::State,
}

fn one_in(count: u32) -> bool {
    below(count) == 0
}

fn pick<T: Copy>(choices: &[T]) -> T {
    choices[below(choices.len() as u32) as usize]
}

thread_local! {
    static FIRST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Fails with the first panic in any task, which tokio would otherwise keep to itself.
fn simulate(seed: u64, planted: Option<Fault>) -> Result<Run, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            FIRST_PANIC.with_borrow_mut(|first| _ = first.get_or_insert_with(|| panic.to_string()));
            print(panic);
        }));
    });
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let run = panic::catch_unwind(AssertUnwindSafe(|| runtime.block_on(run_room(seed, planted))));
    match FIRST_PANIC.take() {
        Some(panic) => Err(format!("seed {seed}: {panic}")),
        None => Ok(run.unwrap()),
    }
}

async fn run_room(seed: u64, planted: Option<Fault>) -> Run {
    let rig = Rig::on(Stores::in_memory(), seed);
    let world =
        Arc::new(World { rig, room: OnceLock::new(), unrefused: Mutex::default(), counts: Mutex::default() });
    let (seating, seats) = pick(&[("1", 1), ("2", 2), ("2", 2), ("2", 2), ("3", 3), ("4", 4), ("2v2", 4)]);
    let is_quick = seating.starts_with('2') && one_in(3);
    let rules = json!({
        "game": pick(&["four-ball", "three-cushion"]),
        "clock_s": pick(&[None, Some(5), Some(30)]),
        "cue_error": one_in(2),
    });
    let founding = if is_quick {
        quick(0, seating)
    } else {
        with(create(0), json!({"seating": seating, "rules": rules}))
    };
    let are_bots = one_in(3);
    let guests: Vec<_> = (0..=seats)
        .map(|who| {
            let is_bot = if is_quick { are_bots } else { one_in(3) };
            let guest = Guest::new(world.clone(), who, is_bot, who == seats);
            tokio::spawn(guest.live((who == 0).then(|| founding.clone())))
        })
        .collect();

    let wanted = 1 + below(MOST_MATCHES_IN_A_ROOM) as usize;
    let (mut finished, mut since) = (0, Instant::now());
    while finished < wanted {
        wait_ms(below(8_000).into()).await;
        make_trouble(&world, planted);
        assert!(FIRST_PANIC.with_borrow(Option::is_none), "a task has panicked");
        let journal = world.rig.disk.journal.lock();
        let last_step = || world.room.get().map(|room| journal.history(*room).last());
        assert!(since.elapsed() < PATIENCE, "no match finishes after {:?}", last_step());
        let now_finished = journal.records.len();
        if now_finished > finished {
            (finished, since) = (now_finished, Instant::now());
        }
    }
    guests.iter().for_each(tokio::task::JoinHandle::abort);
    audit(&world).await
}

fn make_trouble(world: &World, planted: Option<Fault>) {
    let disk = &world.rig.disk;
    match below(24) {
        0 => {
            world.count("crashes", 1);
            world.rig.crash();
        }
        1..=3 => {
            world.count("store faults", 1);
            let [lost, kept] = [false, true].map(|applied| Fault::InDoubt { applied });
            disk.fail(planted.unwrap_or(pick(&[Fault::Full, Fault::Down, lost, kept])), pick(&[1, 1, 2, 12]));
        }
        4..=7 => *disk.delay_ms.lock() = pick(&[0, 0, 0, 0, 4, 4, 40, 600, 2_400]),
        _ => {}
    }
}

/// What can be checked only at the end. The journal and the clients check the rest as it happens.
async fn audit(world: &World) -> Run {
    let (rig, room) = (&world.rig, *world.room.get().unwrap());
    rig.crash();
    rig.disk.mend();
    let last_state = rig.enter(watch(room)).await.state;
    rig.crash();

    let ids = rig.disk.journal.lock().records.clone();
    let mut records = Vec::new();
    for id in ids {
        let (summary, events) =
            rig.disk.store.matches.record(id).await.unwrap().expect("a match leaves a record");
        let events = decode(&events);
        assert_eq!(verify(&events).play.unwrap().outcome, Some(summary.outcome));
        records.push(events);
    }

    let journal = rig.disk.journal.lock();
    let history = journal.history(room);
    let events = || history.iter().map(|(event, _)| event);
    for record in &records {
        let stored = events().skip(record[0].seq as usize - 1).take(record.len());
        assert!(stored.eq(record), "a record is not the room's history");
    }
    let endings = events().filter(|event| matches!(event.change, Change::Room(RoomEvent::Ended { .. })));
    assert_eq!(endings.count(), records.len(), "each ending leaves one record");
    let unrefused = world.unrefused.lock();
    for by in events().filter_map(|event| event.by) {
        assert!(unrefused[&(by.player, by.n)] > 0, "a refused command acted: {by:?}");
    }
    world.count("rooms", 1);
    world.count("matches", records.len());
    world.count("events", history.len());
    Run { counts: world.counts.lock().clone(), last_state }
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name)
        .ok()
        .map(|text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

#[test]
fn rooms_keep_their_invariants() {
    let wanted = setting("CAROM_SIM_MATCHES").unwrap_or(QUICK_MATCHES);
    let mut total = Counts::new();
    for seed in setting("CAROM_SIM_SEED").unwrap_or(0).. {
        let run = simulate(seed, None).unwrap_or_else(|failure| {
            panic!("{failure}\nrepeat it with CAROM_SIM_SEED={seed} CAROM_SIM_MATCHES=1")
        });
        run.counts.into_iter().for_each(|(what, count)| *total.entry(what).or_default() += count);
        if total["matches"] >= wanted {
            break;
        }
    }
    println!("{total:#?}");
    if wanted >= QUICK_MATCHES {
        for what in
            ["crashes", "store faults", "drops", "repeats", "refusals", "shots sent", "resumes by number"]
        {
            assert!(total.contains_key(what), "the run had no {what}");
        }
    }
}

#[test]
fn a_seed_repeats_its_run() {
    for seed in 0..3 {
        assert_eq!(simulate(seed, None).unwrap(), simulate(seed, None).unwrap());
    }
}

#[test]
fn a_store_that_answers_before_it_writes_is_caught() {
    let caught = |seed| simulate(seed, Some(Fault::Hasty)).err().map(|failure| (seed, failure));
    let (seed, failure) = (0..10).find_map(caught).expect("the bug went unnoticed");
    assert!(failure.contains("announced before it was durable"), "{failure}");
    assert_eq!(caught(seed), Some((seed, failure)));
}
