//! How long to leave the authority alone. It is kept on the disk, so that a server in a crash loop waits too.

use serde::{Deserialize, Serialize};

/// After each attempt in a row. No hour holds more than five, since Let's Encrypt lets five validations fail.
const WAITS_S: [u64; 7] = [10, 60, 5 * 60, 15 * 60, 45 * 60, 2 * 60 * 60, 6 * 60 * 60];
/// An authority that names its rate limit is left for as long as after this many attempts.
const RATE_LIMITED_COUNT: usize = 6;

/// The attempts since the last that succeeded. Each is counted before it is made.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Attempts {
    count: usize,
    last_unix_s: u64,
}

impl Attempts {
    pub(super) fn and_one_at(self, now_unix_s: u64) -> Self {
        Self { count: self.count.saturating_add(1), last_unix_s: now_unix_s }
    }

    /// The wait runs from here, however long the attempt took.
    pub(super) fn note_failure_at(&mut self, now_unix_s: u64) {
        self.last_unix_s = now_unix_s;
    }

    pub(super) fn note_rate_limit(&mut self) {
        self.count = self.count.max(RATE_LIMITED_COUNT);
    }

    /// A clock that has been put back costs one whole wait, and no more.
    pub(super) fn next_unix_s(&mut self, now_unix_s: u64) -> u64 {
        self.last_unix_s = self.last_unix_s.min(now_unix_s);
        self.count.min(WAITS_S.len()).checked_sub(1).map_or(0, |step| self.last_unix_s + WAITS_S[step])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR_S: u64 = 60 * 60;

    #[test]
    fn no_hour_holds_more_than_five_attempts_and_they_never_stop() {
        let (mut attempts, mut times) = (Attempts::default(), vec![1_000]);
        for _ in 0..30 {
            let now_unix_s = times[times.len() - 1];
            attempts = attempts.and_one_at(now_unix_s);
            times.push(attempts.next_unix_s(now_unix_s));
        }
        assert!(times.windows(6).all(|six| six[5] - six[0] > HOUR_S), "{times:?}");
        assert!(times.windows(2).all(|two| two[1] - two[0] <= 6 * HOUR_S), "{times:?}");
    }

    #[test]
    fn a_slow_failure_is_followed_by_a_whole_wait() {
        let mut attempts = Attempts::default().and_one_at(1_000);
        attempts.note_failure_at(1_030);
        assert_eq!(attempts.next_unix_s(1_030), 1_040);
    }

    #[test]
    fn a_rate_limit_lengthens_the_wait_and_a_wrong_clock_does_not() {
        let mut attempts = Attempts::default().and_one_at(u64::MAX);
        assert_eq!([attempts.next_unix_s(1_000), attempts.next_unix_s(1_005)], [1_010; 2]);
        attempts.note_rate_limit();
        assert_eq!(attempts.next_unix_s(1_005), 1_000 + 2 * HOUR_S);
    }
}
