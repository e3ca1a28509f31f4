//! A member's profile, and the club's ranking. Each reads only the rows that it shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use carom_shared::carom::Discipline;
use carom_shared::club::{Figures, MemberId, Profile, Ranked, Rival, TrendPoint};
use carom_shared::protocol::{Page, Refusal};
use serde::Deserialize;

use super::Club;
use super::directory::MemberRow;
use super::ledger::Entry;
use super::standing::{Conditions, Standing, discipline_named};
use crate::limits::PAGE_ITEMS;
use crate::member::Member;
use crate::paging::{bad_cursor, next_page};
use crate::store::{StoreError, from_json, sql};

const TREND_MATCHES: usize = 100;
const RIVALS: usize = 20;

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RankingBy {
    #[default]
    Average,
    Rating,
}

impl Club {
    pub(crate) async fn profile(&self, viewer: Option<&Member>, name: &str) -> Result<Profile, Refusal> {
        let member = self.named(name).await?;
        self.catch_up().await;
        let viewer_id = viewer.map_or(0, |viewer| viewer.id);
        Ok(filled!(Profile {
            games: self.games_of(&member).await?,
            trend: self.trend(member.id, viewer_id == member.id).await?,
            rivals: self.rivals(member.id, viewer_id).await?,
            member: member.as_seen_by(viewer),
        }))
    }

    /// One page. Those whose figure is not yet sure come after the others.
    pub(crate) async fn ranking(
        &self,
        game: Discipline,
        by: RankingBy,
        bots: bool,
        after: Option<&str>,
    ) -> Result<Page<Ranked>, Refusal> {
        let (key, last, ranked): (f64, MemberId, u32) = after
            .map_or(Ok((f64::MAX, 0, 0)), |after| from_json(&format!("[{after}]")))
            .map_err(|_| bad_cursor())?;
        self.catch_up().await;
        let column = match by {
            RankingBy::Average => "by_average",
            RankingBy::Rating => "by_rating",
        };
        // With CROSS JOIN, SQLite keeps to this order of the tables, and so to the ranking's index.
        let sql = format!(
            "SELECT {column}, s.member, name, standing,
                (SELECT target FROM fixed_handicaps f WHERE f.member = s.member AND f.game = s.game)
             FROM standings s CROSS JOIN members
             WHERE s.game = $1 AND is_bot = $2 AND {column} > 0 AND ({column}, s.member) < ($3, $4)
                AND id = s.member AND is_banned = 0
                AND (members.owner IS NULL OR (SELECT owners.is_banned FROM members owners WHERE owners.id = members.owner) = 0)
             ORDER BY {column} DESC, s.member DESC LIMIT {PAGE_ITEMS}"
        );
        let rows: Vec<(f64, MemberId, String, String, Option<u32>)> =
            self.rows(sql!(sql, game.to_string(), bots, key, last)).await?;
        let next = next_page(&rows, |(key, member, ..)| {
            format!("{key:?},{member},{}", ranked.saturating_add(PAGE_ITEMS as u32))
        });
        let line = |(place, (_, _, name, standing, fixed)): (u32, (_, _, _, String, _))| {
            let figures =
                from_json::<Standing>(&standing)?.totals.shown(Some(game), self.info.handicap_innings, fixed);
            Ok(filled!(Ranked { rank: ranked.saturating_add(place), name, figures }))
        };
        Ok(Page::new((1..).zip(rows).map(line).collect::<Result<_, StoreError>>()?, next))
    }

    async fn games_of(&self, member: &MemberRow) -> Result<BTreeMap<String, Figures>, Refusal> {
        let mut standings = BTreeMap::from(
            [Discipline::FourBall, Discipline::ThreeCushion]
                .map(|game| (game.to_string(), Standing::default())),
        );
        for (game, standing) in self
            .rows::<(_, String)>(sql!("SELECT game, standing FROM standings WHERE member = $1", member.id))
            .await?
        {
            standings.insert(game, from_json(&standing)?);
        }
        let mut games = BTreeMap::new();
        for (name, Standing { mut totals, .. }) in standings {
            let game = discipline_named(&name);
            if let Some(game) = game.filter(|_| totals.strength.is_none()) {
                totals.strength =
                    Some(self.strength(member.id, Conditions { game, ..Conditions::default() }).await?.value);
            }
            let figures =
                totals.shown(game, self.info.handicap_innings, self.fixed_target(member.id, &name).await?);
            games.insert(name, figures);
        }
        Ok(games)
    }

    async fn trend(&self, member: MemberId, with_private: bool) -> Result<Vec<TrendPoint>, StoreError> {
        let visible = if with_private { "" } else { "AND is_public = 1" };
        // The matches are chosen from the index alone, or PostgreSQL would read and sort all of a busy member's.
        let sql = format!(
            "SELECT (SELECT change FROM member_matches WHERE member = $1 AND number = own.number) FROM member_matches own
             WHERE member = $1 {visible} ORDER BY number DESC LIMIT {TREND_MATCHES}"
        );
        let mut points = Vec::new();
        for (entry,) in self.rows::<(String,)>(sql!(sql, member)).await?.iter().rev() {
            let Entry { game, ended_unix_s, shots, .. } = from_json(entry)?;
            points.extend((shots.innings > 0).then(|| filled!(TrendPoint { game, ended_unix_s, shots })));
        }
        Ok(points)
    }

    /// Private matches count only if the viewer is one of the two.
    async fn rivals(&self, member: MemberId, viewer: MemberId) -> Result<Vec<Rival>, StoreError> {
        let rows = |condition: &str| {
            format!(
                "SELECT name, game, wins, draws, losses FROM rivals CROSS JOIN members WHERE member = $1 AND id = rival AND {condition}"
            )
        };
        let closest = rows(&format!(
            "rival <> $2 AND public_only = $3 ORDER BY wins + draws + losses DESC, rival DESC, game DESC LIMIT {RIVALS}"
        ));
        let mut found = self.rows(sql!(closest, member, viewer, viewer != member)).await?;
        found.extend(self.rows(sql!(rows("rival = $2 AND public_only = 0"), member, viewer)).await?);
        let rival = |(name, game, wins, draws, losses)| filled!(Rival { name, game, wins, draws, losses });
        let mut rivals: Vec<Rival> = found.into_iter().map(rival).collect();
        rivals.sort_by_key(|it| Reverse(it.wins + it.draws + it.losses));
        rivals.truncate(RIVALS);
        Ok(rivals)
    }
}
