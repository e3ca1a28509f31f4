//! Tells a resident's engine that crashes now and then from one that will never play.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use carom_client::tools::Fault;

/// A resident gives up if its engine crashes or writes nonsense in each of this many first turns.
pub(crate) const TRIAL_TURNS: u32 = 3;

/// Shared by the engines of all its matches.
#[derive(Debug, Default)]
pub(crate) struct Trial {
    has_survived: AtomicBool,
    failures: AtomicU32,
}

impl Trial {
    /// Counts a turn, by its fault if it had one.
    pub(super) fn is_failed_by(&self, fault: Option<&Fault>) -> bool {
        // An engine that prints its complaint before it exits shows as nonsense.
        let has_failed = matches!(fault.map(Fault::cause), Some("crashed" | "nonsense"));
        let had_survived = self.has_survived.fetch_or(!has_failed, Ordering::Relaxed);
        has_failed && !had_survived && self.failures.fetch_add(1, Ordering::Relaxed) + 1 >= TRIAL_TURNS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_crashes_or_nonsense_in_all_the_first_turns_fail_it() {
        let verdicts = |turns: &str| {
            let trial = Trial::default();
            let fault = |turn| match turn {
                'c' => Some(Fault::Crashed(String::new())),
                'm' => Some(Fault::not_started("missing", 127)),
                'b' => Some(Fault::babble("no answer", b"no weights")),
                'n' => Some(Fault::NoShot),
                _ => None,
            };
            turns.chars().position(|turn| trial.is_failed_by(fault(turn).as_ref()))
        };
        assert_eq!(["ccc", "mcm", "bcb"].map(verdicts), [Some(2); 3]);
        assert_eq!(["cc", "cc.cccc", "nmmmm", "nnnn"].map(verdicts), [None; 4]);
    }
}
