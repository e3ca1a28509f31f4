//! Adding a result to the totals. It is pure, so counting a match and rebuilding everything are the same code.

use std::collections::BTreeMap;

use carom_shared::club::{MemberId, Shots};
use carom_shared::room::{PlayerKind, Seat};
use serde::{Deserialize, Serialize};

use super::handicap::Sample;
use super::rating::{Rated, after_match};
use super::result::MembersResult;
use super::standing::{Standing, Totals};
use crate::store::{Statement, sql, to_json};

/// The totals, or as many of them as the results in hand concern.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Ledger {
    pub(super) standings: BTreeMap<(MemberId, String), Standing>,
    /// By the name of the conditions.
    pub(super) club_shots: BTreeMap<String, Sample>,
    /// Wins, draws and losses that have been added since the ledger was opened.
    pub(super) rivals: BTreeMap<Rivalry, [u32; 3]>,
}

/// A member, their rival, the game, and whether only public matches count.
pub(super) type Rivalry = (MemberId, MemberId, String, bool);

/// What one match changed for one member. It is a stored format, so it only gains optional fields.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) member: MemberId,
    pub(super) seat: Seat,
    pub(super) game: String,
    pub(super) ended_unix_s: u64,
    pub(super) shots: Shots,
    pub(super) by_program: bool,
    pub(super) before: Totals,
    pub(super) after: Totals,
}

impl Ledger {
    pub(super) fn count(&mut self, result: &MembersResult) -> Vec<Entry> {
        let game = result.game();
        let mut entries: Vec<Entry> =
            result.members().map(|(seat, member)| self.count_for(result, &game, seat, member)).collect();
        self.count_club_shots(result, &entries);
        self.count_rivals(result, &game);
        if result.summary.rated
            && entries.len() == result.summary.players.len()
            && !entries.iter().any(|entry| entry.by_program)
        {
            let rated = |entry: &Entry| Rated {
                before: entry.before.rating,
                side: result.summary.seating.side_of(entry.seat),
                place: result.place_of(entry.seat),
            };
            let ratings =
                after_match(&Vec::from_iter(entries.iter().map(rated)), result.summary.ended_unix_s);
            for (entry, rating) in entries.iter_mut().zip(ratings) {
                entry.after.rating = Some(rating);
                self.standings.entry((entry.member, game.clone())).or_default().totals.rating = Some(rating);
            }
        }
        entries
    }

    fn count_for(&mut self, result: &MembersResult, game: &str, seat: Seat, member: MemberId) -> Entry {
        let (summary, shots) = (&result.summary, result.shots_of(seat));
        let standing = self.standings.entry((member, game.to_owned())).or_default();
        standing.is_bot_account |= result.bot_accounts.contains(&member);
        let by_program =
            summary.players[usize::from(seat)].kind == PlayerKind::Bot && !standing.is_bot_account;
        let mut before = standing.totals;
        if let Some(conditions) = result.conditions() {
            let name = conditions.name(standing.is_bot_account);
            let club_strength = self.club_shots.get(&name).copied().unwrap_or_default().club_strength();
            let form = standing.forms.entry(name).or_default();
            (before.strength, before.is_sure) = (Some(form.strength(club_strength)), !form.is_provisional());
            let is_own_play = !by_program && !result.had_hints();
            if is_own_play {
                form.note(sample_of(shots), result.may_lower_handicaps, club_strength);
            }
            // Any other match leaves even the choice of conditions as it was.
            if is_own_play || standing.totals.strength.is_none() {
                (standing.totals.strength, standing.totals.is_sure) =
                    (Some(form.strength(club_strength)), !form.is_provisional());
            } else {
                before = standing.totals;
            }
        }
        let (totals, side) = (&mut standing.totals, summary.seating.side_of(seat));
        totals.matches += 1;
        totals.wins += u32::from(summary.outcome.winner == Some(side));
        totals.draws += u32::from(summary.outcome.drawn.contains(&side));
        totals.add(shots);
        Entry {
            member,
            seat,
            game: game.to_owned(),
            ended_unix_s: summary.ended_unix_s,
            shots,
            by_program,
            before,
            after: *totals,
        }
    }

    /// Only real contests count toward the club's mean, so that nobody's practice sets a newcomer's target.
    fn count_club_shots(&mut self, result: &MembersResult, entries: &[Entry]) {
        let is_contest = result.may_lower_handicaps && !result.had_hints();
        let Some(conditions) = result.conditions().filter(|_| is_contest) else { return };
        for entry in entries.iter().filter(|entry| !entry.by_program) {
            let shots = self
                .club_shots
                .entry(conditions.name(result.bot_accounts.contains(&entry.member)))
                .or_default();
            *shots = shots.plus(sample_of(entry.shots));
        }
    }

    fn count_rivals(&mut self, result: &MembersResult, game: &str) {
        let side_of = |seat| result.summary.seating.side_of(seat);
        for (seat, member) in result.members() {
            for (other_seat, rival) in result.members().filter(|(other, _)| side_of(*other) != side_of(seat))
            {
                let column = (result.place_of(seat).cmp(&result.place_of(other_seat)) as i8 + 1) as usize;
                for public_only in [false].into_iter().chain(result.is_public.then_some(true)) {
                    self.rivals.entry((member, rival, game.to_owned(), public_only)).or_default()[column] +=
                        1;
                }
            }
        }
    }
}

fn sample_of(shots: Shots) -> Sample {
    Sample { scoring_shots: shots.scoring_shots.into(), misses: shots.misses.into() }
}

impl Entry {
    pub(super) fn write(&self, number: u64, is_public: bool) -> Statement {
        let sql = "INSERT INTO member_matches VALUES ($1, $2, $3, $4) ON CONFLICT (member, number) DO UPDATE SET is_public = $3, change = $4";
        sql!(sql, self.member, number, is_public, to_json(self))
    }
}

pub(super) fn write_standing((member, game): &(MemberId, String), standing: &Standing) -> Statement {
    let sql = "INSERT INTO standings VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT (member, game)
               DO UPDATE SET is_bot = $3, by_average = $4, by_rating = $5, standing = $6";
    let [by_average, by_rating] = standing.totals.rank_keys();
    sql!(sql, *member, game.as_str(), standing.is_bot_account, by_average, by_rating, to_json(standing))
}

pub(super) fn write_club_shots(conditions: &str, shots: &Sample) -> Statement {
    let sql = "INSERT INTO club_shots VALUES ($1, $2, $3) ON CONFLICT (conditions) DO UPDATE SET scoring_shots = $2, misses = $3";
    sql!(sql, conditions, shots.scoring_shots, shots.misses)
}

pub(super) fn add_to_rivalry(
    (member, rival, game, public_only): &Rivalry,
    [wins, draws, losses]: &[u32; 3],
) -> Statement {
    let sql =
        "INSERT INTO rivals VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (member, rival, game, public_only)
               DO UPDATE SET wins = rivals.wins + $5, draws = rivals.draws + $6, losses = rivals.losses + $7";
    sql!(sql, *member, *rival, game.as_str(), *public_only, *wins, *draws, *losses)
}
