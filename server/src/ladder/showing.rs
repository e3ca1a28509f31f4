//! The ladder as everyone sees it.

use carom_shared::club::{self, LadderMatch, MemberId, Rung};
use carom_shared::protocol::{Page, Refusal};
use serde_json::json;

use super::Ladder;
use super::bout::Climb;
use super::terms::{MARKS, TARGET, rules};
use crate::clock::now_unix_s;
use crate::club::folded;
use crate::limits::{LADDER_RUNGS, PAGE_ITEMS};
use crate::paging::{next_page, number_before};
use crate::store::{from_json, sql};

impl Ladder {
    pub(crate) async fn show(&self) -> Result<club::Ladder, Refusal> {
        let sql = format!(
            "SELECT bots.id, bots.name, owners.name, standing
             FROM ladder_standings JOIN members bots ON bots.id = member JOIN members owners ON owners.id = bots.owner
             WHERE bots.is_banned = 0 AND owners.is_banned = 0 ORDER BY rating DESC LIMIT {LADDER_RUNGS}"
        );
        let (lodgers, is_on) = (self.club().lodgers().await?, self.matches_per_hour > 0);
        let mut rungs = Vec::from(MARKS.map(|(level, rating)| {
            filled!(Rung {
                name: level.ai_name().to_string(),
                level: Some(level),
                rating: rating as u32,
                online: is_on
            })
        }));
        for (id, name, owner, climb) in
            self.club().rows::<(MemberId, String, String, String)>(sql!(sql)).await?
        {
            let Climb { rating: Some(rating), won, drawn, lost, scoring_shots, innings } = from_json(&climb)?
            else {
                continue;
            };
            rungs.push(filled!(Rung {
                name,
                owner: Some(owner),
                rating: rating.rating.round() as u32,
                rating_deviation: rating.deviation_at(now_unix_s()).round() as u32,
                won,
                drawn,
                lost,
                average: scoring_shots as f64 / innings.max(1) as f64,
                online: is_on && lodgers.iter().any(|bot| bot.id == id && bot.shown.residence.ladder),
            }));
        }
        rungs.sort_by_key(|rung| std::cmp::Reverse(rung.rating));
        Ok(filled!(club::Ladder {
            rules: json!(rules()),
            target: TARGET,
            matches_per_hour: self.matches_per_hour,
            rungs
        }))
    }

    /// One page, newest first. A match to which a bot did not come is none.
    pub(crate) async fn matches(
        &self,
        player: Option<&str>,
        after: Option<&str>,
    ) -> Result<Page<LadderMatch>, Refusal> {
        let before = number_before(after)?;
        let is_mark = |name: &str| MARKS.iter().any(|(level, _)| level.ai_name().as_str() == name);
        let player =
            player.map(|name| if is_mark(name) { name.to_owned() } else { folded(name) }).unwrap_or_default();
        let sql = format!(
            "SELECT number, bout FROM ladder_matches
             WHERE number < $1 AND status <> 'void' AND $2 IN ('', first_player, second_player)
             ORDER BY number DESC LIMIT {PAGE_ITEMS}"
        );
        let bouts = self.bouts(sql!(sql, before, player)).await?;
        let views = bouts.iter().map(|(number, bout)| bout.view(*number)).collect();
        Ok(Page::new(views, next_page(&bouts, |(number, _)| number.to_string())))
    }
}
