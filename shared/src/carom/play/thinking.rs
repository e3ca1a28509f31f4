//! What the AI does with its turn.

use super::{Match, MatchCommand, Stage};
use crate::Dice;
use crate::carom::ai;
use crate::room::{Level, Seat};

impl Match {
    /// Only `max` under cue error has a use for as many as `shots`.
    pub(super) fn think_within(
        &self,
        shots: u32,
        seat: Seat,
        level: Level,
        dice: &mut Dice,
    ) -> Option<MatchCommand> {
        let turn = self.position.turn.filter(|turn| turn.seat == seat)?;
        if self.gains_by_respot(dice) {
            return Some(MatchCommand::Respot { turn: turn.number });
        }
        let (layout, terms, side) = (&self.position.layout, self.terms()?, self.position.side_of(seat)?);
        let shot = if level == Level::Max && self.rules.cue_error {
            let finishes = turn.stage != Stage::ShootOut && ai::needs_one_score(&self.rules, side);
            ai::strongest(layout, terms, finishes, shots, dice)
        } else {
            let chance = match turn.stage {
                Stage::Normal => ai::chance(level, &self.rules, side),
                Stage::Equalising | Stage::ShootOut => ai::usual_chance(level, &self.rules, side),
            };
            ai::choose(layout, terms, self.rules.cue_error, chance, dice)
        };
        Some(MatchCommand::Shoot { turn: turn.number, shot })
    }

    /// Says whether a respot is on offer, and would leave an easier shot than the balls do as they lie.
    fn gains_by_respot(&self, dice: &mut Dice) -> bool {
        let Some(respot) = self.respot(0) else { return false };
        let mut after = self.clone();
        after.apply_event(0, &respot);
        let [now, then] = [self, &after].map(|game| ai::ease(&game.position.layout, game.terms()?, dice));
        then > now
    }
}
