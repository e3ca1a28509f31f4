//! What choosing or changing a row does.

use carom_client::{Club, PairLink, RoomLink, Server, new_token};
use carom_shared::carom::{Match, Preset};
use carom_shared::game::Game;
use carom_shared::protocol::{Create, Entry, Guest, Quick};
use carom_shared::room::{MAX_NAME_CHARS, Name, RoomCode, Seating};
use serde_json::json;

use super::state::{Item, Lobby};
use crate::keyring::Who;
use crate::terminal::console::Console;
use crate::terminal::keys::Field;
use crate::terminal::online::entering::{join, join_friend, open, stay, visit};
use crate::terminal::online::listing::has_free_seat;
use crate::terminal::online::options::stepped_target;
use crate::terminal::online::refusals;
use crate::terminal::page::cycled;
use crate::terminal::words::{t, tr};

const MAX_LINK_CHARS: usize = 500;

impl Lobby<'_> {
    pub(super) async fn choose(&mut self, console: &mut Console) -> anyhow::Result<()> {
        let mut guest = Guest::new(self.name.clone());
        guest.setup = Some(json!(self.setup));
        match self.menu.0 {
            Item::Create => {
                visit(console, &self.server, Entry::Create(self.create(self.seating, guest))).await?
            }
            Item::Challenge => {
                let Some(rival) = self.presence.as_ref().and_then(|presence| presence.chosen(&[])) else {
                    return Ok(());
                };
                let seating = if self.seating == Seating::One { Seating::Two } else { self.seating };
                self.challenge(console, &rival.name, self.create(seating, guest)).await?;
            }
            Item::Bot => {
                let Some(bot) = self.residents.chosen() else { return Ok(()) };
                let mut create = self.create(Seating::Two, guest);
                (create.rated, create.rules) = (false, Some(json!(self.rules.fitted(Seating::Two))));
                self.challenge(console, &bot.name, create).await?;
            }
            Item::Answer(room) | Item::Accept(room) | Item::Return(room) => {
                join(console, &self.server, room, None, Guest::new(guest.name)).await?;
            }
            Item::Quick => {
                let seating = if self.seating == Seating::TwoVsTwo { self.seating } else { Seating::Two };
                let mut quick = Quick::new(new_token(), seating, guest);
                quick.rules = Some(json!(self.rules));
                visit(console, &self.server, Entry::Quick(quick)).await?;
            }
            Item::Room(room)
                if self.listed.items.iter().any(|r| r.charter.code == room && has_free_seat(r)) =>
            {
                join(console, &self.server, room, None, Guest::new(guest.name)).await?;
            }
            Item::Room(room) => visit(console, &self.server, Entry::Watch { room }).await?,
            Item::Join | Item::Watch => self.field = Some(Field::new(MAX_LINK_CHARS)),
            Item::Name => self.field = Some(Field::new(MAX_NAME_CHARS)),
            Item::TurnPage => self.after = self.listed.next.clone(),
            Item::Rule(_) | Item::Seats | Item::Target | Item::Public | Item::Rated => self.change(1),
        }
        Ok(())
    }

    pub(super) async fn answer_call(&self, console: &mut Console) -> anyhow::Result<()> {
        let Some(call) = self.presence.as_ref().and_then(|presence| presence.account.calls.first()) else {
            return Ok(());
        };
        join(console, &self.server, call.room, None, Guest::new(self.name.clone())).await
    }

    async fn challenge(&self, console: &mut Console, name: &str, create: Create) -> anyhow::Result<()> {
        let Some(mut room) = open(console, &self.server, Entry::Create(create)).await? else { return Ok(()) };
        room.challenge(name.to_owned());
        stay(console, &self.server, room).await
    }

    fn create(&self, seating: Seating, guest: Guest) -> Create {
        let mut create = Create::new(new_token(), seating);
        (create.public, create.rated) = (self.is_public, self.is_rated);
        (create.rules, create.player) = (Some(json!(self.rules)), Some(guest));
        create
    }

    pub(super) async fn submit(&mut self, console: &mut Console, text: &str) -> anyhow::Result<()> {
        let server_of = |linked: &Option<Server>| self.flags.member_of(Who::Person, linked.as_ref());
        // It is longer than a row, so a copy from another terminal has a break in it.
        let pair = text.parse::<PairLink>().or_else(|_| text.replace(' ', "").parse());
        if let (Item::Join, Ok(link)) = (self.menu.0, pair) {
            return join_friend(console, &server_of(&link.server), &link, self.name.clone()).await;
        }
        match (self.menu.0, text.parse::<RoomLink>()) {
            (Item::Name, _) => match Name::typed(text) {
                Ok(name) => self.name = name,
                Err(error) => self.notice = refusals::text(&error),
            },
            (Item::Join, Ok(link)) => {
                join(console, &server_of(&link.server), link.code, link.token, Guest::new(self.name.clone()))
                    .await?
            }
            (_, Ok(link)) => {
                visit(console, &server_of(&link.server), Entry::Watch { room: link.code }).await?
            }
            (_, Err(_)) => {
                self.notice = tr!(
                    "A room's code is 8 letters and digits, such as 7GQ2M4XD.",
                    "방 코드는 7GQ2M4XD처럼 영문과 숫자 8자입니다."
                )
            }
        }
        Ok(())
    }

    pub(super) fn change(&mut self, step: i32) {
        match self.menu.0 {
            Item::Rule(rule) => {
                let rules = rule.stepped(self.rules, self.seating, step);
                (self.setup, self.rules) = (Match::carry_setup(&self.rules, &rules, &self.setup), rules);
            }
            Item::Seats => {
                let preset = Preset::of(&self.rules, self.seating);
                self.seating = cycled(Seating::ALL, self.seating, step);
                self.rules =
                    preset.map_or(self.rules.fitted(self.seating), |preset| preset.rules(self.seating));
            }
            Item::Target => self.setup.target = stepped_target(self.rules.game, self.setup.target, step),
            Item::Public => self.is_public ^= true,
            Item::Rated => self.is_rated ^= true,
            Item::Challenge => self.presence.iter_mut().for_each(|presence| presence.step(&[], step)),
            Item::Bot => self.residents.step(step),
            _ => {}
        }
    }

    pub(super) async fn decline(&self, console: &mut Console, room: RoomCode) -> anyhow::Result<()> {
        let club = Club::of(&self.server);
        console.wait(t("Declining…", "거절하는 중…"), club.end_challenges(room)).await?.transpose()?;
        Ok(())
    }
}
