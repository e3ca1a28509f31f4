//! Flags that several commands share.

use carom_cli::Server;
use carom_shared::carom::{Discipline, Rules, RulesError, Table};
use carom_shared::protocol::Encoding;
use carom_shared::room::Level;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, Args};
use serde::de::DeserializeOwned;

#[derive(Debug, Args)]
#[command(next_help_heading = "Server")]
pub(crate) struct ServerFlags {
    /// An http, https, ws or wss address
    #[arg(long, value_name = "URL", env = "CAROM_SERVER", default_value = "http://127.0.0.1:8080")]
    server: Server,
    /// The server's password, if it has one
    #[arg(long, value_name = "WORD", env = "CAROM_PASSWORD", hide_env_values = true)]
    password: Option<String>,
    /// The form of the messages
    #[arg(long, default_value = "msgpack", value_parser = encoding())]
    encoding: Encoding,
}

impl ServerFlags {
    pub(crate) fn server(&self) -> Server {
        let server = self.server.clone().with_encoding(self.encoding);
        self.password.iter().cloned().fold(server, Server::with_password)
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleFlags {
    /// Which game
    #[arg(long, default_value = "four-ball", value_parser = by_name::<Discipline>(&["four-ball", "three-cushion"]))]
    game: Discipline,
    /// The Korean federation's table, or the world federation's
    #[arg(long, default_value = "medium", value_parser = by_name::<Table>(&["medium", "match"]))]
    table: Table,
    /// Four-ball: the fewest cushions before the second red, 0 to 3
    #[arg(long, value_name = "N", default_value_t = 0)]
    required_cushions: u8,
    /// Four-ball: the fewest cushions before the first red, 0 to 2
    #[arg(long, value_name = "N", default_value_t = 0)]
    garak: u8,
    /// Four-ball: touching the other cue ball is no foul, even for a target above 30
    #[arg(long = "no-opponent-foul", action = ArgAction::SetFalse)]
    opponent_foul: bool,
    /// Four-ball: a foul, or hitting nothing, costs 10 points
    #[arg(long)]
    foul_penalty: bool,
    /// Four-ball: scores with three cushions that are needed after the target, 0 to 3
    #[arg(long, value_name = "N", default_value_t = 0)]
    finishing_shots: u8,
    /// Seconds for a shot, 5 to 600
    #[arg(long, value_name = "SECONDS", alias = "clock")]
    clock_s: Option<u16>,
    /// The server adds a small random error to each shot
    #[arg(long)]
    cue_error: bool,
    /// Bots wait for the balls to stop, even with no person seated
    #[arg(long)]
    real_time: bool,
    /// Clients hide the preview of the shot
    #[arg(long)]
    no_aim_line: bool,
}

impl RuleFlags {
    pub(crate) fn rules(&self) -> Result<Rules, RulesError> {
        let mut rules = Rules::of(self.game);
        rules.table = self.table;
        rules.required_cushions = self.required_cushions;
        rules.garak = self.garak;
        rules.opponent_foul = self.opponent_foul;
        rules.foul_penalty = self.foul_penalty;
        rules.finishing_shots = self.finishing_shots;
        rules.clock_s = self.clock_s;
        rules.cue_error = self.cue_error;
        rules.real_time = self.real_time;
        rules.no_aim_line = self.no_aim_line;
        rules.check().map(|()| rules)
    }
}

pub(crate) fn level() -> impl TypedValueParser<Value = Level> {
    by_name(&["easy", "normal", "hard", "max"])
}

/// One of an enum's values, spelled as in the protocol. `names` are for the help and the error.
pub(crate) fn by_name<T>(names: &'static [&'static str]) -> impl TypedValueParser<Value = T>
where
    T: DeserializeOwned + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(names).try_map(|name| serde_json::from_value(name.into()))
}

fn encoding() -> impl TypedValueParser<Value = Encoding> {
    PossibleValuesParser::new(["msgpack", "json"])
        .map(|name| if name == "json" { Encoding::Json } else { Encoding::MessagePack })
}
