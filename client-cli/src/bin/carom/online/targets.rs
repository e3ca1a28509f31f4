//! The sides of a match, written as their targets.

use std::str::FromStr;

use carom_shared::room::Seating;

/// Commas part sides, and `+` joins partners.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Targets {
    pub(super) seating: Seating,
    /// In seat order.
    pub(super) by_seat: Vec<u32>,
}

impl FromStr for Targets {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let target =
            |word: &str| word.trim().parse().map_err(|_| format!("{word:?} is not a number of points"));
        let sides = text.split(',').map(|side| side.split('+').map(target).collect());
        let sides = sides.collect::<Result<Vec<Vec<u32>>, _>>()?;
        let fits = |seating: &Seating| {
            sides.len() == usize::from(seating.side_count())
                && sides.iter().all(|side| side.len() == usize::from(seating.seats_per_side()))
        };
        let seating = Seating::ALL.iter().copied().find(fits);
        let seating =
            seating.ok_or("give one to four players, as in 30,50,70, or two pairs, as in 30+50,40+60")?;
        Ok(Self { seating, by_seat: sides.concat() })
    }
}
