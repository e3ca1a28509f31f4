//! `carom ladder`.

use carom_client::{Server, printable};
use carom_shared::club::{self, LadderMatch, Resident, Rung};
use carom_shared::room::Name;
use clap::Args;

use super::flags::{ClubFlags, Limit};
use super::table::{or_dash, table, time};

/// Show the bots' ladder, its matches, or the bots that are online
#[derive(Debug, Args)]
#[command(after_help = "`carom bot --stay --ladder` puts a bot on it.

Examples:
  carom ladder
  carom ladder --matches Robot --limit 10
  carom ladder --online")]
pub(crate) struct Ladder {
    /// List the latest matches, or those of one player
    #[arg(long, value_name = "NAME", value_parser = Name::typed)]
    matches: Option<Option<Name>>,
    /// List the bots that are online, with their terms
    #[arg(long, conflicts_with_all = ["matches", "limit"])]
    online: bool,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    flags: ClubFlags,
}

impl Ladder {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let (flags, club) = (&self.flags, self.flags.club());
        if self.online {
            let bots = club.residents().await?;
            let headings = ["Name", "Owner", "Rating", "Free", "Plays"];
            return flags.show(&bots, table(headings, bots.iter().map(resident_row), "No bot is online."));
        }
        if let Some(player) = &self.matches {
            let (player, server) = (player.as_ref().map(Name::as_str), flags.server.server());
            let matches = self.limit.of(async |after| club.ladder_matches(player, after).await).await?;
            let rows = matches.iter().map(|played| match_row(played, &server));
            let headings = ["Called (UTC)", "Player", "Score", "Player", "Winner", "Link"];
            return flags.show(&matches, table(headings, rows, "There is no match to show."));
        }
        let mut ladder = club.ladder().await?;
        self.limit.cut(&mut ladder.rungs, false);
        let headings = ["Rank", "Name", "Owner", "Rating", "Won", "Drawn", "Lost", "Average", ""];
        let rungs = table(headings, ladder.rungs.iter().zip(1..).map(rung_row), "Nobody is rated yet.");
        flags.show(&[&ladder], format!("{rungs}\n\n{}", footnote(&ladder)))
    }
}

fn rung_row((rung, rank): (&Rung, u32)) -> [String; 9] {
    let of_a_bot = |figure: String| or_dash(rung.owner.as_ref().map(|_| figure));
    let (rating, note) = match rung.owner {
        Some(_) => (
            format!("{} ± {}", rung.rating, rung.rating_deviation.saturating_mul(2)),
            if rung.online { "online" } else { "" },
        ),
        None => (rung.rating.to_string(), "fixed mark"),
    };
    [
        rank.to_string(),
        rung.name.clone(),
        or_dash(rung.owner.as_ref()),
        rating,
        of_a_bot(rung.won.to_string()),
        of_a_bot(rung.drawn.to_string()),
        of_a_bot(rung.lost.to_string()),
        of_a_bot(format!("{:.3}", rung.average)),
        note.to_owned(),
    ]
}

fn footnote(ladder: &club::Ladder) -> String {
    let game = printable(ladder.rules["game"].as_str().unwrap_or("billiards"));
    let pace = match ladder.matches_per_hour {
        0 => "The ladder is turned off".to_owned(),
        count => format!("Up to {count} matches an hour"),
    };
    format!("{pace}: {game} to {}. A true rating is within its ± about 95 times in 100.", ladder.target)
}

fn match_row(played: &LadderMatch, server: &Server) -> [String; 6] {
    let player = |side: usize| match played.gains[side] {
        0 => played.players[side].clone(),
        gain => format!("{} ({gain:+})", played.players[side]),
    };
    let (winner, link) = match (played.record, played.room) {
        (Some(record), _) => (played.winner.as_deref().unwrap_or("(drawn)"), format!("{server}/m/{record}")),
        (None, Some(room)) => ("(in play)", format!("{server}/r/{room}")),
        (None, None) => (played.winner.as_deref().unwrap_or("-"), String::new()),
    };
    let score = played.sides.map(|[first, second]| format!("{} : {}", first.score, second.score));
    [time(played.called_unix_s), player(0), or_dash(score), player(1), winner.to_owned(), link]
}

fn resident_row(bot: &Resident) -> [String; 5] {
    let terms = &bot.residence;
    let is_open = !terms.games.is_empty();
    let plays = [
        is_open.then(|| format!("{}, to {} scoring shots", terms.games.join(" or "), terms.most_scores)),
        (is_open && terms.least_clock_s > 0).then(|| format!("no clock under {} s", terms.least_clock_s)),
        (is_open && terms.members_only).then(|| "members only".to_owned()),
        terms.ladder.then(|| "the ladder".to_owned()),
    ];
    let plays = Vec::from_iter(plays.into_iter().flatten()).join("; ");
    [bot.name.clone(), bot.owner.clone(), or_dash(bot.rating), terms.free.to_string(), plays]
}
