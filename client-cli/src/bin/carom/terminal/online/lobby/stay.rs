//! The loop that waits for keys, and keeps the lists fresh.

use std::time::{Duration, Instant};

use carom_client::{Club, Error, PairLink, new_token};
use carom_shared::club::Resident;
use carom_shared::protocol::{Entry, Page, RoomSummary};
use ratatui::crossterm::event::KeyCode;

use super::state::{Item, Lobby};
use crate::terminal::console::Console;
use crate::terminal::keys::Typed;
use crate::terminal::online::entering::{join_friend, resume, visit};
use crate::terminal::online::presence::{self, Presence};
use crate::terminal::online::refusals::{self, ends_the_sign_in};
use crate::terminal::page::sideways;
use crate::terminal::words::t;

const LIST_EVERY: Duration = Duration::from_secs(4);

type Listed = (Page<RoomSummary>, Option<Presence>, Vec<Resident>);

impl Lobby<'_> {
    pub(in crate::terminal::online) async fn run(mut self, console: &mut Console) -> anyhow::Result<()> {
        // A wrong address, password or key ends the command here, with its sentence.
        let Some(listed) = console.wait(t("Connecting…", "연결하는 중…"), self.list(Duration::ZERO)).await?
        else {
            return Ok(());
        };
        self.take(listed?);
        let resumed = resume(console, &self.server, None).await;
        self.note(resumed.map(drop))?;
        let mut listing = Box::pin(self.list(Duration::ZERO));
        loop {
            console.draw(|frame| self.draw(frame))?;
            let input = tokio::select! {
                input = console.input(false) => input?,
                listed = &mut listing => {
                    let listed = listed.map(|listed| self.take(listed));
                    self.note(listed.map_err(Into::into))?;
                    listing.set(self.list(LIST_EVERY));
                    continue;
                }
            };
            let done = if let Some(field) = &mut self.field {
                let typed = field.take(input);
                self.field.take_if(|_| !matches!(typed, Typed::More));
                let Typed::Done(text) = typed else { continue };
                self.submit(console, &text).await
            } else {
                let Some(key) = console.command(input) else { continue };
                self.notice.clear();
                match (key.code, self.menu.0) {
                    (KeyCode::Char('q'), _) => return Ok(()),
                    (KeyCode::Char('w'), Item::Room(room)) => {
                        visit(console, &self.server, Entry::Watch { room }).await
                    }
                    (KeyCode::Char('f'), Item::Quick) => {
                        let link = PairLink::new(None, new_token(), self.rules, self.setup.target);
                        join_friend(console, &self.server, &link, self.name.clone()).await
                    }
                    (KeyCode::Char('x'), Item::Accept(room)) => self.decline(console, room).await,
                    (KeyCode::Char('j'), _) => self.answer_call(console).await,
                    (KeyCode::Enter, _) => self.choose(console).await,
                    (code, _) => {
                        self.menu.press(&self.rows(), code);
                        sideways(code).into_iter().for_each(|step| self.change(step));
                        continue;
                    }
                }
            };
            self.note(done)?;
            listing.set(self.list(Duration::ZERO));
        }
    }

    fn list(&self, delay: Duration) -> impl Future<Output = Result<Listed, Error>> + use<> {
        let (server, after) = (self.server.clone(), self.after.clone());
        async move {
            tokio::time::sleep(delay).await;
            let presence =
                if server.has_key() { Some(presence::ask(&Club::of(&server)).await?) } else { None };
            let rooms = server.rooms(after.as_deref()).await?;
            // An earlier server has no such list.
            Ok((rooms, presence, Club::of(&server).residents().await.unwrap_or_default()))
        }
    }

    fn take(&mut self, (rooms, presence, bots): Listed) {
        (self.listed, self.listed_at) = (rooms, Instant::now());
        self.residents.take(bots);
        self.presence = presence.map(|presence| presence.following(self.presence.as_ref()));
        let is_gone = self.rows().iter().all(|(item, _)| *item != Some(self.menu.0));
        if is_gone && matches!(self.menu.0, Item::Answer(_) | Item::Accept(_) | Item::Return(_) | Item::Bot) {
            self.menu.0 = Item::Create;
        }
    }

    /// What went wrong with a room is shown in the lobby. Any other error ends the command, as does the
    /// end of the member's key.
    fn note(&mut self, done: anyhow::Result<()>) -> anyhow::Result<()> {
        let Err(error) = done else { return Ok(()) };
        match error.downcast_ref() {
            Some(failure) if !ends_the_sign_in(failure) => self.notice = refusals::error(failure),
            _ => return Err(error),
        }
        Ok(())
    }
}
