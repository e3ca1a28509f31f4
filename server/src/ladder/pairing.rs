//! Choosing the ladder's next match. It is pure.

use carom_shared::Dice;
use carom_shared::club::MemberId;
use carom_shared::room::Name;

use super::bout::Climber;
use super::terms::MARKS;

/// An opponent who is rated this much higher or lower is chosen half as often as an equal.
const NEAR_RATING: f64 = 200.0;

/// A bot that is free to play.
#[derive(Debug, Clone)]
pub(super) struct Candidate {
    pub(super) id: MemberId,
    pub(super) name: Name,
    pub(super) owner: MemberId,
    pub(super) rating: f64,
    /// The number of its latest match that is still kept, or 0.
    pub(super) last_match: u64,
}

/// The bot that has waited longest meets a mark or another's bot, since one owner's bots could feed each other
/// points. Either may open.
pub(super) fn next_bout(candidates: &[Candidate], dice: &mut Dice) -> Option<[Climber; 2]> {
    let climber = |bot: &Candidate| Climber::Bot { id: bot.id, name: bot.name.clone() };
    let first = candidates.iter().min_by_key(|bot| (bot.last_match, bot.id))?;
    let bots = candidates.iter().filter(|bot| bot.owner != first.owner).map(|bot| (climber(bot), bot.rating));
    let weigh = |(opponent, rating): (Climber, f64)| {
        (opponent, 1.0 / (1.0 + ((rating - first.rating) / NEAR_RATING).powi(2)))
    };
    let opponents: Vec<_> =
        bots.chain(MARKS.map(|(level, rating)| (Climber::Mark(level), rating))).map(weigh).collect();
    let mut left = dice.unit() * opponents.iter().map(|(_, weight)| weight).sum::<f64>();
    let drawn = opponents.iter().find(|(_, weight)| {
        left -= weight;
        left <= 0.0
    });
    let mut climbers = [climber(first), drawn.or(opponents.last())?.0.clone()];
    climbers.rotate_left(dice.below(2) as usize);
    Some(climbers)
}

#[cfg(test)]
mod tests {
    use carom_shared::room::Level;

    use super::*;

    fn bot(id: MemberId, owner: MemberId, rating: f64, last_match: u64) -> Candidate {
        Candidate { id, name: format!("bot{id}").parse().unwrap(), owner, rating, last_match }
    }

    #[test]
    fn the_longest_waiting_bot_meets_near_opponents_and_never_its_owners() {
        let bots =
            [bot(1, 10, 1500.0, 7), bot(2, 10, 1500.0, 3), bot(3, 11, 1500.0, 9), bot(4, 12, 2500.0, 8)];
        let mut dice = Dice::new(1);
        let bouts: Vec<_> = (0..2000).map(|_| next_bout(&bots, &mut dice).unwrap()).collect();
        let count = |is_it: &dyn Fn(&Climber) -> bool| bouts.iter().flatten().filter(|it| is_it(it)).count();
        let of_bot = |id| count(&|climber| climber.bot() == Some(id));
        assert_eq!((of_bot(2), of_bot(1)), (2000, 0));
        assert!(of_bot(3) > 10 * of_bot(4) && of_bot(4) > 0);
        assert!(count(&|climber| *climber == Climber::Mark(Level::Normal)) > 400);
        assert!((900..1100).contains(&bouts.iter().filter(|[first, _]| first.bot() == Some(2)).count()));
        assert!(next_bout(&[], &mut dice).is_none());
    }
}
