//! What the club adds to a room: handicaps, challenges, and what a match changed. It asks in the background.

use std::time::Duration;

use carom_client::{Client, Club, Error, Server};
use carom_shared::carom::{Match, Rules};
use carom_shared::club::{Figures, Handicap, MatchChange, MemberId};
use carom_shared::game::Lineup;
use carom_shared::room::{Phase, Player, RecordId, RoomCode, RoomState};
use ratatui::crossterm::event::KeyCode;
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::sleep;

use super::presence::{self, Presence};
use crate::names::marked;
use crate::terminal::page::{fitted, sideways};
use crate::terminal::words::{self, t, tr};

const ASK_EVERY: Duration = Duration::from_secs(3);

/// All that handicaps depend on: who plays, the conditions, and the last match that they finished.
type Basis = (Vec<MemberId>, Rules, Option<RecordId>);

enum Answer {
    Handicaps(Basis, Vec<Handicap>),
    Changes(RecordId, Vec<MatchChange>),
    Presence(Box<Presence>),
    Done(Result<(), Error>),
}

pub(super) struct Members {
    club: Club,
    asking: JoinSet<Answer>,
    basis: Option<Basis>,
    handicaps: Vec<Handicap>,
    finished: Option<RecordId>,
    changes: Vec<MatchChange>,
    presence: Option<Presence>,
    polling: Option<AbortHandle>,
}

impl Members {
    pub(super) fn new(server: &Server) -> Self {
        Self {
            club: Club::of(server),
            asking: JoinSet::new(),
            basis: None,
            handicaps: Vec::new(),
            finished: None,
            changes: Vec::new(),
            presence: None,
            polling: None,
        }
    }

    /// Asks for whatever the room has come to need. A room of guests needs nothing.
    pub(super) fn follow(&mut self, client: &Client<Match>) {
        let (state, is_member) = (client.state(), client.player().is_some_and(|me| me.member.is_some()));
        let finished =
            state.play.as_ref().filter(|play| play.outcome.is_some()).map(|play| play.lineup.record);
        let mut conditions = Rules::of(state.rules.game);
        (conditions.cloth, conditions.no_aim_line) = (state.rules.cloth, state.rules.no_aim_line);
        let basis = Some((seated(state), conditions, finished))
            .filter(|(members, ..)| !members.is_empty() && has_open_targets(state));
        if basis != self.basis {
            self.handicaps.clear();
            self.basis = basis.clone();
            if let Some(basis) = basis {
                self.ask(Duration::ZERO, move |club| {
                    let basis = basis.clone();
                    async move {
                        club.handicaps(&basis.0, &basis.1).await.map(|all| Answer::Handicaps(basis, all))
                    }
                });
            }
        }
        if finished != self.finished {
            self.changes.clear();
            self.finished = finished;
            if let Some(record) = finished.filter(|_| is_member) {
                self.ask(Duration::ZERO, move |club| async move {
                    Ok(Answer::Changes(record, club.changes(record).await?))
                });
            }
        }
        if !is_member || !takes_challenges(state) {
            self.presence = None;
        } else if self.polling.is_none() {
            self.poll(self.presence.as_ref().map_or(Duration::ZERO, |_| ASK_EVERY));
        }
    }

    /// Waits for an answer, and takes it in. The error is a challenge's. Cancel-safe.
    pub(super) async fn hear(&mut self) -> Result<(), Error> {
        let Some(answer) = self.asking.join_next().await else { return std::future::pending().await };
        // A poll that was called off has none.
        let Ok(answer) = answer else { return Ok(()) };
        match answer {
            Answer::Handicaps(basis, handicaps) if Some(&basis) == self.basis.as_ref() => {
                self.handicaps = handicaps
            }
            Answer::Changes(record, changes) if Some(record) == self.finished => self.changes = changes,
            Answer::Presence(presence) => {
                self.polling.take_if(|polling| polling.is_finished());
                self.presence = Some(presence.following(self.presence.as_ref()));
            }
            Answer::Done(done) => {
                // So that it shows at once. A guest, who may challenge a bot, has nothing to ask for.
                if self.polling.is_some() || self.presence.is_some() {
                    self.poll(Duration::ZERO);
                }
                return done;
            }
            Answer::Handicaps(..) | Answer::Changes(..) => {}
        }
        Ok(())
    }

    /// On the row of challenges.
    pub(super) fn press(&mut self, state: &RoomState<Match>, code: KeyCode) {
        let Some(presence) = &mut self.presence else { return };
        let (room, club) = (state.charter.code, self.club.clone());
        match (code, presence.chosen(&seated(state)).map(|rival| rival.name.clone())) {
            (KeyCode::Enter, Some(name)) => self.challenge(name, room),
            (KeyCode::Char('x'), _) => {
                self.asking.spawn(async move { Answer::Done(club.end_challenges(room).await) });
            }
            _ => sideways(code).into_iter().for_each(|step| presence.step(&seated(state), step)),
        }
    }

    pub(super) fn challenge(&mut self, name: String, room: RoomCode) {
        let club = self.club.clone();
        self.asking.spawn(async move { Answer::Done(club.challenge(&name, room).await) });
    }

    pub(super) fn handicap_of(&self, player: &Player<Match>) -> Option<&Handicap> {
        self.handicaps.iter().find(|handicap| Some(handicap.member) == player.member)
    }

    /// With whether the player can take it as their target. Quick match gives it by itself.
    pub(super) fn handicap_row(&self, client: &Client<Match>) -> Option<(bool, String)> {
        let me = client.player()?;
        let handicap = self.handicap_of(me)?;
        let target = handicap.target;
        if client.state().charter.policy().is_matchmade {
            let row = tr!(
                "  If all are members, you play to your handicap of {target} instead.",
                "  모두 회원이면 이 점수 대신 적정 다마수 {target}점으로 칩니다."
            );
            return Some((false, row));
        }
        let how = if handicap.provisional { t(" (provisional)", " (임시)") } else { "" };
        let offer =
            if me.setup.target == target { "" } else { t("  Enter plays to it", "  Enter로 적용") };
        Some((true, format!("{}{target}{how}{offer}", fitted(t("Your handicap", "적정 다마수"), 26))))
    }

    pub(super) fn challenge_row(&self, state: &RoomState<Match>) -> Option<String> {
        self.presence.as_ref().map(|presence| presence.row(&seated(state)))
    }

    /// What the last match changed for this player, and how their challenges stand.
    pub(super) fn alerts(&self, client: &Client<Match>) -> Vec<String> {
        let (member, code) = (client.player().and_then(|me| me.member), client.state().charter.code);
        let own = self.changes.iter().filter(|change| Some(change.member) == member);
        let mut alerts = Vec::from_iter(own.map(|change| what_changed(&change.before, &change.after)));
        let Some(presence) = &self.presence else { return alerts };
        let challenges = presence.account.challenges.iter();
        let sent = challenges.filter(|it| it.room.as_ref().is_some_and(|room| room.charter.code == code));
        alerts.extend(sent.map(|challenge| match (marked(&challenge.to, true), challenge.declined) {
            (name, true) => tr!("{name} has declined.", "{name} 님이 거절했습니다."),
            (name, false) => tr!("You have challenged {name}.", "{name} 님에게 대전을 신청했습니다."),
        }));
        alerts.extend(presence.received().map(|(from, _)| {
            let name = marked(from, true);
            tr!("{name} challenges you. Answer in the lobby.", "{name} 님의 대전 신청이 로비에 와 있습니다.")
        }));
        alerts
    }

    fn poll(&mut self, delay: Duration) {
        self.polling.iter().for_each(AbortHandle::abort);
        let asking = |club| async move { Ok(Answer::Presence(Box::new(presence::ask(&club).await?))) };
        self.polling = Some(self.ask(delay, asking));
    }

    /// Goes on trying while the server is away, of which the room's own connection tells the player.
    fn ask<F>(&mut self, delay: Duration, question: impl Fn(Club) -> F + Send + 'static) -> AbortHandle
    where
        F: Future<Output = Result<Answer, Error>> + Send,
    {
        let club = self.club.clone();
        self.asking.spawn(async move {
            sleep(delay).await;
            loop {
                let asking = question(club.clone());
                match asking.await {
                    Ok(answer) => return answer,
                    Err(_) => sleep(ASK_EVERY).await,
                }
            }
        })
    }
}

/// Whether quick match put handicaps in place of the targets that were asked for.
pub(super) fn is_handicapped(state: &RoomState<Match>, lineup: &Lineup<Match>) -> bool {
    state.charter.policy().is_matchmade && lineup.entrants.iter().all(|entrant| entrant.member.is_some())
}

pub(super) fn given_handicaps(state: &RoomState<Match>) -> Option<String> {
    let lineup = &state.play.as_ref().filter(|_| state.phase == Phase::Playing)?.lineup;
    let targets = lineup.entrants.iter().zip(0..);
    let targets =
        targets.map(|(entrant, seat)| format!("{} {}", words::seat_name(lineup, seat), entrant.setup.target));
    let targets = Vec::from_iter(targets).join(", ");
    is_handicapped(state, lineup)
        .then(|| tr!("Played to handicaps: {targets}", "적정 다마수로 칩니다: {targets}"))
}

fn seated(state: &RoomState<Match>) -> Vec<MemberId> {
    state.players.iter().filter_map(|player| player.member).collect()
}

fn has_open_targets(state: &RoomState<Match>) -> bool {
    !state.rated && !state.charter.policy().is_booked && state.phase != Phase::Playing
}

fn takes_challenges(state: &RoomState<Match>) -> bool {
    let has_free_seat = state.players.len() < state.charter.seating.seats().len();
    state.charter.policy().has_host && state.phase == Phase::Waiting && has_free_seat && !state.locked
}

/// The average and the handicap always, and the others if they moved.
fn what_changed(before: &Figures, after: &Figures) -> String {
    let shown = |figures: &Figures| {
        [
            (figures.shots.innings > 0).then(|| format!("{:.3}", figures.average)),
            figures.target.map(|target| target.to_string()),
            figures.rating.map(|rating| rating.to_string()),
            Some(figures.shots.high_run.to_string()),
        ]
    };
    let labels = [
        (t("Average", "에버리지"), true),
        (t("Handicap", "적정 다마수"), true),
        (t("Rating", "레이팅"), false),
        (t("High run", "하이런"), false),
    ];
    let figures = labels.into_iter().zip(shown(before)).zip(shown(after));
    let parts = figures.filter_map(|(((label, is_always_told), old), new)| match (old, new?) {
        (Some(old), new) if old != new => Some(format!("{label} {old} → {new}")),
        (old, new) => (is_always_told || old.is_none()).then(|| format!("{label} {new}")),
    });
    Vec::from_iter(parts).join(" · ")
}
