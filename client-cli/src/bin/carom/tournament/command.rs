//! What can be asked of `carom tournament`.

use carom_client::{Club, TournamentLink};
use carom_shared::club::TournamentAct;
use carom_shared::room::Name;
use clap::{Args, Subcommand};

use super::acts::{Consent, Outcome};
use super::create::Create;
use super::entries::Entries;
use super::matches;
use super::overview::{self, overview};
use crate::club::flags::{ClubFlags, Limit};
use crate::output;

/// Follow a tournament, enter one, or run one
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  carom tournament create --name 'Friday night' --format groups --target 100
  carom tournament add 7GQ2M4XD --file entries.csv
  carom tournament start 7GQ2M4XD
  carom tournament show 7GQ2M4XD
  carom tournament result 7GQ2M4XD 3 --winner Mina --reason 'played on table 2'")]
pub(crate) struct Tournament {
    #[command(subcommand)]
    errand: Errand,
    #[command(flatten)]
    flags: ClubFlags,
}

#[derive(Debug, Subcommand)]
enum Errand {
    /// List the tournaments: the unfinished ones, and then the newest
    List(Limit),
    /// Show the tables, the bracket and the matches
    Show(Which),
    /// Print the matches as CSV
    Csv {
        #[command(flatten)]
        which: Which,
        /// Print the standings in place of the matches
        #[arg(long)]
        standings: bool,
    },
    /// Enter yourself
    Enter {
        #[command(flatten)]
        which: Which,
        /// Your partner, in a tournament of pairs
        #[arg(long, value_name = "NAME", value_parser = Name::typed)]
        partner: Option<Name>,
    },
    /// Withdraw yourself, and your pair
    Leave(Which),
    /// Make a tournament, and print its id and link. This and all that follow need an organiser
    Create(Box<Create>),
    /// Enter members, by name or from a spreadsheet's list: all of them, or none
    Add {
        #[command(flatten)]
        which: Which,
        #[command(flatten)]
        entries: Entries,
        #[command(flatten)]
        consent: Consent,
    },
    /// Take an entrant out. After the start, their remaining matches are walkovers
    Withdraw {
        #[command(flatten)]
        which: Which,
        /// The entrant, or one of a pair
        name: String,
        /// Why, for everyone to see
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
        #[command(flatten)]
        consent: Consent,
    },
    /// Make the draw, and call the first matches
    Start(Which),
    /// Call no matches and give no walkovers. Matches in play go on
    Pause(Which),
    /// End a pause
    Resume(Which),
    /// End the tournament with no winner, and close its rooms
    Cancel {
        #[command(flatten)]
        which: Which,
        /// Why, for everyone to see
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Say that a match is played on a real table, and will have its result entered
    Table(WhichMatch),
    /// Enter a match's result, or correct it
    Result {
        #[command(flatten)]
        which: WhichMatch,
        #[command(flatten)]
        outcome: Outcome,
    },
    /// Have a match played again from its start
    Replay {
        #[command(flatten)]
        which: WhichMatch,
        /// Why, for everyone to see
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
}

#[derive(Debug, Args)]
struct Which {
    /// The tournament's id or link
    #[arg(value_name = "ID")]
    link: TournamentLink,
}

#[derive(Debug, Args)]
struct WhichMatch {
    #[command(flatten)]
    tournament: Which,
    /// The match's number, as `show` gives it
    number: u32,
    #[command(flatten)]
    consent: Consent,
}

impl Tournament {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let flags = &self.flags;
        let anyone = |which: &Which| flags.club_at(which.link.server.as_ref());
        let no_consent = &Consent::default();
        match &self.errand {
            Errand::List(limit) => {
                let club = flags.club();
                let listed = limit.of(async |after| club.tournaments(after).await).await?;
                flags.show(&listed, overview::list(&listed))
            }
            Errand::Show(which) => {
                let tournament = anyone(which).tournament(which.link.id).await?;
                flags.show(&[&tournament], overview(&tournament))
            }
            Errand::Csv { which, standings: true } => {
                output::write(&anyone(which).standings_csv(which.link.id).await?)
            }
            Errand::Csv { which, .. } => output::write(&anyone(which).matches_csv(which.link.id).await?),
            Errand::Enter { which, partner } => {
                self.member(which)?
                    .enter_tournament(which.link.id, partner.as_ref().map(Name::as_str))
                    .await?;
                flags.done("You are entered. `carom play` and the page call you to each match.")
            }
            Errand::Leave(which) => {
                self.member(which)?.leave_tournament(which.link.id).await?;
                flags.done("You have withdrawn.")
            }
            Errand::Create(create) => create.run(flags).await,
            Errand::Add { which, entries, consent } => {
                entries.add(&self.member(which)?, which.link.id, consent, flags).await
            }
            Errand::Withdraw { which, name, reason, consent } => {
                let reason = reason.clone().unwrap_or_default();
                let act = TournamentAct::Withdraw { entrant: name.clone(), reason };
                self.act(which, act, consent, &format!("{name} is withdrawn.")).await
            }
            Errand::Start(which) => {
                self.act(which, TournamentAct::Start, no_consent, "The tournament has started.").await
            }
            Errand::Pause(which) => {
                self.act(which, TournamentAct::Pause, no_consent, "The tournament is paused.").await
            }
            Errand::Resume(which) => {
                self.act(which, TournamentAct::Resume, no_consent, "The tournament goes on.").await
            }
            Errand::Cancel { which, reason } => {
                let act = TournamentAct::Cancel { reason: reason.clone().unwrap_or_default() };
                self.act(which, act, &Consent::GIVEN, "The tournament is cancelled.").await
            }
            Errand::Table(which) => {
                self.act_on(which, TournamentAct::Table { number: which.number }, "waits for its result")
                    .await
            }
            Errand::Result { which, outcome } => {
                self.act_on(which, outcome.act(which.number), &outcome.in_words()).await
            }
            Errand::Replay { which, reason } => {
                let act = TournamentAct::Replay { number: which.number, reason: reason.clone() };
                self.act_on(which, act, "is to be played again").await
            }
        }
    }

    fn member(&self, which: &Which) -> anyhow::Result<Club> {
        self.flags.signed_in_at(which.link.server.as_ref())
    }

    /// The match is shown as it then stands, so that a slip such as a score the wrong way round is seen.
    async fn act_on(&self, which: &WhichMatch, act: TournamentAct, done: &str) -> anyhow::Result<()> {
        self.act(&which.tournament, act, &which.consent, &format!("Match {} {done}.", which.number)).await?;
        if self.flags.json {
            return Ok(());
        }
        let mut played = self.member(&which.tournament)?.tournament(which.tournament.link.id).await?.matches;
        played.retain(|played| played.number == which.number);
        output::line(format!("\n{}", matches::table(&played)))
    }

    async fn act(
        &self,
        which: &Which,
        act: TournamentAct,
        consent: &Consent,
        done: &str,
    ) -> anyhow::Result<()> {
        let club = self.member(which)?;
        let acting = async |undoing: &[u32]| club.direct_tournament(which.link.id, &act, undoing).await;
        consent.carry_out(acting, &self.flags, done).await
    }
}
