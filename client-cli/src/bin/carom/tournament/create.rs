//! `carom tournament create`.

use anyhow::ensure;
use carom_client::printable;
use carom_shared::club::{Seeding, TournamentFormat, TournamentTerms};
use carom_shared::room::Seating;
use clap::Args;
use serde_json::json;

use crate::club::flags::ClubFlags;
use crate::flags::by_name;
use crate::rule_flags::RuleFlags;

#[derive(Debug, Args)]
pub(super) struct Create {
    /// What it is called
    #[arg(long)]
    name: String,
    /// Who meets whom. Groups are followed by a knock-out
    #[arg(long, default_value = "round-robin")]
    #[arg(value_parser = by_name::<TournamentFormat>(&["round-robin", "knock-out", "groups"]))]
    format: TournamentFormat,
    /// The entrants are pairs, who play 2v2
    #[arg(long)]
    pairs: bool,
    /// Bot accounts may enter, and programs may play for members
    #[arg(long)]
    bots: bool,
    /// Every player's target [default: each one's handicap at the start]
    #[arg(long, value_name = "POINTS")]
    target: Option<u32>,
    /// How long a player has to come to a match, before a walkover
    #[arg(long, value_name = "SECONDS", default_value_t = TournamentTerms::default().no_show_s)]
    no_show_s: u32,
    /// In a round robin or a group, everyone meets twice
    #[arg(long)]
    twice: bool,
    /// Those who lose the semi-finals play for third place
    #[arg(long)]
    third_place: bool,
    /// How many groups there are [default: one for every four entrants]
    #[arg(long, value_name = "N")]
    groups: Option<u32>,
    /// How many go on from each group [default: 2]
    #[arg(long, value_name = "N")]
    advance: Option<u32>,
    /// How the entrants are put in order: the strongest first, as they entered, or by lot
    #[arg(long, default_value = "strength", value_parser = by_name::<Seeding>(&["strength", "entry", "lot"]))]
    seeding: Seeding,
    /// Rate its matches
    #[arg(long, requires = "target", conflicts_with = "bots")]
    rated: bool,
    /// Only an organiser can enter people
    #[arg(long)]
    closed: bool,
    #[command(flatten)]
    rules: RuleFlags,
}

impl Create {
    pub(super) async fn run(&self, flags: &ClubFlags) -> anyhow::Result<()> {
        let terms = self.terms()?;
        let made = flags.signed_in()?.create_tournament(&terms).await?;
        let (id, link) = (made.tournament, printable(&made.link));
        flags.show(
            &[json!({ "tournament": id, "link": link })],
            format!("Tournament  {id}\nLink        {link}"),
        )
    }

    fn terms(&self) -> anyhow::Result<TournamentTerms> {
        let are_groups_set = self.groups.is_some() || self.advance.is_some();
        ensure!(
            !are_groups_set || self.format == TournamentFormat::Groups,
            "--groups and --advance need --format groups"
        );
        ensure!(!self.twice || self.format != TournamentFormat::KnockOut, "a knock-out takes no --twice");
        ensure!(
            !self.third_place || self.format != TournamentFormat::RoundRobin,
            "a round robin takes no --third-place"
        );
        let mut terms = TournamentTerms::default();
        terms.rules = json!(self.rules.rules(if self.pairs { Seating::TwoVsTwo } else { Seating::Two })?);
        (terms.name, terms.format, terms.seeding) = (self.name.clone(), self.format, self.seeding);
        (terms.pairs, terms.bots, terms.rated, terms.closed) =
            (self.pairs, self.bots, self.rated, self.closed);
        (terms.twice, terms.third_place) = (self.twice, self.third_place);
        (terms.groups, terms.advance) = (self.groups, self.advance.unwrap_or(terms.advance));
        (terms.target, terms.no_show_s) = (self.target, self.no_show_s);
        Ok(terms)
    }
}
