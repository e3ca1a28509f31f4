//! Deciding what an organiser's act does. One that is sent twice does nothing the second time.

use std::collections::{BTreeMap, BTreeSet};

use carom_shared::club::{Acted, MemberId, Note, ScoreLine, TournamentAct, TournamentPhase};
use carom_shared::protocol::{Code, Refusal};

use super::entering::Application;
use super::event::{Event, SettledBy, Settlement};
use super::state::{Pairing, Progress, Tournament};
use super::terms::{checked_reason, refusal};
use crate::limits::TOURNAMENT_ACTS;

/// The most points or innings in a result that is entered.
const MOST_ENTERED: u32 = 9_999;

/// What an act needs from outside the tournament.
#[derive(Debug, Clone, Default)]
pub(crate) struct Facts {
    /// Who acts.
    pub(crate) by: String,
    pub(crate) now_unix_s: u64,
    pub(crate) handicap_innings: u32,
    /// Whom an `enter` names.
    pub(crate) applications: Vec<Application>,
    /// The entrants' strengths, for a `start`.
    pub(crate) strengths: BTreeMap<MemberId, f64>,
    /// The numbers of the other matches that the act may undo.
    pub(crate) undoing: Vec<u32>,
    /// Those who are in a match of another tournament.
    pub(crate) busy: BTreeSet<MemberId>,
}

impl Tournament {
    /// It gives no events if the act would undo a match that `facts` does not list.
    pub(crate) fn decide(&self, act: &TournamentAct, facts: &Facts) -> Result<(Vec<Event>, Acted), Refusal> {
        if !matches!(act, TournamentAct::Cancel { .. }) {
            self.check_not_cancelled()?;
            if self.act_count >= TOURNAMENT_ACTS {
                let english = "this tournament has had as many changes as it can hold";
                return Err(refusal(Code::NOT_ALLOWED, english, "이 대회는 더 이상 고칠 수 없습니다."));
            }
        }
        let mut note = filled!(Note { at_unix_s: facts.now_unix_s, by: facts.by.clone() });
        let mut events = self.events_of(act, facts, &mut note)?;
        let after = self.after(&events);
        // A new draw may undo a match that an earlier entry of the same list made.
        let undone = after.undone.iter().filter(|index| self.pairings.get(**index).is_some_and(is_begun));
        let undoes: Vec<_> = undone.filter_map(|index| self.pairing_view(*index)).collect();
        note.undid = undoes.iter().map(|pairing| pairing.number).collect();
        let done = note.undid.iter().all(|number| facts.undoing.contains(number));
        if !done {
            events.clear();
        } else if !events.is_empty() && (after.has_started || after.is_cancelled) {
            events.push(Event::Noted { note });
        }
        Ok((events, filled!(Acted { done, undoes })))
    }

    /// For a member who withdraws by themselves, or is banned or deleted.
    pub(crate) fn withdraw_member(&self, member: MemberId, facts: &Facts) -> Vec<Event> {
        let act = self.entrant_with(member).map(|entrant| TournamentAct::Withdraw {
            entrant: self.entrants[entrant].players[0].name.to_string(),
            reason: String::new(),
        });
        act.and_then(|act| self.decide(&act, facts).ok()).map(|(events, _)| events).unwrap_or_default()
    }

    fn events_of(&self, act: &TournamentAct, facts: &Facts, note: &mut Note) -> Result<Vec<Event>, Refusal> {
        let (word, event) = match act {
            TournamentAct::Enter { .. } => {
                let events = self.admit(&facts.applications, None, facts.handicap_innings)?;
                let after = self.after(&events);
                let is_new = |at: &usize| self.entrants.get(*at).is_none_or(|it| *it != after.entrants[*at]);
                note.entrants =
                    (0..after.entrants.len()).filter(is_new).map(|at| after.entrants[at].name()).collect();
                note.act = "enter".to_owned();
                return Ok(events);
            }
            TournamentAct::Withdraw { entrant, reason } => {
                let entrant = self.entrant_named(entrant).ok_or_else(no_such_entrant)?;
                (note.reason, note.entrants) =
                    (checked_reason(reason, false)?, vec![self.entrants[entrant].name()]);
                if self.entrants[entrant].is_withdrawn {
                    return Ok(Vec::new());
                }
                self.check_not_finished()?;
                ("withdraw", Some(Event::Withdrew { entrant }))
            }
            TournamentAct::Start if self.has_started => return Ok(Vec::new()),
            TournamentAct::Start => ("start", Some(self.start(&facts.strengths, facts.handicap_innings)?)),
            TournamentAct::Pause if self.phase() != TournamentPhase::Playing => {
                let english = "only a tournament that is being played can be paused";
                return Err(refusal(Code::WRONG_PHASE, english, "진행 중인 대회만 일시 정지할 수 있습니다."));
            }
            TournamentAct::Pause => ("pause", (!self.is_paused).then_some(Event::Paused { paused: true })),
            TournamentAct::Resume => ("resume", self.is_paused.then_some(Event::Paused { paused: false })),
            TournamentAct::Cancel { .. } if self.is_cancelled => return Ok(Vec::new()),
            TournamentAct::Cancel { reason } => {
                note.reason = checked_reason(reason, false)?;
                ("cancel", self.check_not_finished().map(|()| Some(Event::Cancelled))?)
            }
            TournamentAct::Table { number } => {
                ("table", self.send_to_table(self.match_for(*number, note)?, &facts.busy)?)
            }
            TournamentAct::Result { number, winner, walkover, sides, reason } => {
                let pairing = self.match_for(*number, note)?;
                note.reason = checked_reason(reason, true)?;
                let (result, old) = (
                    self.entered(pairing, winner.as_deref(), *walkover, *sides)?,
                    self.pairings[pairing].result(),
                );
                let word = if old.is_some() { "correct" } else { "result" };
                (word, (old != Some(&result)).then_some(Event::Settled { pairing, result }))
            }
            TournamentAct::Replay { number, reason } => {
                let pairing = self.match_for(*number, note)?;
                note.reason = checked_reason(reason, true)?;
                ("replay", self.replay(pairing, note)?)
            }
            _ => return Err(Refusal::new(Code::MALFORMED, "this server does not know that act")),
        };
        note.act = word.to_owned();
        Ok(Vec::from_iter(event))
    }

    /// Finds a match by its number, and names it in the note.
    fn match_for(&self, number: u32, note: &mut Note) -> Result<usize, Refusal> {
        let index = (number as usize).wrapping_sub(1);
        let entrants = self.pairings.get(index).and_then(Pairing::entrants).ok_or_else(|| {
            let korean = format!("{number}번 경기는 없거나 아직 대진이 정해지지 않았습니다.");
            refusal(
                Code::OUT_OF_RANGE,
                &format!("there is no match {number} whose entrants are known"),
                &korean,
            )
        })?;
        (note.number, note.entrants) =
            (Some(number), entrants.map(|entrant| self.entrants[entrant].name()).into());
        Ok(index)
    }

    fn send_to_table(&self, pairing: usize, busy: &BTreeSet<MemberId>) -> Result<Option<Event>, Refusal> {
        let is_elsewhere = |entrant: usize| {
            let is_on = |it: &Pairing| it.has(entrant) && it.is_on();
            self.entrants[entrant].players.iter().any(|player| busy.contains(&player.member))
                || self.pairings.iter().enumerate().any(|(index, other)| index != pairing && is_on(other))
        };
        match self.pairings[pairing].progress {
            Progress::AtTable => Ok(None),
            Progress::Over(_) => Err(refusal(
                Code::WRONG_PHASE,
                "that match has a result already",
                "이미 결과가 있는 경기입니다.",
            )),
            _ if self.pairings[pairing].entrants().into_iter().flatten().any(is_elsewhere) => {
                let korean = "한쪽이 지금 다른 경기에 배정돼 있습니다.";
                Err(refusal(Code::WRONG_PHASE, "one of its entrants is in another match just now", korean))
            }
            _ => Ok(Some(Event::SentToTable { pairing })),
        }
    }

    fn replay(&self, pairing: usize, note: &Note) -> Result<Option<Event>, Refusal> {
        let replayed = &self.pairings[pairing];
        if replayed.entrants().into_iter().flatten().any(|entrant| self.entrants[entrant].is_withdrawn) {
            let english = "one of its entrants has withdrawn; enter them again first";
            return Err(refusal(
                Code::WRONG_PHASE,
                english,
                "기권한 참가자가 있습니다. 먼저 다시 등록하세요.",
            ));
        }
        let is_same =
            |last: &Note| last.act == "replay" && (last.number, &last.reason) == (note.number, &note.reason);
        let is_repeat = replayed.result().is_none() && self.notes.last().is_some_and(is_same);
        if !is_repeat && !is_begun(replayed) {
            return Err(refusal(
                Code::WRONG_PHASE,
                "that match has not begun",
                "아직 시작하지 않은 경기입니다.",
            ));
        }
        Ok((!is_repeat).then_some(Event::Voided { pairing }))
    }

    fn entered(
        &self,
        index: usize,
        winner: Option<&str>,
        is_walkover: bool,
        sides: Option<[ScoreLine; 2]>,
    ) -> Result<Settlement, Refusal> {
        let pairing = &self.pairings[index];
        let side_of = |name: &str| {
            let entrant = self.entrant_named(name);
            let side = pairing.entrants().and_then(|both| both.iter().position(|it| Some(*it) == entrant));
            let korean = "승자는 그 경기의 두 참가자 중 하나여야 합니다.";
            side.map(|side| side as u8).ok_or_else(|| {
                refusal(Code::OUT_OF_RANGE, "the winner must be one of that match's entrants", korean)
            })
        };
        let winner =
            winner.map(side_of).transpose()?.or_else(|| self.favoured_side(pairing).filter(|_| is_walkover));
        if winner.is_none() && pairing.is_knock_out() {
            let korean = "토너먼트에는 무승부가 없습니다. 승자를 고르세요.";
            return Err(refusal(Code::OUT_OF_RANGE, "a knock-out has no draws, so name the winner", korean));
        }
        let sides = match sides.filter(|_| !is_walkover) {
            Some([first, second]) => Some([self.checked_line(first)?, self.checked_line(second)?]),
            None => None,
        };
        let record = pairing.result().and_then(|old| old.record);
        Ok(Settlement { by: SettledBy::Organiser, winner, is_walkover, sides, record })
    }

    /// Penalties and finishing shots can make the scoring shots more than the score shows, so they may be given.
    fn checked_line(&self, mut line: ScoreLine) -> Result<ScoreLine, Refusal> {
        let step = self.rules.game.points_per_score();
        line.scoring_shots = line.scoring_shots.max(line.score / step);
        let (english, korean) = if line.score.max(line.scoring_shots).max(line.innings) > MOST_ENTERED {
            (
                format!("a score and its innings are at most {MOST_ENTERED}"),
                format!("점수와 이닝은 {MOST_ENTERED}까지입니다."),
            )
        } else if !line.score.is_multiple_of(step) {
            (
                format!("a score in {} is in steps of {step}", self.rules.game),
                format!("점수는 {step}점 단위여야 합니다."),
            )
        } else if line.innings == 0 && line.scoring_shots > 0 {
            (
                "a score needs its innings, for the average".into(),
                "에버리지를 내려면 이닝 수가 필요합니다.".into(),
            )
        } else if line.high_run > line.scoring_shots {
            let english = "a high run is counted in scoring shots, and cannot be more than the side made";
            (english.into(), "하이런은 득점한 횟수로 세며, 전체 득점 횟수보다 많을 수 없습니다.".into())
        } else {
            return Ok(line);
        };
        Err(refusal(Code::OUT_OF_RANGE, &english, &korean))
    }

    fn check_not_finished(&self) -> Result<(), Refusal> {
        if self.phase() == TournamentPhase::Finished {
            return Err(refusal(Code::WRONG_PHASE, "this tournament is over", "이미 끝난 대회입니다."));
        }
        Ok(())
    }
}

fn is_begun(pairing: &Pairing) -> bool {
    pairing.progress != Progress::Waiting
}

fn no_such_entrant() -> Refusal {
    refusal(Code::NO_SUCH_MEMBER, "nobody of that name is entered", "그 이름의 참가자가 없습니다.")
}
