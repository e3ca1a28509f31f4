//! The loop that waits for keys and for the server, until the player leaves.

use std::time::Duration;

use carom_client::Error;
use carom_shared::room::{Phase, RoomCode};

use super::state::{Exit, Room};
use crate::terminal::console::Console;
use crate::terminal::keys::Typed;
use crate::terminal::online::refusals::{self, ends_the_seat};
use crate::terminal::online::seats::KeptSeat;
use crate::terminal::online::{search, standing};
use crate::terminal::words::t;

impl Room {
    /// Gives the room that the player leaves for, if they answer a call.
    pub(in crate::terminal::online) async fn run(
        mut self,
        console: &mut Console,
    ) -> anyhow::Result<Option<RoomCode>> {
        let mut counting = Box::pin(search::queues(self.server.clone(), Duration::ZERO));
        loop {
            console.parting = standing::replay_link(&self.client).or(console.parting.take());
            if let Some(view) = &mut self.view {
                view.coach.seat = standing::coached_seat(&self.client);
                view.advance();
            }
            self.members.follow(&self.client);
            let has_more_to_tell = self.tell_the_others();
            console.draw(|frame| self.draw(frame))?;
            let is_moving = self.is_rolling() || has_more_to_tell;
            let input = tokio::select! {
                input = console.input(is_moving) => input?,
                queues = &mut counting, if search::is_searching(&self.client) => {
                    self.waiting.queues = queues;
                    counting.set(search::queues(self.server.clone(), search::COUNT_EVERY));
                    continue;
                }
                heard = self.members.hear() => {
                    heard.unwrap_or_else(|error| self.warn(refusals::error(&error)));
                    continue;
                }
                () = self.calls.hear() => continue,
                update = self.client.next() => {
                    match update {
                        Ok(update) => self.hear(update),
                        Err(error) => return Err(self.stopped(error).into()),
                    }
                    continue;
                }
            };
            if let Some(chat) = &mut self.chat {
                match chat.take(input) {
                    Typed::More => continue,
                    Typed::Cancelled => {}
                    Typed::Done(text) => self.say(&text),
                }
                self.chat = None;
            } else if let Some(exit) = console.command(input).and_then(|key| self.press(key)) {
                self.leave(console).await?;
                return Ok(if let Exit::Called(room) = exit { Some(room) } else { None });
            }
        }
    }

    fn stopped(self, error: Error) -> Error {
        self.seat.filter(|_| ends_the_seat(&error)).into_iter().for_each(KeptSeat::forget);
        error
    }

    async fn leave(self, console: &mut Console) -> anyhow::Result<()> {
        // A booked seat is kept until its match starts, and the lobby leads back to it.
        if self.is_booked() && self.client.state().phase == Phase::Waiting {
            self.seat.into_iter().for_each(KeptSeat::forget);
        } else if self.client.player().is_some()
            && let Some(left) = console.wait(t("Leaving…", "나가는 중…"), self.client.leave()).await?
        {
            left?;
            self.seat.into_iter().for_each(KeptSeat::forget);
        }
        Ok(())
    }
}
