//! Tournaments through real kills: each pairing gets one room and one result, and nobody a walkover.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::time::Duration;

use carom_shared::Dice;
use carom_tests::{
    BookedSeat, Database, Store, TestMember, TestServer, TestTournament, count_from, poll, try_request,
};
use futures_util::future::join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::reading::{fields, four_ball};

const ENTRANTS: usize = 8;
const MATCHES: usize = ENTRANTS * (ENTRANTS - 1) / 2;
const RETRY_TIME: Duration = Duration::from_millis(50);
/// Less than what is left of a lease when its node is killed.
const NO_SHOW_S: u64 = 3;
const OUTAGE_TIME: Duration = Duration::from_secs(NO_SHOW_S + 1);

/// The organiser, and that many bot accounts of hers.
async fn found_club(server: &TestServer, count: usize) -> (TestMember, Vec<TestMember>) {
    let [mina] = TestMember::sign_up(server, ["Mina"]).await;
    mina.promote(server).await;
    let mut bots = Vec::new();
    for place in 0..count {
        bots.push(mina.add_bot(server, &format!("bot-{place}")).await);
    }
    (mina, bots)
}

/// A round robin whose players know only their calls, and ask any node.
struct Evening<'a> {
    addresses: Vec<String>,
    entrants: &'a [TestMember],
    /// Each room that anyone was called to, after the places of its winner and its loser.
    rooms: RefCell<BTreeSet<(usize, usize, String)>>,
    /// Nobody answers a call once there are more rooms than this, so that the evening cannot end before its kills.
    allowed_rooms: Cell<usize>,
}

impl Evening<'_> {
    /// Runs for ever.
    async fn attend(&self, place: usize) {
        let (mut dice, mut played) = (Dice::new(place as u64), String::new());
        loop {
            let address = &self.addresses[dice.below(self.addresses.len() as u32) as usize];
            match self.try_next_call(place, address, &played).await {
                Some(room) => played = room,
                None => sleep(RETRY_TIME).await,
            }
        }
    }

    /// Gives the room, once its match is over.
    async fn try_next_call(&self, place: usize, address: &str, played: &str) -> Option<String> {
        let member = &self.entrants[place];
        let line = format!("GET /api/me?wait_ms=2000&known={played}");
        let key = format!("Authorization: Bearer {}", member.key);
        let account: Value =
            try_request(address, &line, &[&key], &Value::Null).await.ok()?.body.parse().ok()?;
        let call = account["calls"].as_array()?.first()?;
        assert!(account["calls"][1].is_null(), "nobody is in two matches: {account}");
        let room = call["room"].as_str()?.to_owned();
        let other = self.entrants.iter().position(|entrant| call["opponent"] == entrant.name)?;
        self.rooms.borrow_mut().insert((place.min(other), place.max(other), room.clone()));
        if room == played || self.rooms.borrow().len() > self.allowed_rooms.get() {
            return None;
        }
        BookedSeat::take(member, address, &room).await?.play(place < other).await.map(|()| room)
    }
}

/// Kills each node in turn, `kills` times in each round robin.
async fn play_through_kills(database: Database, mut nodes: Vec<TestServer>, kills: usize) {
    let (mina, entrants) = found_club(&nodes[0], ENTRANTS).await;
    let evenings = count_from("CAROM_TEST_EVENINGS", 1) as usize;
    for seed in 0..evenings {
        let tournament = TestTournament::create(&nodes[0], &mina, json!({}), &entrants).await;
        let addresses = nodes.iter().map(|node| node.address.clone()).collect();
        let evening = Evening {
            addresses,
            entrants: &entrants,
            rooms: Default::default(),
            allowed_rooms: Cell::new(0),
        };
        tournament.act(&nodes[0], "start").await;
        let killing = async {
            let mut dice = Dice::new(seed as u64);
            for kill in 0..kills {
                let due = (kill + 1) * (MATCHES - ENTRANTS) / kills;
                evening.allowed_rooms.set(due + ENTRANTS / 2);
                poll("more calls", async || evening.rooms.borrow().len() >= due).await;
                sleep(Duration::from_millis(dice.below(30).into())).await;
                nodes[kill % evening.addresses.len()].restart("KILL").await;
            }
            evening.allowed_rooms.set(usize::MAX);
            poll("the last result", async || tournament.show(&nodes[0]).await["phase"] == "finished").await;
        };
        tokio::select! {
            () = killing => {}
            _ = join_all((0..ENTRANTS).map(|place| evening.attend(place))) => {}
        }
        let met = Vec::from_iter(evening.rooms.take().into_iter().map(|(winner, loser, _)| (winner, loser)));
        let pairs = (0..ENTRANTS).flat_map(|winner| (winner + 1..ENTRANTS).map(move |loser| (winner, loser)));
        assert_eq!(met, Vec::from_iter(pairs), "each pair is called to one room");
        check_results(&nodes[nodes.len() - 1], &tournament, &entrants, seed + 1).await;
    }
    let settled = "SELECT sum(length(events) - length(replace(events, '\"settled\"', '\"settled'))) FROM tournament_log";
    for count in ["SELECT count(*) FROM rooms", "SELECT count(*) FROM matches", settled] {
        assert_eq!(database.sql(count).await, (evenings * MATCHES).to_string(), "{count}");
    }
    assert_eq!(database.sql("SELECT count(*) FROM booked_results").await, "0");
}

async fn check_results(
    node: &TestServer,
    tournament: &TestTournament,
    entrants: &[TestMember],
    evenings: usize,
) {
    let matches = tournament.matches(node).await;
    let records = BTreeSet::from_iter(matches.iter().filter_map(|pairing| pairing["record"].as_str()));
    assert_eq!((matches.len(), records.len()), (MATCHES, MATCHES));
    let standings = tournament.show(node).await["standings"].take();
    for (place, entrant) in entrants.iter().enumerate() {
        let (played, won) = (ENTRANTS - 1, ENTRANTS - 1 - place);
        assert_eq!(fields(&standings[place], "entrant played won"), json!([entrant.name, played, won]));
        let totals = four_ball(node, &entrant.name).await;
        assert_eq!(fields(&totals, "matches wins"), json!([evenings * played, evenings * won]));
    }
}

#[tokio::test]
async fn each_pairing_gets_one_room_and_one_result_through_kills_of_a_server() {
    let database = Store::Sqlite.create().await;
    let server = database.serve().await;
    play_through_kills(database, vec![server], 5).await;
}

#[tokio::test]
async fn each_pairing_gets_one_room_and_one_result_through_kills_of_either_node() {
    let database = Store::Postgres.create().await;
    let nodes = vec![database.serve().await, database.serve().await];
    play_through_kills(database, nodes, 2).await;
}

/// A final whose players have been called. It is paused, so that their time runs only when the test is ready.
struct Final {
    tournament: TestTournament,
    entrants: Vec<TestMember>,
    pairing: Value,
}

impl Final {
    async fn call(server: &TestServer, (mina, entrants): &(TestMember, Vec<TestMember>)) -> Self {
        let terms = json!({ "format": "knock-out", "no_show_s": NO_SHOW_S });
        let tournament = TestTournament::create(server, mina, terms, entrants).await;
        tournament.act(server, "start").await;
        let pairing = tournament.await_match(server, |pairing| pairing["room"].is_string()).await;
        tournament.act(server, "pause").await;
        Self { tournament, entrants: entrants.clone(), pairing }
    }

    fn room(&self) -> &str {
        self.pairing["room"].as_str().unwrap()
    }

    /// The winner waits to come until the server has looked at the room, and so has had its chance to find them late.
    async fn check_is_played(&self, server: &TestServer) {
        let mut seat = None;
        poll("a seat", async || {
            seat = BookedSeat::take(&self.entrants[1], &server.address, self.room()).await;
            seat.is_some()
        })
        .await;
        let is_seen =
            |pairing: &Value| pairing["come"] == json!([false, true]) || pairing["status"] == "over";
        assert_eq!(self.tournament.await_match(server, is_seen).await["status"], "called");
        self.tournament.act(server, "pause").await;
        self.tournament.play(server, &self.pairing, &self.entrants).await;
        let over = &self.tournament.matches(server).await[0];
        assert_eq!(fields(over, "winner walkover"), json!([self.entrants[0].name, false]));
    }
}

#[tokio::test]
async fn a_server_that_is_down_for_the_time_to_come_gives_no_walkover() {
    let database = Store::Sqlite.create().await;
    let mut server = database.serve().await;
    let last = Final::call(&server, &found_club(&server, 2).await).await;
    last.tournament.act(&server, "resume").await;
    server.kill().await;
    sleep(OUTAGE_TIME).await;
    last.check_is_played(&database.serve().await).await;
}

#[tokio::test]
async fn neither_a_dead_node_nor_a_lost_database_gives_a_walkover() {
    let mut database = Store::Postgres.create().await;
    let mut nodes = vec![database.serve().await, database.serve().await];
    let club = found_club(&nodes[0], 2).await;

    let last = Final::call(&nodes[0], &club).await;
    // A spectator keeps the room on the node that holds it.
    let _watching = nodes[0].greet(json!({ "type": "watch", "room": last.room() }), &[]).await;
    let owner = database.sql("SELECT url FROM rooms JOIN live_nodes ON id = owner").await;
    let mut dying = nodes.remove(nodes.iter().position(|node| node.url() == owner).unwrap());
    last.tournament.act(&nodes[0], "resume").await;
    dying.kill().await;
    last.check_is_played(&nodes[0]).await;

    let last = Final::call(&nodes[0], &club).await;
    let Database::Postgres(postgres) = &mut database else { unreachable!() };
    last.tournament.act(&nodes[0], "resume").await;
    postgres.stop().await;
    sleep(OUTAGE_TIME).await;
    // Otherwise it might lapse just after the database is back, and take a seat's socket with it.
    poll("the lease to lapse", async || nodes[0].metric("carom_leases_lost_total").await >= Some(1.0)).await;
    postgres.start_again(&[]).await;
    poll("the node to recover", async || nodes[0].get(&last.tournament.path(), &[]).await.status == 200)
        .await;
    last.check_is_played(&nodes[0]).await;
}
