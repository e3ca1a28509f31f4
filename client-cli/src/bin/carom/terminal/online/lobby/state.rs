//! What the lobby keeps: its menu, its settings and its lists.

use std::time::Instant;

use carom_client::Server;
use carom_shared::carom::{Match, Rules, Setup};
use carom_shared::game::Game;
use carom_shared::protocol::{Page, RoomSummary};
use carom_shared::room::{Name, RoomCode, Seating};

use crate::flags::ServerFlags;
use crate::keyring::Who;
use crate::terminal::keys::Field;
use crate::terminal::online::options::Rule;
use crate::terminal::online::presence::Presence;
use crate::terminal::online::residents::Residents;
use crate::terminal::page::Menu;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    /// A tournament's call.
    Answer(RoomCode),
    /// A challenge that has come.
    Accept(RoomCode),
    Return(RoomCode),
    Create,
    Quick,
    Join,
    Watch,
    Challenge,
    Bot,
    Name,
    Rule(Rule),
    Seats,
    Target,
    Public,
    Rated,
    Room(RoomCode),
    TurnPage,
}

pub(in crate::terminal::online) struct Lobby<'a> {
    pub(super) flags: &'a ServerFlags,
    pub(super) server: Server,
    pub(super) name: Name,
    pub(super) rules: Rules,
    pub(super) setup: Setup,
    pub(super) seating: Seating,
    pub(super) is_public: bool,
    pub(super) is_rated: bool,
    /// None for a guest.
    pub(super) presence: Option<Presence>,
    pub(super) residents: Residents,
    pub(super) listed_at: Instant,
    /// The cursor of the page that is shown.
    pub(super) after: Option<String>,
    pub(super) listed: Page<RoomSummary>,
    pub(super) menu: Menu<Item>,
    pub(super) field: Option<Field>,
    pub(super) notice: String,
}

impl<'a> Lobby<'a> {
    pub(in crate::terminal::online) fn new(flags: &'a ServerFlags, name: Name, rules: Rules) -> Self {
        Self {
            flags,
            server: flags.member(Who::Person),
            name,
            rules,
            setup: Match::default_setup(&rules),
            seating: Seating::default(),
            is_public: false,
            is_rated: false,
            presence: None,
            residents: Residents::default(),
            listed_at: Instant::now(),
            after: None,
            listed: Page::new(Vec::new(), None),
            menu: Menu(Item::Create),
            field: None,
            notice: String::new(),
        }
    }
}
