//! Noticing a connection that has gone silent without closing.

use std::time::Duration;

use carom_shared::protocol::{PING_AFTER_MS, SILENCE_MS};
use tokio::time::Instant;

#[derive(Debug)]
pub(super) struct Heartbeat {
    heard_at: Instant,
    has_pinged: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Beat {
    Wait,
    Ping,
    GiveUp,
}

impl Heartbeat {
    pub(super) fn heard(now: Instant) -> Self {
        Self { heard_at: now, has_pinged: false }
    }

    /// When to call [`Heartbeat::beat`] next. Hearing something never makes that call too late, so a
    /// busy connection need not touch its timer.
    pub(super) fn next_beat(&self, now: Instant) -> Instant {
        let quiet_ms = if self.has_pinged { SILENCE_MS } else { PING_AFTER_MS };
        (self.heard_at + Duration::from_millis(quiet_ms)).min(now + Duration::from_millis(PING_AFTER_MS))
    }

    pub(super) fn beat(&mut self, now: Instant) -> Beat {
        let quiet_ms = now.duration_since(self.heard_at).as_millis();
        if quiet_ms >= SILENCE_MS.into() {
            Beat::GiveUp
        } else if quiet_ms >= PING_AFTER_MS.into() && !self.has_pinged {
            self.has_pinged = true;
            Beat::Ping
        } else {
            Beat::Wait
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Jumps from beat to beat, and gives the times of those that do something.
    fn beats(heard_at_ms: &[u64]) -> Vec<(u64, Beat)> {
        let start = Instant::now();
        let mut heard = heard_at_ms.iter().map(|ms| start + Duration::from_millis(*ms)).peekable();
        let (mut heartbeat, mut now, mut beats) = (Heartbeat::heard(start), start, Vec::new());
        while !matches!(beats.last(), Some((_, Beat::GiveUp))) {
            now = heartbeat.next_beat(now);
            while let Some(at) = heard.next_if(|at| *at <= now) {
                heartbeat = Heartbeat::heard(at);
            }
            beats.push(((now - start).as_millis() as u64, heartbeat.beat(now)));
        }
        beats.retain(|(_, beat)| *beat != Beat::Wait);
        beats
    }

    #[test]
    fn silence_brings_one_ping_and_then_the_end() {
        assert_eq!(beats(&[]), [(PING_AFTER_MS, Beat::Ping), (SILENCE_MS, Beat::GiveUp)]);
    }

    #[test]
    fn an_answer_starts_the_count_again() {
        let pong_ms = PING_AFTER_MS + 5;
        let expected = [
            (PING_AFTER_MS, Beat::Ping),
            (pong_ms + PING_AFTER_MS, Beat::Ping),
            (pong_ms + SILENCE_MS, Beat::GiveUp),
        ];
        assert_eq!(beats(&[pong_ms]), expected);
    }
}
