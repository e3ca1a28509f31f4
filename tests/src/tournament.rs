//! A tournament, as its organiser drives it.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::{BookedSeat, TestMember, TestServer, poll};

/// A tournament that has been made. In a cluster, any node serves it.
#[derive(Debug)]
pub struct TestTournament {
    /// Its id.
    pub id: String,
    /// Who acts on it.
    pub organiser: TestMember,
}

impl TestTournament {
    /// Makes one of four-ball to one score, open to bots and seeded by entry, and enters these in order. `terms` has
    /// any other terms.
    pub async fn create(
        server: &TestServer,
        organiser: &TestMember,
        terms: Value,
        entrants: &[TestMember],
    ) -> Self {
        let mut all_terms = json!({ "name": "Friday", "target": 10, "bots": true, "seeding": "entry" });
        all_terms.as_object_mut().expect("an object").extend(terms.as_object().expect("an object").clone());
        let made = organiser.send(server, "POST /api/tournaments", all_terms).await.succeeded();
        let id = made["tournament"].as_str().expect("an id").to_owned();
        let tournament = Self { id, organiser: organiser.clone() };
        if !entrants.is_empty() {
            let entrants = Vec::from_iter(entrants.iter().map(|entrant| [&entrant.name]));
            tournament.act(server, json!({ "type": "enter", "entrants": entrants })).await;
        }
        tournament
    }

    /// Makes one of that id on just these terms, unless it has been made.
    pub async fn with_id(server: &TestServer, organiser: &TestMember, id: &str, terms: Value) -> Self {
        organiser.send(server, &format!("POST /api/tournaments?id={id}"), terms).await.succeeded();
        Self { id: id.to_owned(), organiser: organiser.clone() }
    }

    /// Gives its path, under which its other routes are.
    pub fn path(&self) -> String {
        format!("/api/tournaments/{}", self.id)
    }

    /// Does an act, or one that has nothing but this type, and asserts that it is done.
    pub async fn act(&self, server: &TestServer, act: impl Into<Value>) {
        let act = act.into();
        let act = if act.is_string() { json!({ "type": act }) } else { act };
        let acted = self.organiser.send(server, &format!("POST {}/acts", self.path()), act).await.succeeded();
        assert_eq!(acted["done"], true, "{acted}");
    }

    /// Gives the whole of it.
    pub async fn show(&self, server: &TestServer) -> Value {
        server.get(&self.path(), &[]).await.succeeded()
    }

    /// Gives its matches.
    pub async fn matches(&self, server: &TestServer) -> Vec<Value> {
        serde_json::from_value(self.show(server).await["matches"].take()).expect("a list")
    }

    /// Waits until one of its matches is wanted, and gives that one.
    pub async fn await_match(&self, server: &TestServer, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut found = None;
        poll("a tournament's match", async || {
            found = self.matches(server).await.into_iter().find(&is_wanted);
            found.is_some()
        })
        .await;
        found.expect("it was waited for")
    }

    /// Plays a match that has a room, and waits for its result. Whoever is earlier among `entrants` wins.
    pub async fn play(&self, server: &TestServer, pairing: &Value, entrants: &[TestMember]) {
        let room = pairing["room"].as_str().expect("the match has a room");
        let names = pairing["entrants"].as_array().expect("a list");
        let players = entrants.iter().filter(|entrant| names.contains(&json!(entrant.name)));
        join_all(players.enumerate().map(|(place, player)| {
            poll("a match to be played", async move || {
                match BookedSeat::take(player, &server.address, room).await {
                    Some(seat) => seat.play(place == 0).await.is_some(),
                    None => false,
                }
            })
        }))
        .await;
        self.await_match(server, |now| now["number"] == pairing["number"] && now["status"] == "over").await;
    }

    /// Plays every match that is left in that way, and gives the finished tournament.
    pub async fn play_out(&self, server: &TestServer, entrants: &[TestMember]) -> Value {
        poll("the tournament to finish", async || {
            let shown = self.show(server).await;
            let called =
                shown["matches"].as_array().expect("a list").iter().filter(|it| it["room"].is_string());
            join_all(called.map(|pairing| self.play(server, pairing, entrants))).await;
            shown["phase"] == "finished"
        })
        .await;
        self.show(server).await
    }
}
