//! The one path by which a room changes: number, store, apply, announce.

use bytes::Bytes;
use carom_shared::game::{Game, Moment};
use carom_shared::protocol::{Code, MatchSummary, Refusal, ServerMessage};
use carom_shared::room::{Cause, Change, Departure, Event, GRACE_MS, Phase, PlayerId, RoomEvent, RoomState};
use tokio::time::Instant;

use super::audience::Frames;
use super::barring::BARRED;
use super::listing::listing_of;
use super::room_task::RoomTask;
use super::snapshot;
use crate::clock::now_unix_s;
use crate::limits::{CATCH_UP_EVENTS, STALL_TIME};
use crate::mailbox::restarting;
use crate::packing::pack;
use crate::room::{Changes, Room};
use crate::store::{Append, AppendError, MatchResult, SeatToken, Snapshot};

impl<G: Game> RoomTask<G> {
    pub(super) async fn commit(
        &mut self,
        moment: Moment,
        by: Option<Cause>,
        mut changes: Changes<G>,
        mut tokens: Vec<SeatToken>,
    ) -> Result<(), Refusal> {
        self.check_every_node_can_play(&changes)?;
        if let [Change::Room(RoomEvent::Started { .. })] = changes[..] {
            Box::pin(self.give_handicaps(&mut changes, moment.now_ms)).await?;
        }
        // A search that lapses keeps its token, which then holds no seat.
        let lapsing = changes.iter().find_map(|change| match change {
            Change::Room(event) => self.room.lapses_by(event).map(|player| player.id),
            Change::Game(_) => None,
        });
        let held = self.tokens.iter().filter(|token| lapsing.is_some() && token.player == lapsing);
        tokens.extend(held.map(|token| SeatToken { player: None, ..*token }));
        tokens.extend(self.bar_by(&changes));

        let numbered = changes.into_iter().zip(self.room.state().seq + 1..);
        let messages: Vec<_> = numbered
            .map(|(change, seq)| ServerMessage::Event(Event::new(seq, moment.now_ms, by, change)))
            .collect();
        let frames: Vec<Bytes> = messages.iter().map(pack).collect();
        let mut append = append_of(&self.room, &messages, frames.clone(), tokens.clone());
        if let Some(result) = &mut append.result {
            Box::pin(self.add_members_result(result)).await?;
        }
        // The club keeps a result, and about as much again of what it changed.
        let result_bytes =
            append.result.as_ref().and_then(|it| it.of_members.as_ref()).map_or(0, |it| 2 * it.result.len());
        let (is_relisted, has_ended) = (append.listing.is_some(), append.result.is_some());

        let began = Instant::now();
        let stored = self.services.store.append(append).await;
        let took = began.elapsed();
        stored.map_err(|error| self.refusal_of(error))?;
        self.services.meters.note_commit(frames.len(), took);

        let frame_bytes = frames.iter().map(Bytes::len).sum::<usize>() + result_bytes;

        // In memory, a lapsed search's token goes on naming its player.
        for token in tokens.into_iter().filter(|token| token.player.is_some()) {
            self.tokens.retain(|old| old.hash != token.hash);
            self.tokens.push(token);
        }
        for ((message, event), frame) in messages.iter().zip(events(&messages)).zip(frames) {
            self.apply(event).await;
            if let Change::Room(RoomEvent::Rules { rules }) = &event.change {
                self.audience.close_those_lacking(&G::needs(rules).features);
            }
            lapsing.into_iter().for_each(|player| self.move_if_connected(player));
            self.last_frames.drain(..self.last_frames.len().saturating_sub(1));
            self.last_frames.push(frame.clone());
            self.audience.announce(Frames::new(message, Some(frame)));
            if let Change::Room(event) = &event.change {
                self.follow_up(event);
            }
        }
        if is_relisted {
            self.update_offer();
        }
        if has_ended || self.room.state().phase == Phase::Playing {
            self.bill(frame_bytes, has_ended);
        }
        if took >= STALL_TIME {
            self.note_stall();
        }
        Ok(())
    }

    fn follow_up(&mut self, event: &RoomEvent<G>) {
        self.chat.follow(event, self.room.state().charter.policy());
        match event {
            RoomEvent::Left { player, why } => {
                let is_known = |id| self.room.state().player(id).or(self.room.lapsed(id)).is_some();
                self.tokens.retain(|token| token.player.is_some_and(|id| id == BARRED || is_known(id)));
                let reason = match why {
                    Departure::Left => Refusal::new(Code::LEFT, "you have left the room"),
                    _ => Refusal::new(Code::REMOVED, "you were removed from the room"),
                };
                self.audience.close_player(*player, reason);
            }
            RoomEvent::Created { charter, .. } => {
                tracing::info!(kind = G::KIND, seating = %charter.seating, "room made")
            }
            RoomEvent::Joined { .. } => self.call_roll(),
            RoomEvent::Started { lineup, .. } => {
                tracing::info!(number = lineup.number, "match started");
                self.note_start(self.room.state().at_ms);
            }
            RoomEvent::Ended { outcome } => {
                tracing::info!(winner = outcome.winner, "match ended");
                metrics::counter!("carom_matches_total").increment(1);
                if self.room.state().charter.policy().is_booked {
                    self.services.tournament_work.notify_one();
                }
            }
            _ => {}
        }
    }

    fn refusal_of(&mut self, error: AppendError) -> Refusal {
        if !matches!(error, AppendError::TokenInUse) {
            self.services.meters.note_failure(&error);
        }
        match error {
            AppendError::TokenInUse => token_in_use(),
            AppendError::Failed(error) => {
                self.note_stall();
                error.into()
            }
            AppendError::InDoubt(_) => {
                tracing::error!(%error, "reloading the room");
                self.farewell.insert(restarting()).clone()
            }
        }
    }
}

fn token_in_use() -> Refusal {
    Refusal::new(Code::TOKEN_IN_USE, "that token belongs to another room; make a new one for each room")
}

fn events<G: Game>(messages: &[ServerMessage<G>]) -> impl Iterator<Item = &Event<G>> {
    messages
        .iter()
        .filter_map(|message| if let ServerMessage::Event(event) = message { Some(event) } else { None })
}

fn leaver<G: Game>(event: &Event<G>) -> Option<PlayerId> {
    if let Change::Room(RoomEvent::Left { player, .. }) = event.change { Some(player) } else { None }
}

fn append_of<G: Game>(
    room: &Room<G>,
    messages: &[ServerMessage<G>],
    frames: Vec<Bytes>,
    tokens: Vec<SeatToken>,
) -> Append {
    let state = room.state();
    // A game's own events never change how a room is listed, so they are spared the copy.
    let after = events(messages).any(|event| matches!(event.change, Change::Room(_))).then(|| {
        let mut after = state.clone();
        events(messages).for_each(|event| after.apply(event));
        after
    });
    let running = state.play.as_ref().filter(|_| state.phase == Phase::Playing);
    let has_ended = after.as_ref().is_some_and(|after| after.phase != Phase::Playing);
    let result = running.filter(|_| has_ended).map(|play| {
        let public = state.charter.policy().is_listed_in_play;
        let mut summary = MatchSummary::of(play, now_unix_s());
        summary.exits = room.exits().to_vec();
        Box::new(MatchResult { summary, first_seq: play.first_seq, public, of_members: None })
    });
    let is_put_off = room.has_searches_lapsed_since(state.at_ms.saturating_sub(GRACE_MS));
    let period = if is_put_off { 4 * CATCH_UP_EVENTS } else { CATCH_UP_EVENTS };
    let is_snapshot_due = state.seq / period != (state.seq + frames.len() as u64) / period;
    // The mark goes in with the very event that brings later rules, even a room's first.
    let format = if state.seq == 0 { 1 } else { snapshot::format_of(state) };
    let next_format = after.as_ref().map_or(format, snapshot::format_of);
    let snapshot = (is_snapshot_due || next_format > format).then(|| {
        let catch_up_seq = state.seq.saturating_sub(CATCH_UP_EVENTS);
        Snapshot {
            state: snapshot::write(state, format.max(next_format)),
            keep_from_seq: running.map_or(catch_up_seq, |play| play.first_seq.min(catch_up_seq)),
        }
    });
    let members_of =
        |state: &RoomState<G>| state.players.iter().filter_map(|player| player.member).collect::<Vec<_>>();
    let members = after.as_ref().map(members_of).filter(|members| *members != members_of(state));
    let listing = after.map(|after| Box::new(listing_of(&after)));
    Append {
        room: state.charter.code,
        first_seq: state.seq + 1,
        events: frames,
        listing,
        snapshot,
        takes_free_tokens: state.charter.policy().is_matchmade
            && tokens.iter().any(|token| token.player.is_some()),
        tokens,
        left: events(messages).filter_map(leaver).collect(),
        members,
        result,
    }
}
