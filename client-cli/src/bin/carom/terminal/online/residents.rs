//! The bots that are online, one of which anyone can play from the lobby.

use carom_shared::club::Resident;

use crate::names::marked;
use crate::terminal::page::{cycled, setting};
use crate::terminal::words::{t, tr};

#[derive(Default)]
pub(super) struct Residents {
    bots: Vec<Resident>,
    /// By name, so that it stays put while others come and go.
    chosen: Option<String>,
}

impl Residents {
    pub(super) fn take(&mut self, mut bots: Vec<Resident>) {
        bots.retain(|bot| !bot.residence.games.is_empty());
        self.chosen = self.chosen().map(|bot| bot.name.clone());
        self.bots = bots;
    }

    pub(super) fn chosen(&self) -> Option<&Resident> {
        self.bots.iter().find(|bot| Some(&bot.name) == self.chosen.as_ref()).or(self.bots.first())
    }

    pub(super) fn step(&mut self, step: i32) {
        let bots = Vec::from_iter(&self.bots);
        self.chosen = self.chosen().map(|bot| cycled(&bots, bot, step).name.clone());
    }

    /// None if no bot is online.
    pub(super) fn row(&self) -> Option<String> {
        let (bot, count) = (self.chosen()?, self.bots.len());
        let rating = bot.rating.map(|rating| format!(" {rating}")).unwrap_or_default();
        let busy = if bot.residence.free == 0 { t(", busy", ", 경기 중") } else { "" };
        let row = setting(t("Play a bot", "봇과 대전"), format!("{}{rating}{busy}", marked(&bot.name, true)));
        Some(tr!("{row}  Online: {count}", "{row}  접속 중: {count}"))
    }
}
