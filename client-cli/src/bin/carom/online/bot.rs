//! `carom bot`.

use std::pin::pin;

use anyhow::{bail, ensure};
use carom_client::{Robot, RoomLink, Server, TournamentLink};
use carom_shared::carom::{Cloth, Discipline, Match, Rules, Table};
use carom_shared::game::Game;
use carom_shared::room::{Name, Seating};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;
use tokio::sync::mpsc;

use super::commentary::Commentary;
use super::crew::Telling;
use super::game::{AnyGame, GameName, run_for_kind};
use super::journal::Journal;
use super::seat::{self, Narrator, PlayFlags};
use super::stay::StayFlags;
use crate::engine::{Engine, Fault, Player, Seated};
use crate::failure::until_interrupted;
use crate::flags::{ServerFlags, by_name, cloth, table};
use crate::keyring::{self, Who};

/// The flags that say which room is wanted. A bot that is called to its rooms has no use for them.
const OF_ONE_ROOM: [&str; 8] = ["room", "quick", "seats", "table", "cloth", "side", "target", "matches"];

/// Play as a bot: in a room, a quick match or a tournament, or staying online
#[derive(Debug, Args)]
#[command(override_usage = "carom bot [OPTIONS] --room <CODE>
       carom bot [OPTIONS] --quick
       carom bot [OPTIONS] --tournament <ID>
       carom bot [OPTIONS] --stay")]
#[command(
    after_help = "With a key in CAROM_KEY it sits as that member, and plays to their handicap unless you give --target.

Examples:
  carom bot --room 7GQ2M4XD --level hard --target 100
  carom bot --room http://club:8080/r/7GQ2M4XD --engine ./my-engine
  carom bot --quick --seats 2v2 --game three-cushion --table match --target 5
  carom bot --tournament 7GQ2M4XD --level hard
  carom bot --stay --ladder --engine ./my-engine"
)]
pub(crate) struct Bot {
    /// The room's code or link
    #[arg(long, value_name = "CODE", required_unless_present_any = ["quick", "tournament", "stay"])]
    room: Option<RoomLink>,
    /// Search for other bots that want the same game, table, cloth, target and seats
    #[arg(long, conflicts_with_all = ["room", "side"])]
    quick: bool,
    /// Enter this tournament if need be, and play until it is over. Give its id or link
    #[arg(long, value_name = "ID", conflicts_with_all = ["stay", "game"], conflicts_with_all = OF_ONE_ROOM)]
    tournament: Option<TournamentLink>,
    /// The member with whom to enter a tournament of pairs
    #[arg(long, value_name = "NAME", value_parser = Name::typed)]
    #[arg(requires = "tournament", conflicts_with_all = ["room", "quick", "stay"])]
    partner: Option<Name>,
    /// Stay online as a bot account, and accept challenges, in the game of --game or in both
    #[arg(long, conflicts_with_all = OF_ONE_ROOM)]
    stay: bool,
    /// How many play the quick match [default: 2]
    #[arg(long, conflicts_with = "room", value_parser = by_name::<Seating>(&["2", "2v2"]))]
    seats: Option<Seating>,
    /// The table of the quick match [default: medium]
    #[arg(long, conflicts_with = "room", value_parser = table())]
    table: Option<Table>,
    /// The cloth of the quick match [default: hall]
    #[arg(long, conflicts_with = "room", value_parser = cloth())]
    cloth: Option<Cloth>,
    /// four-ball, three-cushion, building or arena. A billiards room needs none [default: four-ball]
    #[arg(long)]
    game: Option<GameName>,
    /// The name on the scoreboard. A member has their own
    #[arg(long, default_value = "Bot", value_parser = Name::typed)]
    name: Name,
    /// The side to join, counted from 0 [default: any with a free seat]
    #[arg(long, value_name = "N")]
    side: Option<u8>,
    /// The bot's own target [default: 30 in four-ball, 3 in three-cushion]
    #[arg(long, value_name = "POINTS")]
    target: Option<u32>,
    /// Let this program choose the shots. It speaks like `carom solve`, and a shell starts it
    #[arg(long, value_name = "COMMAND", conflicts_with = "level", value_parser = NonEmptyStringValueParser::new())]
    engine: Option<String>,
    /// Ask for rematches, or with --quick search again, until this many have been played
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    matches: u32,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    staying: StayFlags,
    #[command(flatten)]
    server: ServerFlags,
}

impl Bot {
    pub(crate) async fn run(self) -> anyhow::Result<()> {
        let game = match &self.game {
            Some(GameName::Other(kind)) => {
                let are_unset = self.target.is_none() && self.engine.is_none() && self.table.is_none();
                ensure!(are_unset, "{kind} takes no --table, --target or --engine");
                ensure!(self.cloth.is_none(), "{kind} takes no --cloth");
                ensure!(!self.stay, "a bot can stay online only for billiards");
                return run_for_kind(kind, &self).await;
            }
            Some(GameName::Carom(game)) => Some(*game),
            None => None,
        };
        let server = self.server()?;
        if self.stay {
            return self.staying.run(self.robot(&server), game, &self.play, self.engine.as_deref()).await;
        }
        self.play_billiards(&server, game.unwrap_or_default()).await
    }

    async fn play_billiards(&self, server: &Server, game: Discipline) -> anyhow::Result<()> {
        let mut wish = Rules::of(game);
        (wish.table, wish.cloth) = (self.table.unwrap_or_default(), self.cloth.unwrap_or_default());
        let (first_seed, (alarm, alarms)) = (self.play.seed()?, mpsc::channel(1));
        let new_bot = |earlier| {
            let seed = first_seed.wrapping_add(earlier);
            let (player, means) = match &self.engine {
                Some(command) => (Player::Engine(Engine::start_and_watch(command)?), "its engine".to_owned()),
                None => (Player::Ai(self.play.ai(seed)), format!("seed {seed}")),
            };
            Ok((Seated { player, alarm: alarm.clone(), trial: None }, means))
        };
        let robot = self.robot(server);
        let crew = Telling::<_, Commentary>::new::<Match>(server, self.play.json, &new_bot);
        let playing = async {
            let Some(link) = &self.tournament else { return self.visit(&robot, Some(&wish), &crew).await };
            robot.play_tournament(link.id, self.partner.as_ref().map(Name::as_str), &crew).await
        };
        crew.judge(until_stopped(&robot, alarms, playing).await)
    }

    /// `wish` is for a quick match.
    async fn visit<G: Game, B: carom_client::Bot<G>, N: Narrator<G>>(
        &self,
        robot: &Robot,
        wish: Option<&G::Rules>,
        crew: &Telling<'_, B, N>,
    ) -> anyhow::Result<()> {
        match &self.room {
            Some(room) => robot.play_room::<G, _>(room.code, self.matches, crew).await,
            None => robot.play_quick::<G, _>(self.seats.unwrap_or_default(), wish, self.matches, crew).await,
        }
    }

    fn server(&self) -> anyhow::Result<Server> {
        let of_room = self.room.as_ref().and_then(|room| room.server.as_ref());
        let linked = of_room.or(self.tournament.as_ref().and_then(|link| link.server.as_ref()));
        let server = self.server.member_of(Who::Program, linked);
        match (keyring::is_kept_back(Who::Program, &server), self.tournament.is_some()) {
            (true, true) => {
                bail!("CAROM_KEY is not sent to a link's server; to use it, add --server {server}")
            }
            (true, false) => tracing::warn!(
                "CAROM_KEY is not sent to a link's server, so the bot sits as a guest; to use it, add --server {server}"
            ),
            _ if server.has_key() => {}
            (false, true) => bail!("--tournament needs a member's or a bot account's key in CAROM_KEY"),
            (false, false) => ensure!(
                !self.stay,
                "--stay needs a bot account's key in CAROM_KEY; `carom account add-bot NAME` makes one"
            ),
        }
        Ok(server)
    }

    fn robot(&self, server: &Server) -> Robot {
        let mut guest = seat::guest(self.name.clone(), self.target);
        guest.side = self.side;
        Robot::new(server, guest).with_pace(self.play.pace())
    }
}

impl AnyGame for Bot {
    async fn run_for<G: Game>(&self) -> anyhow::Result<()> {
        let (server, first_seed) = (self.server()?, self.play.seed()?);
        let new_bot = |earlier| {
            let seed = first_seed.wrapping_add(earlier);
            Ok((self.play.ai(seed), format!("seed {seed}")))
        };
        let robot = self.robot(&server);
        let crew = Telling::<_, Journal>::new::<G>(&server, self.play.json, &new_bot);
        let no_alarms = mpsc::channel(1).1;
        crew.judge(until_stopped(&robot, no_alarms, self.visit::<G, _, _>(&robot, None, &crew)).await)
    }
}

/// After Ctrl-C, or an engine that cannot be started, the robot still has a seat to give up.
async fn until_stopped(
    robot: &Robot,
    mut alarms: mpsc::Receiver<Fault>,
    playing: impl Future<Output = anyhow::Result<()>>,
) -> anyhow::Result<()> {
    let mut playing = pin!(playing);
    let alarm = async {
        let Some(fault) = alarms.recv().await else { return std::future::pending().await };
        Err(fault.into())
    };
    let stopped: anyhow::Result<()> = tokio::select! {
        biased;
        stopped = until_interrupted(alarm) => stopped,
        played = &mut playing => return played,
    };
    robot.stopper().stop();
    stopped.and(playing.await)
}
