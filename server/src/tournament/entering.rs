//! Deciding who is entered, and with what target.

use std::collections::BTreeMap;

use carom_shared::club::{MemberId, Seeding, TournamentPhase};
use carom_shared::protocol::{Code, Refusal};
use carom_shared::steers_display;

use super::event::{Event, Player};
use super::state::Tournament;
use super::terms::refusal;
use crate::club::even_targets;
use crate::limits::{ENTRANTS, OWN_ENTRIES};

const FAULTS_SHOWN: usize = 30;

/// One entrant that someone asks for.
#[derive(Debug, Clone)]
pub(crate) struct Application {
    /// Its row in a list, as a spreadsheet numbers it.
    pub(crate) row: Option<u64>,
    pub(crate) applicants: Vec<Applicant>,
    pub(crate) lot: u32,
}

#[derive(Debug, Clone)]
pub(crate) enum Applicant {
    Member(Player),
    Banned(String),
    Unknown(String),
}

/// A sentence in English and in Korean.
type Fault = (String, String);

impl Tournament {
    /// All of them or none. `by` is the member who enters themselves, if one does.
    pub(crate) fn admit(
        &self,
        applications: &[Application],
        by: Option<MemberId>,
        handicap_innings: u32,
    ) -> Result<Vec<Event>, Refusal> {
        self.check_not_cancelled()?;
        let (mut draft, mut events, mut faults) = (self.clone(), Vec::new(), Vec::new());
        let mut listed = BTreeMap::new();
        for application in applications {
            let players = draft.players_of(application, &mut listed);
            match players.and_then(|players| draft.place(players, application.lot, by, handicap_innings)) {
                Ok(event) => {
                    draft.apply(self.version, std::slice::from_ref(&event));
                    events.push(event);
                }
                Err(found) => faults.extend(found.into_iter().map(|fault| in_row(application.row, fault))),
            }
        }
        if faults.is_empty() { Ok(events) } else { Err(bad_entry(faults)) }
    }

    /// It changes nothing for a member who is entered already, so a second tap does no harm.
    pub(crate) fn admit_own(
        &self,
        member: MemberId,
        application: &Application,
    ) -> Result<Vec<Event>, Refusal> {
        if self.entrant_with(member).is_some_and(|entrant| !self.entrants[entrant].is_withdrawn) {
            return Ok(Vec::new());
        }
        if self.phase() != TournamentPhase::Entering {
            let english = "entries have closed; an organiser can still enter you while the tournament is on";
            return Err(refusal(
                Code::WRONG_PHASE,
                english,
                "참가 신청이 끝났습니다. 운영자에게 문의하세요.",
            ));
        }
        if self.terms.closed || self.own_entries.get(&member).is_some_and(|count| *count >= OWN_ENTRIES) {
            let english = "only an organiser can enter you in this tournament";
            return Err(refusal(
                Code::NOT_ALLOWED,
                english,
                "이 대회는 운영자가 등록해야 참가할 수 있습니다.",
            ));
        }
        // Targets are not set before the start.
        self.admit(std::slice::from_ref(application), Some(member), 0)
    }

    /// `listed` has the rows in which members have been named so far.
    fn players_of(
        &self,
        application: &Application,
        listed: &mut BTreeMap<MemberId, Option<u64>>,
    ) -> Result<Vec<Player>, Vec<Fault>> {
        let (mut players, mut faults) = (Vec::new(), Vec::new());
        for applicant in &application.applicants {
            let (name, english, korean) = match applicant {
                Applicant::Unknown(name) => {
                    (name.as_str(), "is not a member".into(), "없는 회원입니다".into())
                }
                Applicant::Banned(name) => {
                    (name.as_str(), "is banned".into(), "이용이 정지된 회원입니다".into())
                }
                Applicant::Member(player) => match listed.insert(player.member, application.row) {
                    Some(Some(row)) if Some(row) != application.row => (
                        player.name.as_str(),
                        format!("is in row {row} too"),
                        format!("{row}행에도 있습니다"),
                    ),
                    Some(_) => (player.name.as_str(), "is named twice".into(), "두 번 적혀 있습니다".into()),
                    None if player.is_bot_account && !self.terms.bots => {
                        let english = "is a bot, and this tournament is for people".into();
                        (player.name.as_str(), english, "봇은 이 대회에 참가할 수 없습니다".into())
                    }
                    None => {
                        players.push(player.clone());
                        continue;
                    }
                },
            };
            faults.push(about(name, &english, &korean));
        }
        let count = application.applicants.len();
        if count != 1 + usize::from(self.terms.pairs) {
            let (english, korean) =
                if self.terms.pairs { ("two names", "두 명") } else { ("one name", "한 명") };
            faults.push((
                format!("an entrant is {english}, but there are {count}"),
                format!("{korean}을 적어야 하는데 {count}명이 적혀 있습니다"),
            ));
        }
        if faults.is_empty() { Ok(players) } else { Err(faults) }
    }

    fn place(
        &self,
        mut players: Vec<Player>,
        lot: u32,
        by: Option<MemberId>,
        innings: u32,
    ) -> Result<Event, Vec<Fault>> {
        // By name, since a deleted member's may have been taken again, and the table must tell entrants apart.
        let entered =
            players.iter().find_map(|player| Some((player, self.entrant_named(player.name.as_str())?)));
        if let Some((player, entrant)) = entered {
            let is_same = players.iter().all(|player| self.entrant_with(player.member) == Some(entrant));
            if is_same && self.entrants[entrant].is_withdrawn {
                return Ok(Event::Returned { entrant });
            }
            return Err(vec![about(player.name.as_str(), "is entered already", "이미 등록돼 있습니다")]);
        }
        let fault = |english: &str, korean: &str| Err(vec![about(players[0].name.as_str(), english, korean)]);
        if self.entrants.len() >= ENTRANTS {
            return fault(
                &format!("would be past the limit of {ENTRANTS}"),
                &format!("정원 {ENTRANTS}을 넘습니다"),
            );
        }
        if self.has_started {
            if self.phase() == TournamentPhase::Finished || self.opening().is_none() {
                return fault("is too late: the draw has no place left", "대진표에 남은 자리가 없습니다");
            }
            let earlier = self.entrants.iter().flat_map(|entrant| &entrant.players);
            let targets = self.targets(earlier.chain(&players), innings);
            players
                .iter_mut()
                .rev()
                .zip(targets.into_iter().rev())
                .for_each(|(player, target)| player.target = target);
        }
        Ok(Event::Entered { players, lot, by })
    }

    /// Seeds the entrants and fixes their targets. `strengths` are the members' as they stand now.
    pub(super) fn start(&self, strengths: &BTreeMap<MemberId, f64>, innings: u32) -> Result<Event, Refusal> {
        if self.entrants.len() < 2 {
            let korean = "참가자가 둘 이상이어야 시작할 수 있습니다.";
            return Err(refusal(Code::WRONG_PHASE, "a tournament needs at least two entrants", korean));
        }
        let mut seeds: Vec<_> =
            self.entrants.iter().map(|entrant| entrant.players.clone()).enumerate().collect();
        for player in seeds.iter_mut().flat_map(|(_, players)| players) {
            player.strength = strengths.get(&player.member).copied().unwrap_or(player.strength);
        }
        let targets = self.targets(seeds.iter().flat_map(|(_, players)| players), innings);
        seeds
            .iter_mut()
            .flat_map(|(_, players)| players)
            .zip(targets)
            .for_each(|(it, target)| it.target = target);
        let strength = |players: &[Player]| players.iter().map(|player| player.strength).sum::<f64>();
        match self.terms.seeding {
            Seeding::Strength => seeds.sort_by(|(_, a), (_, b)| strength(b).total_cmp(&strength(a))),
            Seeding::Lot => seeds.sort_by_key(|(entrant, _)| self.entrants[*entrant].lot),
            _ => {}
        }
        Ok(Event::Started { seeds })
    }

    /// Handicaps are worked out for everyone together, so that each player has one target all evening.
    fn targets<'a>(&self, players: impl Iterator<Item = &'a Player>, innings: u32) -> Vec<u32> {
        let scores = even_targets(&Vec::from_iter(players.map(|player| player.strength)), innings);
        let step = self.rules.game.points_per_score();
        scores.into_iter().map(|scores| self.terms.target.unwrap_or(scores * step)).collect()
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = MemberId> {
        self.entrants.iter().flat_map(|entrant| &entrant.players).map(|player| player.member)
    }

    pub(super) fn check_not_cancelled(&self) -> Result<(), Refusal> {
        if self.is_cancelled {
            return Err(refusal(Code::WRONG_PHASE, "this tournament was cancelled", "취소된 대회입니다."));
        }
        Ok(())
    }
}

/// A name from a list may hold anything, so it is shortened, and what steers a terminal is left out.
fn about(name: &str, english: &str, korean: &str) -> Fault {
    let name = name.replace(['\n', '\t'], " ");
    let name: String = name.chars().filter(|letter| !steers_display(*letter)).take(60).collect();
    (format!("\"{name}\" {english}"), format!("\"{name}\": {korean}"))
}

fn in_row(row: Option<u64>, (english, korean): Fault) -> Fault {
    match row {
        Some(row) => (format!("row {row}: {english}"), format!("{row}행: {korean}")),
        None => (english, korean),
    }
}

fn bad_entry(mut faults: Vec<Fault>) -> Refusal {
    if let Some(more) = faults.len().checked_sub(FAULTS_SHOWN).filter(|more| *more > 0) {
        faults.truncate(FAULTS_SHOWN);
        faults.push((format!("and {more} more"), format!("그 밖에 {more}건")));
    }
    let (english, korean): (Vec<_>, Vec<_>) = faults.into_iter().unzip();
    Refusal::new(Code::BAD_ENTRY, format!("nobody was entered:\n{}", english.join("\n")))
        .with_korean(format!("아무도 등록하지 않았습니다.\n{}", korean.join("\n")))
}
