//! A review for programs.

use carom_shared::carom::WrittenShot;
use carom_shared::carom::coach::{Change, Reviewed, RouteName};
use carom_shared::requests::WrittenRoute;
use carom_shared::room::Seat;
use serde::Serialize;
use serde_json::Value;

use super::findings::{Findings, Place, Player, mean_chances};

#[derive(Serialize)]
pub(super) struct Report<'a> {
    players: Vec<WrittenPlayer<'a>>,
    shots: Vec<WrittenReview<'a>>,
}

#[derive(Serialize)]
struct WrittenPlayer<'a> {
    name: &'a str,
    shots: usize,
    scoring_shots: usize,
    mean_chance: Option<f64>,
    mean_best_chance: Option<f64>,
    costliest: Vec<u64>,
}

#[derive(Serialize)]
struct WrittenReview<'a> {
    number: u64,
    seat: Seat,
    name: RouteName,
    shot: WrittenShot,
    scored: bool,
    chance: f64,
    best: Option<WrittenRoute>,
    cost: f64,
    correction: Option<WrittenCorrection<'a>>,
    request: &'a Option<Value>,
}

#[derive(Serialize)]
struct WrittenCorrection<'a> {
    changes: &'a [Change],
    shot: WrittenShot,
}

impl<'a> Report<'a> {
    pub(super) fn of(findings: &'a Findings) -> Self {
        Self {
            players: findings.players().map(player).collect(),
            shots: findings.places.iter().zip(&findings.shots).map(shot).collect(),
        }
    }
}

fn player(player: Player<'_>) -> WrittenPlayer<'_> {
    let means = mean_chances(&player.shots);
    WrittenPlayer {
        name: player.name,
        shots: player.shots.len(),
        scoring_shots: player.scoring_shots(),
        mean_chance: means.map(|[played, _]| played),
        mean_best_chance: means.map(|[_, best]| best),
        costliest: player.costliest.iter().map(|(number, _)| *number).collect(),
    }
}

fn shot<'a>((place, shot): (&'a Place, &'a Reviewed)) -> WrittenReview<'a> {
    let correction = shot.correction.as_ref();
    WrittenReview {
        number: place.number,
        seat: shot.attempt.seat,
        name: shot.name,
        shot: shot.attempt.shot.into(),
        scored: shot.attempt.scored,
        chance: shot.chance,
        best: shot.best.as_ref().map(WrittenRoute::from),
        cost: shot.cost,
        correction: correction.map(|it| WrittenCorrection { changes: &it.changes, shot: it.shot.into() }),
        request: &place.request,
    }
}
