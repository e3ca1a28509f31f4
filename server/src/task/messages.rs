//! Answering a client's messages.

use bytes::Bytes;
use carom_shared::game::Game;
use carom_shared::protocol::{ChatLine, ClientMessage, Code, Refusal, ServerMessage};
use carom_shared::room::{Cause, Command, PlayerId};
use serde::Deserialize;

use super::audience::tell;
use super::room_task::RoomTask;
use crate::limits;
use crate::outbox::Outbox;

/// The largest integer that JavaScript can hold.
const MAX_COMMAND_NUMBER: u64 = (1 << 53) - 1;

/// What can still be read of a command that is otherwise malformed.
#[derive(Deserialize)]
struct Numbered {
    n: u64,
}

impl<G: Game> RoomTask<G> {
    pub(super) async fn read(&mut self, outbox: &Outbox, frame: &Bytes) {
        let Some(player) = self.audience.find(outbox).map(|listener| listener.player) else {
            // It was sent before its sender was moved.
            let onward = outbox.onward().filter(|_| !outbox.is_closed());
            return drop(onward.map(|onward| onward.try_send(frame.clone())));
        };
        let answered = match outbox.encoding().decode(frame) {
            Ok(message) => self.answer(outbox, player, message).await,
            Err(error) => Err(error.into()),
        };
        outbox.bypass().note_read();
        // A command whose fate is in doubt gets no answer: the client asks again once the room is back.
        if let Err(refusal) = answered
            && self.farewell.is_none()
        {
            self.refuse(outbox, outbox.encoding().decode(frame).ok().map(|Numbered { n }| n), refusal);
        }
    }

    async fn answer(
        &mut self,
        outbox: &Outbox,
        player: Option<PlayerId>,
        message: ClientMessage<G>,
    ) -> Result<(), Refusal> {
        let seated = || {
            player.ok_or_else(|| {
                Refusal::new(Code::NOT_SEATED, "you are watching; only a seated player can do that")
            })
        };
        match message {
            ClientMessage::Command { n, command } => {
                self.command(outbox, Cause { player: seated()?, n }, &command).await?
            }
            ClientMessage::Chat { text } => {
                let now_ms = self.now_ms();
                let speaker = self.room.allow_chat(seated()?, now_ms)?;
                let (player, name) = (speaker.id, speaker.name.clone());
                self.chat.add(ChatLine::new(player, name.clone(), text.clone()));
                self.audience.offer(&ServerMessage::<G>::Chat { player, name, text });
            }
            ClientMessage::Signal { signal } => self.pass_signal(outbox, seated()?, signal),
            ClientMessage::Seen { seq } => {
                player.into_iter().for_each(|player| self.room.note_seen(player, seq))
            }
            ClientMessage::Here => player.into_iter().for_each(|player| self.room.note_here(player)),
            _ => tell(outbox, &ServerMessage::<G>::Pong { now_ms: self.now_ms() }),
        }
        Ok(())
    }

    async fn command(&mut self, outbox: &Outbox, by: Cause, command: &Command<G>) -> Result<(), Refusal> {
        if !(1..=MAX_COMMAND_NUMBER).contains(&by.n) {
            return Err(Refusal::out_of_range("a command's number must be from 1 to 2^53 - 1"));
        }
        if self.room.state().player(by.player).is_some_and(|player| by.n <= player.last_n) {
            tell(outbox, &ServerMessage::<G>::Repeat { n: by.n });
            return Ok(());
        }
        self.count_command(by.player);
        let moment = self.moment();
        let changes = self.decide(moment, by.player, command).await?;
        self.check_restless(by.player, command)?;
        self.check_pace(&changes, moment.now_ms)?;
        self.commit(moment, Some(by), changes, Vec::new()).await
    }

    fn refuse(&mut self, outbox: &Outbox, n: Option<u64>, refusal: Refusal) {
        tracing::debug!(code = %refusal.code, "refused");
        metrics::counter!("carom_refusals_total", "code" => refusal.code.to_string()).increment(1);
        let now_ms = self.now_ms();
        let Some(listener) = self.audience.find(outbox) else { return };
        if refusal.retry_after_ms.is_none() && listener.refusals.take(limits::REFUSALS, now_ms).is_err() {
            let message = format!(
                "more than {} messages were refused in a short time; the last: {refusal}",
                limits::REFUSALS.count
            );
            return outbox.close(Refusal::new(Code::TOO_MANY_REFUSALS, message));
        }
        tell(outbox, &ServerMessage::<G>::Refused { n, refusal });
    }
}
