//! The shots whose digests every target must agree on.

use carom_shared::carom::Ball;
use carom_shared::carom::physics::{Run, VERSION};
use carom_shared::{Digest, Digester};

use crate::Case;

const SHOTS: u64 = 100_000;
const SHOTS_PER_BLOCK: u64 = 5_000;

/// Plays the corpus and gives the text of `corpus-v1.txt`: a sub-total for each block of seeds, and the
/// total.
pub fn report() -> String {
    let mut text = String::new();
    let (mut total, mut total_events) = (Digester::default(), 0);
    for first in (0..SHOTS).step_by(SHOTS_PER_BLOCK as usize) {
        let (mut block, mut events) = (Digester::default(), 0);
        for seed in first..first + SHOTS_PER_BLOCK {
            let run = Case::mixed(seed).play();
            block.digest(fingerprint(&run));
            events += u64::from(run.event_count());
        }
        text +=
            &format!("seeds {first}-{}: {events} events, {}\n", first + SHOTS_PER_BLOCK - 1, block.finish());
        total.digest(block.finish());
        total_events += events;
    }
    text + &format!("physics {VERSION}, {SHOTS} shots: {total_events} events, {}\n", total.finish())
}

/// Hashes a run's digest together with what that leaves out but a verdict or a picture may depend on.
pub fn fingerprint(run: &Run) -> Digest {
    let mut digester = Digester::default();
    digester.digest(run.digest());
    digester.float(run.duration_s());
    digester.float(run.travel_mm(Ball::White));
    digester.float(run.closest_pass_mm(Ball::White, Ball::Red1).unwrap_or(-1.0));
    if let Some(ball) = run.state_at(Ball::White, run.duration_s() / 16.0) {
        ball.at_mm.into_iter().chain(ball.v_mps).chain(ball.spin_radps).for_each(|part| digester.float(part));
    }
    digester.finish()
}

/// The report for `corpus.mjs`, a byte at a time so that no pointer has to cross.
#[cfg(target_arch = "wasm32")]
#[expect(unsafe_code, reason = "exporting a name counts as unsafe")]
mod exports {
    static REPORT: std::sync::LazyLock<String> = std::sync::LazyLock::new(super::report);

    #[unsafe(no_mangle)]
    extern "C" fn corpus_report_length() -> usize {
        REPORT.len()
    }

    #[unsafe(no_mangle)]
    extern "C" fn corpus_report_byte(index: usize) -> u8 {
        REPORT.as_bytes()[index]
    }
}
