//! What the others are told without a key being pressed for it.

use std::time::{Duration, Instant};

use carom_shared::carom::Signal;

use super::state::Room;

const LIVE_AIM_EVERY: Duration = Duration::from_millis(70);

impl Room {
    /// Sends `seen` and live aim. True if the aim must wait a little.
    pub(super) fn tell_the_others(&mut self) -> bool {
        let state = self.client.state();
        let Some(turn) = state.game().and_then(|game| game.position.turn) else { return false };
        if self.is_rolling() || !self.is_connected || self.client.player().is_none() {
            return false;
        }
        if turn.opens_at_ms > self.client.now_ms() && self.seen_seq < state.seq {
            self.seen_seq = state.seq;
            self.client.seen(state.seq);
        }
        let aim = self.own_turn().zip(self.view.as_ref().map(|view| view.cue));
        let Some((_, shot)) = aim.filter(|_| aim != self.sent_aim) else { return false };
        if self.aim_sent_at.elapsed() < LIVE_AIM_EVERY {
            return true;
        }
        (self.sent_aim, self.aim_sent_at) = (aim, Instant::now());
        self.client.signal(Signal::Aim { shot });
        false
    }
}
