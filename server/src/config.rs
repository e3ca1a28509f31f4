//! The server's flags.

mod backups;
mod https;

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use carom_shared::game::Charset;
use carom_shared::protocol::Password;
use clap::builder::{BoolishValueParser, NonEmptyStringValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, CommandFactory, FromArgMatches, Parser, value_parser};
use ipnet::IpNet;
use url::Url;

use self::backups::BackupFlags;
use self::https::HTTPS_PORT;
pub(crate) use self::https::HttpsFlags;
use crate::environment::{variable, without_return};
use crate::sheets::{HouseRules, SheetFolder};

/// An authoritative server for four-ball and three-cushion billiards.
#[derive(Debug, Clone, Parser)]
#[command(name = "carom-server", version)]
pub(crate) struct Config {
    /// Where players connect. 0.0.0.0:8080 opens the server to the network
    #[arg(long, env = "CAROM_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:8080")]
    pub(crate) listen: SocketAddr,

    /// A SQLite file, a postgres:// URL to join a cluster, or :memory: to keep nothing [default: carom/carom.db in the user's data folder]
    #[arg(long, env = "CAROM_DATABASE", value_name = "PATH|URL", hide_env_values = true)]
    pub(crate) database: Option<PathBuf>,

    /// Where other nodes reach this one [default: the listening address]
    #[arg(long, env = "CAROM_ADVERTISE", value_name = "URL", value_parser = node_address)]
    pub(crate) advertise: Option<Url>,

    /// Copies this SQLite file into the empty PostgreSQL --database, and exits
    #[arg(long, env = "CAROM_IMPORT_SQLITE", value_name = "PATH")]
    pub(crate) import_sqlite: Option<PathBuf>,

    /// Works members' totals out again, checks them against the records, mends any difference, and exits
    #[arg(long, conflicts_with = "import_sqlite")]
    pub(crate) rebuild_totals: bool,

    /// The address at which players reach this server, for invitations
    #[arg(long, env = "CAROM_PUBLIC_URL", value_name = "URL", value_parser = web_address)]
    pub(crate) public_url: Option<Url>,

    /// A word that every client must give. The variable keeps it out of the process list
    #[arg(long, env = "CAROM_PASSWORD", value_name = "WORD", hide_env_values = true)]
    #[arg(value_parser = NonEmptyStringValueParser::new().map(Password::from))]
    pub(crate) password: Option<Password>,

    /// Serves the browser's page from this folder, as scripts/build-page makes it
    #[arg(long, env = "CAROM_PAGE_DIR", value_name = "DIR", value_parser = page_dir)]
    pub(crate) page_dir: Option<PathBuf>,

    /// A folder of designers' sheets that new rooms of that game begin with, such as arena=sheets
    #[arg(long = "sheets", env = "CAROM_SHEETS", value_name = "KIND=DIR", value_parser = SheetFolder::parse)]
    sheet_folders: Vec<SheetFolder>,

    /// The character set of sheets that are not in Unicode, such as cp949 for Korean Excel's plain CSV
    #[arg(long, env = "CAROM_CHARSET", value_name = "LABEL")]
    charset: Option<Charset>,

    /// What those folders hold.
    #[arg(skip)]
    pub(crate) sheets: Vec<HouseRules>,

    /// Serves /metrics and the operator's controls here. It asks for no password, so keep it private
    #[arg(long, env = "CAROM_ADMIN_LISTEN", value_name = "ADDR")]
    pub(crate) admin_listen: Option<SocketAddr>,

    /// Writes the log as JSON, one object a line. RUST_LOG sets the level
    #[arg(long, env = "CAROM_LOG_JSON", value_parser = BoolishValueParser::new())]
    pub(crate) log_json: bool,

    /// Deletes finished matches after this many days [default: never]
    #[arg(long, env = "CAROM_KEEP_DAYS", value_name = "DAYS", value_parser = value_parser!(u32).range(1..))]
    pub(crate) keep_days: Option<u32>,

    /// Who may become a member
    #[arg(long, env = "CAROM_SIGN_UP", value_name = "WHO", default_value = "open", ignore_case = true)]
    #[arg(help_heading = "Members")]
    pub(crate) sign_up: SignUpPolicy,

    /// Keeps guests from seats. They can still watch
    #[arg(long, env = "CAROM_MEMBERS_ONLY", value_parser = BoolishValueParser::new(), help_heading = "Members")]
    pub(crate) members_only: bool,

    /// In how many innings a member should reach their handicap
    #[arg(long, env = "CAROM_HANDICAP_INNINGS", value_name = "N", default_value_t = 30)]
    #[arg(value_parser = value_parser!(u32).range(1..=200), help_heading = "Members")]
    pub(crate) handicap_innings: u32,

    /// The most matches that the bots' ladder starts in an hour. 0 turns it off
    #[arg(long, env = "CAROM_LADDER_MATCHES_PER_HOUR", value_name = "N", default_value_t = 120)]
    #[arg(value_parser = value_parser!(u32).range(..=3_600), help_heading = "Members")]
    pub(crate) ladder_matches_per_hour: u32,

    /// A proxy, by address or range, whose X-Forwarded-For is believed
    #[arg(long, env = "CAROM_TRUSTED_PROXY", value_name = "IP[/BITS]", value_delimiter = ',', value_parser = ip_range)]
    #[arg(help_heading = "Limits")]
    pub(crate) trusted_proxy: Vec<IpNet>,

    /// Another site whose pages may connect
    #[arg(long, env = "CAROM_ALLOW_ORIGIN", value_name = "URL", value_delimiter = ',', value_parser = web_address)]
    #[arg(help_heading = "Limits")]
    pub(crate) allow_origin: Vec<Url>,

    /// Lifts every per-address limit, for a load test
    #[arg(long, env = "CAROM_NO_ADDRESS_LIMITS", value_parser = BoolishValueParser::new(), help_heading = "Limits")]
    pub(crate) no_address_limits: bool,

    /// Connections in all
    #[arg(long, env = "CAROM_MAX_SOCKETS", value_name = "N", default_value_t = 20_000)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_sockets: u32,

    /// Rooms in memory at once
    #[arg(long, env = "CAROM_MAX_ROOMS", value_name = "N", default_value_t = 5_000)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_rooms: u32,

    /// WebSockets from one address
    #[arg(long, env = "CAROM_MAX_SOCKETS_PER_ADDRESS", value_name = "N", default_value_t = 512)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_sockets_per_address: u32,

    /// Other HTTP connections from one address
    #[arg(long, env = "CAROM_MAX_CONNECTIONS_PER_ADDRESS", value_name = "N", default_value_t = 1_024)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_connections_per_address: u32,

    /// Rooms in memory that one address has made or loaded
    #[arg(long, env = "CAROM_MAX_ROOMS_PER_ADDRESS", value_name = "N", default_value_t = 128)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_rooms_per_address: u32,

    /// Hellos a second from one address. Two minutes' worth may come at once
    #[arg(long, env = "CAROM_MAX_HELLOS_PER_ADDRESS", value_name = "N", default_value_t = 5)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_hellos_per_address: u32,

    /// Messages a second from one address, of which a command counts as five. Beyond that its sockets are read more slowly
    #[arg(long, env = "CAROM_MAX_MESSAGES_PER_ADDRESS", value_name = "N", default_value_t = 2_000)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_messages_per_address: u32,

    /// Requests to /api a second from one address. Ten seconds' worth may come at once
    #[arg(long, env = "CAROM_MAX_REQUESTS_PER_ADDRESS", value_name = "N", default_value_t = 100)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_requests_per_address: u32,

    /// Rematches a second in one address's rooms
    #[arg(long, env = "CAROM_MAX_REMATCHES_PER_ADDRESS", value_name = "N", default_value_t = 10)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_rematches_per_address: u32,

    /// Mebibytes of match records a day from one address's rooms, after which it can start no match
    #[arg(long, env = "CAROM_MAX_STORED_MIB_PER_ADDRESS", value_name = "MIB", default_value_t = 256)]
    #[arg(value_parser = count(), help_heading = "Limits")]
    pub(crate) max_stored_mib_per_address: u32,

    #[command(flatten)]
    pub(crate) https: HttpsFlags,

    #[command(flatten)]
    pub(crate) backups: BackupFlags,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum SignUpPolicy {
    /// Anyone who can reach the server
    Open,
    /// Only those who have an organiser's invitation
    Invite,
}

impl Config {
    /// Reads this process's flags and variables, or exits with the help or with what is wrong.
    pub(crate) fn read() -> Self {
        let words = std::env::args_os().map(without_return);
        let matches = Self::command().mut_args(with_tidy_variable).get_matches_from(words);
        let names_listen = matches.value_source("listen") == Some(ValueSource::CommandLine)
            || variable("CAROM_LISTEN").is_some();
        let config = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        let config = config.with_domain(names_listen);
        if let Err(cause) = config.https.check(config.public_url.as_ref()).and(config.backups.check()) {
            clap::Error::raw(ErrorKind::ArgumentConflict, format!("{cause}\n")).exit();
        }
        config.with_sheets()
    }

    /// Fills in what `--domain` implies.
    fn with_domain(mut self, names_listen: bool) -> Self {
        if self.https.domain.is_some() && !names_listen {
            self.listen = (Ipv4Addr::UNSPECIFIED, HTTPS_PORT).into();
        }
        Self { public_url: self.public_url.or(self.https.implied_url()), ..self }
    }

    /// Reads the sheets, which takes two flags. Bad ones end the program as a bad flag does.
    fn with_sheets(self) -> Self {
        let sheets: Result<_, _> =
            self.sheet_folders.iter().map(|folder| folder.read(self.charset)).collect();
        let refuse = |cause: String| clap::Error::raw(ErrorKind::ValueValidation, cause + "\n").exit();
        Self { sheets: sheets.unwrap_or_else(refuse), ..self }
    }
}

/// clap takes a variable just as it is, so one that needs tidying is handed over as the flag's default.
fn with_tidy_variable(flag: Arg) -> Arg {
    let Some(name) = flag.get_env().filter(|name| variable(name) != std::env::var_os(name)) else {
        return flag;
    };
    let Some(value) = variable(name) else { return flag.env(None) };
    // It may be a password. A switch's default is never shown, and may not be hidden.
    let takes_value = flag.get_action().takes_values();
    flag.env(None).default_value(&*value.leak()).hide_default_value(takes_value)
}

fn count() -> impl TypedValueParser<Value = u32> {
    value_parser!(u32).range(1..=10_000_000)
}

fn web_address(text: &str) -> Result<Url, &'static str> {
    let is_plain = |url: &Url| {
        ["http", "https"].contains(&url.scheme()) && url.query().is_none() && url.fragment().is_none()
    };
    text.parse().ok().filter(is_plain).ok_or("expected an address such as https://carom.example.org")
}

fn page_dir(text: &str) -> Result<PathBuf, &'static str> {
    let dir = Some(PathBuf::from(text)).filter(|dir| dir.join("index.html").is_file());
    dir.ok_or("it holds no index.html; scripts/build-page makes such a folder at web/dist")
}

fn node_address(text: &str) -> Result<Url, &'static str> {
    web_address(text)
        .ok()
        .filter(|url| url.scheme() == "http")
        .ok_or("expected an address such as http://10.0.0.5:8080")
}

fn ip_range(text: &str) -> Result<IpNet, &'static str> {
    let text = text.trim();
    text.parse()
        .or(text.parse::<IpAddr>().map(IpNet::from))
        .or(Err("expected an address such as 127.0.0.1 or a range such as 10.0.0.0/8"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_domain_implies_the_ports_and_the_public_url() {
        let site = "https://carom.example/";
        for (flags, listen, redirect, public_url) in [
            ("", "0.0.0.0:443", Some("0.0.0.0:80"), site),
            ("--listen [::]:443", "[::]:443", Some("[::]:80"), site),
            ("--redirect-listen off", "0.0.0.0:443", None, site),
            ("--listen 127.0.0.1:8080", "127.0.0.1:8080", None, site),
            ("--listen [::]:8443 --redirect-listen [::]:8080", "[::]:8443", Some("[::]:8080"), site),
            ("--public-url https://a.example", "0.0.0.0:443", Some("0.0.0.0:80"), "https://a.example/"),
        ] {
            let words = format!("carom-server --domain carom.example {flags}");
            let config = Config::parse_from(words.split_whitespace()).with_domain(flags.contains("--listen"));
            assert_eq!(config.listen.to_string(), listen);
            assert_eq!(config.https.redirect_address(config.listen), redirect.map(|it| it.parse().unwrap()));
            assert_eq!(config.public_url.unwrap().as_str(), public_url);
        }
    }
}
