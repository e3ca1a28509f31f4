//! The messages after the hello.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::Refusal;
use crate::game::Game;
use crate::room::{ChatText, Command, Event, Name, PlayerId, RoomCode, RoomState};

/// What a client may send after its hello.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "", tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ClientMessage<G: Game> {
    /// Asks for a change. The answer is an event that names `n`, or `refused`, or `repeat`.
    Command {
        /// The command's number. Unless it is above that of the player's last accepted one, this is a repeat.
        n: u64,
        /// What the player asks of the room or of its match.
        #[serde(flatten)]
        command: Command<G>,
    },
    /// Says something to everyone in the room. The room remembers the last lines, but stores none.
    Chat {
        /// One line of up to 280 characters, counted in NFC, of which one must be visible.
        #[serde(deserialize_with = "crate::base::typed")]
        text: ChatText,
    },
    /// Sends the others a passing hint, such as live aim. It is not stored.
    Signal {
        /// The hint, in the form that the game defines.
        signal: G::Signal,
    },
    /// Says that the player's screen has shown, or skipped, everything up to an event.
    Seen {
        /// The number of that event.
        seq: u64,
    },
    /// Asks for a `pong`, to learn that the connection is alive.
    Ping,
    /// Answers a `roll-call`.
    Here,
}

/// What a server may send to a client.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "", tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ServerMessage<G: Game> {
    /// The answer to an accepted hello. Another comes, with a snapshot, when quick match moves the player.
    Welcome(Welcome<G>),
    /// Something changed in the room. It was stored before it was sent.
    Event(Event<G>),
    /// One of the client's messages was turned down. The socket stays open.
    Refused {
        /// The command's number, if one could be read.
        n: Option<u64>,
        /// Why the message was turned down.
        #[serde(flatten)]
        refusal: Refusal,
    },
    /// A command was accepted before, and has not acted again.
    Repeat {
        /// The number of the repeated command.
        n: u64,
    },
    /// A player said something to the room.
    Chat {
        /// The id of the player who spoke.
        player: PlayerId,
        /// The name of the player who spoke.
        name: Name,
        /// What they said, as one line.
        text: ChatText,
    },
    /// A player sent a passing hint, such as live aim.
    Signal {
        /// The id of the player who sent it.
        player: PlayerId,
        /// The hint, in the form that the game defines.
        signal: G::Signal,
    },
    /// The answer to a `ping`.
    Pong {
        /// The time now, in milliseconds on the room's own clock.
        now_ms: u64,
    },
    /// Asks for a `here`, so that a quick match starts with nobody whose connection has died unnoticed.
    RollCall,
    /// The number of spectators has changed. It comes at most once a second, if the hello asked for it.
    Spectators {
        /// How many are watching now.
        count: u32,
    },
    /// This socket is relayed, and another may reach the room directly. It comes only if the hello asked for it.
    Shortcut {
        /// What to dial with, as in `/ws?route=7`.
        route: u32,
    },
    /// The socket's last message, which says why it closes. Reconnect only if it has `retry_after_ms`.
    Closed(Refusal),
    /// A message from a later release, which a client should ignore.
    #[serde(other)]
    #[schemars(skip)]
    Unknown,
}

/// Tells a client which room it has entered, who it is there, and how the room stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(bound = "")]
#[non_exhaustive]
pub struct Welcome<G: Game> {
    /// The code by which others can join or watch the room.
    pub room: RoomCode,
    /// The link that invites others to the room, if the server was told its public address.
    pub link: Option<String>,
    /// The physics version that plays this room's matches.
    pub physics: u32,
    /// The client's id as a player in this room. A spectator has none.
    pub player: Option<PlayerId>,
    /// The number of this device's hold on the seat. A device that takes the seat later gets a higher one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<u64>,
    /// The number of that player's last accepted command.
    pub last_n: u64,
    /// The time now, in milliseconds on the room's own clock.
    pub now_ms: u64,
    /// The whole state, unless `missed` brings the client up to date.
    pub snapshot: Option<Box<RoomState<G>>>,
    /// The events since the hello's `after`. It is empty when there is a snapshot.
    pub missed: Vec<Event<G>>,
    /// The last lines of chat, oldest first. A client that reconnects may have heard some of them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub chat: Vec<ChatLine>,
    /// How many are watching, if the hello asked. A spectator is one of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spectators: Option<u32>,
    /// The name of the member whose key the client gave. A client that gave one should fail without this,
    /// since an earlier server ignores keys.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<Name>,
}

impl<G: Game> Welcome<G> {
    /// Starts a welcome to this room. The caller adds the link, and the snapshot or the missed events.
    pub fn new(state: &RoomState<G>, player: Option<PlayerId>, now_ms: u64) -> Self {
        let last_n = player.and_then(|id| state.player(id)).map_or(0, |player| player.last_n);
        Self {
            room: state.charter.code,
            link: None,
            physics: G::needs(&state.rules).physics,
            player,
            device: None,
            last_n,
            now_ms,
            snapshot: None,
            missed: Vec::new(),
            chat: Vec::new(),
            spectators: None,
            member: None,
        }
    }
}

/// Something that a player said before a client came in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ChatLine {
    /// The id of the player who spoke, who may have left since.
    pub player: PlayerId,
    /// The name of the player who spoke.
    pub name: Name,
    /// What they said, as one line.
    pub text: ChatText,
}

impl ChatLine {
    /// Puts a line together from the fields of a `chat` message.
    pub fn new(player: PlayerId, name: Name, text: ChatText) -> Self {
        Self { player, name, text }
    }
}
