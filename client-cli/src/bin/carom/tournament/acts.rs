//! An organiser's acts, and what they may undo.

use anyhow::bail;
use carom_client::{Error, printable};
use carom_shared::club::{Acted, ScoreLine, TournamentAct};
use clap::{ArgGroup, Args};

use super::matches;
use crate::club::flags::ClubFlags;
use crate::output::counted;

#[derive(Debug, Default, Args)]
pub(super) struct Consent {
    /// Go ahead even if that undoes other matches. Without it, they are listed and nothing is done
    #[arg(long)]
    undo: bool,
}

impl Consent {
    pub(super) const GIVEN: Self = Self { undo: true };

    /// `act` is given the numbers of the matches that it may undo.
    pub(super) async fn carry_out(
        &self,
        act: impl AsyncFn(&[u32]) -> Result<Acted, Error>,
        flags: &ClubFlags,
        done: &str,
    ) -> anyhow::Result<()> {
        let mut acted = act(&[]).await?;
        if self.undo && !acted.done {
            acted = act(&Vec::from_iter(acted.undoes.iter().map(|undone| undone.number))).await?;
        }
        let (count, undone) = (counted(acted.undoes.len() as u64, "match"), matches::table(&acted.undoes));
        let text = match (acted.done, acted.undoes.is_empty()) {
            (true, true) => printable(done),
            (true, false) => format!("{} That undid {count}:\n\n{undone}", printable(done)),
            (false, _) => undone,
        };
        flags.show(&[&acted], text)?;
        match (acted.done, self.undo) {
            (true, _) => Ok(()),
            (false, true) => bail!("nothing was done, because the tournament changed meanwhile; try again"),
            (false, false) => {
                bail!("nothing was done, because that would undo {count}; to go ahead, add --undo")
            }
        }
    }
}

#[derive(Debug, Args)]
#[command(group(ArgGroup::new("how").required(true).multiple(true).args(["winner", "draw", "walkover"])))]
pub(super) struct Outcome {
    /// Who won, or one of the pair that did
    #[arg(long, value_name = "NAME")]
    winner: Option<String>,
    /// It was drawn
    #[arg(long, conflicts_with_all = ["winner", "walkover"])]
    draw: bool,
    /// It was not played. Without --winner, neither side came
    #[arg(long, conflicts_with_all = ["score", "innings", "high_run"])]
    walkover: bool,
    /// The points of both sides, in the order that `show` gives. Without them it counts for no average
    #[arg(long, value_name = "N:N", value_parser = both, requires = "innings")]
    score: Option<[u32; 2]>,
    /// The innings of both sides, or one number if they had as many
    #[arg(long, value_name = "N:N", value_parser = both_or_one, requires = "score")]
    innings: Option<[u32; 2]>,
    /// The scoring shots of both sides, if penalties or finishing shots make them more than the score shows
    #[arg(long, value_name = "N:N", value_parser = both, requires = "score")]
    scoring_shots: Option<[u32; 2]>,
    /// The high runs of both sides, in scoring shots
    #[arg(long, value_name = "N:N", value_parser = both, requires = "score")]
    high_run: Option<[u32; 2]>,
    /// Why it is entered by hand, for everyone to see
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

impl Outcome {
    pub(super) fn act(&self, number: u32) -> TournamentAct {
        let sides = self.score.zip(self.innings).map(|(score, innings)| {
            [0, 1].map(|side| {
                let mut line = ScoreLine::default();
                (line.score, line.innings) = (score[side], innings[side]);
                line.scoring_shots = self.scoring_shots.unwrap_or_default()[side];
                line.high_run = self.high_run.unwrap_or_default()[side];
                line
            })
        });
        let (winner, reason) = (self.winner.clone(), self.reason.clone());
        TournamentAct::Result { number, winner, walkover: self.walkover, sides, reason }
    }

    pub(super) fn in_words(&self) -> String {
        match (&self.winner, self.walkover) {
            (Some(winner), false) => format!("is won by {winner}"),
            (Some(winner), true) => format!("is a walkover for {winner}"),
            (None, true) => "is a walkover to which neither side came".to_owned(),
            (None, false) => "is drawn".to_owned(),
        }
    }
}

fn both(text: &str) -> Result<[u32; 2], &'static str> {
    let (first, second) = text.split_once([':', '-']).unwrap_or_default();
    let numbers = first.trim().parse().ok().zip(second.trim().parse().ok());
    numbers.map(Into::into).ok_or("give a whole number for each side, as in 30:20")
}

fn both_or_one(text: &str) -> Result<[u32; 2], &'static str> {
    text.trim().parse().map(|number| [number; 2]).or_else(|_| both(text))
}
