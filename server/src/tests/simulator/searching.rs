//! Quick match on one node or three. Whenever enough connected, willing players want the same match, it must
//! start within five seconds. The journal checks meanwhile that nobody is seated twice.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use carom_shared::carom::Match;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::partings::part;
use super::running::{Counts, assert_no_task_has_panicked, one_in, one_or_three, pick, run_seeds, simulate};
use super::searcher::Searcher;
use crate::store::membership::LEASE;
use crate::tests::disk::Fault;
use crate::tests::enrolling::enrol;
use crate::tests::journal::{State, decode, verify};
use crate::tests::rig::{Rig, below, token, wait_ms, with};

const PROMISE: Duration = Duration::from_secs(5);
const RUN_TIME: Duration = Duration::from_secs(300);
const STEP_MS: u64 = 100;
/// Fewer than the searchers, so that some members have several tabs.
const MEMBERS: u32 = 8;

/// The match that someone wants.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Wish {
    pub(super) seating: &'static str,
    pub(super) table: &'static str,
    pub(super) target: u32,
    pub(super) member: Option<u32>,
    pub(super) pair: Option<u32>,
}

impl Wish {
    fn any(member: Option<u32>) -> Self {
        let table = if one_in(8) { "match" } else { "medium" };
        let wish = Self { seating: pick(&["2", "2v2", "2v2"]), table, target: 30, member, pair: None };
        Self { target: wish.any_target(), ..wish }
    }

    pub(super) fn any_target(&self) -> u32 {
        pick(&[30, 30, 30, 10])
    }

    pub(super) fn into_hello(self, mut hello: Value) -> Value {
        hello["player"]["setup"] = json!({"target": self.target});
        with(hello, json!({"rules": {"table": self.table}, "pair": self.pair.map(token)}))
    }

    pub(super) fn is_met_by(&self, state: &State) -> bool {
        json!([state.charter.seating, state.rules.table]) == json!([self.seating, self.table])
    }

    fn seats(&self) -> usize {
        if self.seating == "2" { 2 } else { 4 }
    }
}

/// Whether `set` can be made up to a match from `others`. It tries every way.
fn can_fill(set: &mut Vec<Wish>, others: &[Wish]) -> bool {
    let (first, last) = (set[0], set[set.len() - 1]);
    let count = |same: &dyn Fn(&Wish) -> bool| set.iter().filter(|wish| same(wish)).count();
    let fits = (last.seating, last.table) == (first.seating, first.table)
        && (last.member.is_none() || count(&|wish| wish.member == last.member) == 1)
        && (set.iter().all(|wish| wish.member.is_some())
            || set.iter().all(|wish| wish.target == first.target));
    if !fits || set.len() == first.seats() {
        return fits && set.iter().all(|one| one.pair.is_none() || count(&|wish| wish.pair == one.pair) == 2);
    }
    (0..others.len()).any(|index| {
        set.push(others[index]);
        let is_filled = can_fill(set, &others[index + 1..]);
        set.pop();
        is_filled
    })
}

pub(super) struct World {
    nodes: Vec<Rig>,
    /// Otherwise there are only guests, who search alone.
    is_club: bool,
    /// The wish of the last to make a pair, until a friend takes it up.
    invitation: Mutex<Option<Wish>>,
    waits: Mutex<BTreeMap<u32, Wait>>,
}

#[derive(Debug, Clone, Copy)]
struct Wait {
    wish: Wish,
    /// Since when the player has been willing, with a working network.
    since: Instant,
    /// None while the server keeps them reconnecting.
    connected_since: Option<Instant>,
}

impl World {
    pub(super) fn any_node(&self) -> &Rig {
        &self.nodes[below(self.nodes.len() as u32) as usize]
    }

    pub(super) fn any_member(&self) -> Option<u32> {
        (self.is_club && !one_in(3)).then(|| 1 + below(MEMBERS))
    }

    /// Each pair's secret is given to two searches at most.
    pub(super) fn new_wish(&self, token: u32, member: Option<u32>) -> Wish {
        let (mut invitation, wish) = (self.invitation.lock(), Wish::any(member));
        if let Some(first) = invitation.take_if(|first| member.is_none() || first.member != member) {
            return Wish { member, target: wish.target, ..first };
        }
        if self.is_club && wish.seating == "2v2" && one_in(3) {
            return *invitation.insert(Wish { pair: Some(token), ..wish });
        }
        wish
    }

    pub(super) fn new_token(&self) -> u32 {
        self.count("searches", 1);
        self.nodes[0].disk.counts.lock()["searches"] as u32
    }

    pub(super) fn count(&self, what: &'static str, more: usize) {
        self.nodes[0].disk.count_many(what, more);
    }

    /// `wish` is none if the player is not waiting.
    pub(super) fn note_seen(&self, who: u32, wish: Option<Wish>) {
        let (mut waits, now) = (self.waits.lock(), Instant::now());
        let kept = waits.remove(&who).filter(|wait| Some(wait.wish) == wish);
        if let Some(mut wait) = kept.or(wish.map(|wish| Wait { wish, since: now, connected_since: None })) {
            wait.connected_since.get_or_insert(now);
            waits.insert(who, wait);
        }
    }

    pub(super) fn note_lost(&self, who: u32, is_coming_back: bool) {
        let mut waits = self.waits.lock();
        let kept = waits.remove(&who).filter(|_| is_coming_back);
        waits.extend(kept.map(|wait| (who, Wait { connected_since: None, ..wait })));
    }

    /// How long some full set of players has waited together, counting each from `since`.
    fn longest_wait(&self, since: impl Fn(&Wait) -> Option<Instant>) -> Duration {
        let mut waits: Vec<_> =
            self.waits.lock().values().filter_map(|wait| Some((since(wait)?, wait.wish))).collect();
        waits.sort_by_key(|(since, _)| *since);
        let wishes: Vec<_> = waits.iter().map(|(_, wish)| *wish).collect();
        let last = (0..wishes.len()).find(|last| can_fill(&mut vec![wishes[*last]], &wishes[..*last]));
        last.map(|last| waits[last].0.elapsed()).unwrap_or_default()
    }
}

/// `hides_queues` plants the fault that this simulation is for.
pub(super) async fn run_searches(
    seed: u64,
    nodes: u32,
    is_club: bool,
    hides_queues: bool,
) -> (Counts, Duration) {
    let nodes = Rig::several(nodes, seed);
    for member in (1..=MEMBERS).filter(|_| is_club) {
        enrol(&nodes[0], member, pick(&[None, Some(30), Some(50), Some(100), Some(150), Some(400)])).await;
    }
    let (invitation, waits) = Default::default();
    let world = Arc::new(World { nodes, is_club, invitation, waits });
    let disk = world.nodes[0].disk.clone();
    *disk.hides_queues.lock() = hides_queues;
    let searchers: Vec<_> =
        (0..pick(&[5, 9, 24])).map(|who| tokio::spawn(Searcher::new(world.clone(), who).live())).collect();

    let (began, mut longest) = (Instant::now(), Duration::ZERO);
    // No match can start while the store fails, and none with a player whose room is a dead node's.
    let (mut mended_at, mut crashed_at) = (began, began);
    while began.elapsed() < RUN_TIME {
        wait_ms(STEP_MS).await;
        match below(1_200) {
            0..4 => {
                world.count("crashes", 1);
                world.any_node().crash();
                crashed_at = Instant::now();
            }
            4..6 => {
                world.count("store faults", 1);
                let [lost, kept] = [false, true].map(|applied| Fault::InDoubt { applied });
                disk.fail(pick(&[Fault::Full, Fault::Down, lost, kept]), u32::MAX);
                wait_ms(pick(&[20, 300, 2_000])).await;
                disk.mend();
                mended_at = mended_at.max(Instant::now());
            }
            6..20 => *disk.delay_ms.lock() = pick(&[0, 4, 4, 40]),
            // A lease that was lost must run out before its rooms can be taken.
            20..24 if world.nodes.len() > 1 => mended_at = mended_at.max(part(&world.nodes) + LEASE),
            _ => {}
        }
        assert_no_task_has_panicked();
        longest = longest.max(world.longest_wait(|wait| Some(wait.connected_since?.max(mended_at))));
        assert!(longest <= PROMISE, "connected players are stranded: {:#?}", world.waits.lock());
        let reconnecting = world.longest_wait(|wait| Some(wait.since.max(mended_at).max(crashed_at)));
        assert!(reconnecting <= LEASE + PROMISE, "players are kept reconnecting: {:#?}", world.waits.lock());
    }
    searchers.iter().for_each(tokio::task::JoinHandle::abort);

    let records = disk.journal.lock().records.clone();
    for id in &records {
        let state = verify::<Match>(&decode(&disk.store.matches.record(*id).await.unwrap().unwrap().1));
        let entrants = state.play.unwrap().lineup.entrants;
        let members = entrants.iter().filter(|entrant| entrant.member.is_some()).count();
        world.count("matches of members", usize::from(members == entrants.len()));
        world.count("matches of members and guests", usize::from((1..entrants.len()).contains(&members)));
    }
    world.count("matches", records.len());
    (disk.counts.lock().clone(), longest)
}

#[test]
fn nobody_is_stranded_or_seated_twice() {
    run_until_all_is_met(false, &[]);
}

#[test]
fn nor_is_any_member_or_pair() {
    run_until_all_is_met(
        true,
        &[
            "matches of members",
            "matches of members and guests",
            "starts in a pair",
            "starts of pair against pair",
        ],
    );
}

fn run_until_all_is_met(is_club: bool, more: &[&str]) {
    let expected = [
        "crashes",
        "store faults",
        "drops",
        "silent drops",
        "cancels",
        "paused searches",
        "changes of target",
        "returns to the queue",
        "moves",
        "resumes by an earlier code",
    ];
    let longest = Mutex::new(Duration::ZERO);
    run_seeds(400, &[&expected, more].concat(), |seed| {
        let (counts, waited) = simulate(seed, run_searches(seed, one_or_three(seed), is_club, false))?;
        let mut longest = longest.lock();
        *longest = waited.max(*longest);
        Ok(counts)
    });
    println!("the longest that a full set waited: {:?}", longest.lock());
}

#[test]
fn nodes_that_cannot_see_each_others_searches_are_caught() {
    let failure = (0..10).find_map(|seed| simulate(seed, run_searches(seed, 3, false, true)).err());
    assert!(failure.as_ref().is_some_and(|failure| failure.contains("stranded")), "{failure:?}");
}
