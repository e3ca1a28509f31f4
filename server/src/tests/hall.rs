//! Tournaments on a rig, made and changed as an organiser would.

use carom_shared::club::{Acted, Tournament, TournamentId};
use carom_shared::protocol::Refusal;
use carom_shared::room::RoomCode;
use serde_json::{Value, from_value, json};

use super::enrolling::as_member;
use super::rig::{Rig, join, up_to_date, with};
use crate::member::Member;

pub(super) fn organiser() -> Member {
    let name = "Organiser".parse().unwrap();
    Member { id: 1_000, name, is_bot_account: false, is_organiser: true, is_muted: false }
}

pub(super) async fn make(rig: &Rig, terms: Value) -> TournamentId {
    let terms = from_value(with(json!({"name": "Friday", "seeding": "entry"}), terms)).unwrap();
    rig.node().director.create(&organiser(), None, terms).await.unwrap().tournament
}

/// Starts a tournament of enrolled members, seeded in that order. Pairs are made of neighbours.
pub(super) async fn start(rig: &Rig, terms: Value, members: &[u32]) -> TournamentId {
    let names: Vec<_> = members.iter().map(|member| format!("M{member}")).collect();
    let entrants: Vec<_> = names.chunks(if terms["pairs"] == true { 2 } else { 1 }).collect();
    let id = make(rig, terms).await;
    for step in [json!({"type": "enter", "entrants": entrants}), json!({"type": "start"})] {
        act(rig, id, step).await.unwrap();
    }
    id
}

/// It agrees to whatever the act undoes.
pub(super) async fn act(rig: &Rig, id: TournamentId, act: Value) -> Result<Acted, Refusal> {
    rig.node().director.act(&organiser(), id, &from_value(act).unwrap(), (1..1_000).collect()).await
}

pub(super) async fn show(rig: &Rig, id: TournamentId) -> Tournament {
    rig.node().director.show(id, None).await.unwrap()
}

/// The hello by which a member answers a call.
pub(super) fn answer(room: RoomCode, member: u32) -> Value {
    as_member(up_to_date(join(room, member)), member)
}
