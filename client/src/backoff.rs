//! How long to wait before trying again.

use std::time::Duration;

use carom_shared::Dice;

use crate::{Error, random};

const FIRST_WAIT: Duration = Duration::from_millis(50);
const LONGEST_WAIT: Duration = Duration::from_secs(3);

/// Waits that double, with jitter so that a server's clients do not all come back at once.
#[derive(Debug)]
pub(crate) struct Backoff {
    patience: Duration,
    ceiling: Duration,
    dice: Dice,
}

impl Backoff {
    pub(crate) fn new(patience: Duration) -> Self {
        Self { patience, ceiling: FIRST_WAIT, dice: Dice::new(random::bits()) }
    }

    /// The wait after a failure that came `elapsed` into the outage, or the error to stop with.
    pub(crate) fn wait_after(&mut self, failure: Error, elapsed: Duration) -> Result<Duration, Error> {
        let Some(asked) = failure.retry_after() else { return Err(failure) };
        if asked > self.patience {
            return Err(failure);
        }
        if elapsed >= self.patience {
            return Err(Error::GaveUp { patience: self.patience, last: Box::new(failure) });
        }
        let wait = asked + self.ceiling.mul_f64(self.dice.between(0.5, 1.0));
        self.ceiling = LONGEST_WAIT.min(2 * self.ceiling);
        Ok(wait)
    }
}

#[cfg(test)]
mod tests {
    use carom_shared::protocol::{Code, Refusal};

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    fn waits_until_giving_up() -> Vec<Duration> {
        let (mut backoff, mut waits) = (Backoff::new(PATIENCE), Vec::new());
        while let Ok(wait) = backoff.wait_after(Error::lost("reset"), waits.iter().sum()) {
            waits.push(wait);
        }
        waits
    }

    #[test]
    fn waits_grow_to_a_ceiling_and_outlast_the_patience() {
        let waits = waits_until_giving_up();
        assert!(waits[0] <= FIRST_WAIT);
        assert!(waits[6..].iter().all(|wait| (LONGEST_WAIT / 2..=LONGEST_WAIT).contains(wait)));
        assert!((PATIENCE..PATIENCE + LONGEST_WAIT).contains(&waits.iter().sum()));
    }

    #[test]
    fn two_clients_wait_differently() {
        assert_ne!(waits_until_giving_up(), waits_until_giving_up());
    }

    #[test]
    fn the_server_decides_whether_and_when() {
        let wait_after = |refusal| Backoff::new(PATIENCE).wait_after(Error::Refused(refusal), Duration::ZERO);
        let busy = Refusal::new(Code::UNAVAILABLE, "busy");
        assert!(wait_after(busy.clone().retry_after(5000)).unwrap() > Duration::from_secs(5));
        assert!(matches!(wait_after(busy.clone().retry_after(u64::MAX)), Err(Error::Refused(_))));
        assert!(matches!(wait_after(busy), Err(Error::Refused(_))));
    }
}
