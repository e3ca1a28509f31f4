//! The messages after the hello.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Refusal;
use crate::game::Game;
use crate::room::{ChatText, Command, Event, Name, PlayerId, RoomCode, RoomState};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "", tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ClientMessage<G: Game> {
    /// Answered by an event that names `n`, by `refused`, or by `repeat`.
    Command {
        /// Greater than that of the player's last accepted command; otherwise this is a repeat.
        n: u64,
        #[serde(flatten)]
        command: Command<G>,
    },
    Chat {
        text: ChatText,
    },
    Signal {
        signal: G::Signal,
    },
    /// The player's screen has shown, or skipped, everything up to this event.
    Seen {
        seq: u64,
    },
    Ping,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "", tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ServerMessage<G: Game> {
    /// The answer to an accepted hello.
    Welcome(Welcome<G>),
    Event(Event<G>),
    Refused {
        /// The command's number, if one could be read.
        n: Option<u64>,
        #[serde(flatten)]
        refusal: Refusal,
    },
    /// That command was accepted before, and has not acted again.
    Repeat {
        n: u64,
    },
    Chat {
        player: PlayerId,
        name: Name,
        text: ChatText,
    },
    Signal {
        player: PlayerId,
        signal: G::Signal,
    },
    Pong {
        now_ms: u64,
    },
    /// The last message. Reconnect only if it has `retry_after_ms`.
    Closed(Refusal),
    /// From a later release.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Welcome<G: Game> {
    pub room: RoomCode,
    /// The invitation, if the server was told its public address.
    pub link: Option<String>,
    /// The physics version that plays this room's matches.
    pub physics: u32,
    /// None for a spectator.
    pub player: Option<PlayerId>,
    /// The number of that player's last accepted command.
    pub last_n: u64,
    /// Room time.
    pub now_ms: u64,
    /// The whole state, unless `missed` brings the client up to date.
    pub snapshot: Option<Box<RoomState<G>>>,
    /// The events after the hello's `after`.
    pub missed: Vec<Event<G>>,
}

impl<G: Game> Welcome<G> {
    /// With neither snapshot nor missed events yet.
    pub fn new(state: &RoomState<G>, player: Option<PlayerId>, now_ms: u64) -> Self {
        let last_n = player.and_then(|id| state.player(id)).map_or(0, |player| player.last_n);
        Self {
            room: state.charter.code,
            link: None,
            physics: G::needs(&state.rules).physics,
            player,
            last_n,
            now_ms,
            snapshot: None,
            missed: Vec::new(),
        }
    }
}
