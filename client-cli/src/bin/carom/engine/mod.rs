//! Any program that speaks like `carom solve`, as a player.

mod process;
mod trial;

use std::sync::Arc;
use std::time::Duration;

pub(crate) use carom_client::tools::Fault;
use carom_client::tools::{Choice, limit, read_answer};
use carom_client::{Ai, Bot};
use carom_shared::carom::{Match, MatchCommand};
use carom_shared::requests::engine_request;
use carom_shared::room::Seat;
use serde_json::Value;
use tokio::sync::mpsc;

use process::Process;
pub(crate) use trial::{TRIAL_TURNS, Trial};

const WATCHED_START: Duration = Duration::from_millis(500);

/// Whoever chooses a seat's shots.
pub(crate) enum Player {
    Ai(Ai),
    Engine(Engine),
}

impl Player {
    /// A fault comes with the pass that it causes. It fails if the engine cannot be started.
    pub(crate) fn play(
        &mut self,
        game: &Match,
        seat: Seat,
    ) -> Option<Result<(MatchCommand, Option<Fault>), Fault>> {
        let turn = game.position.turn?.number;
        Some(match self {
            Self::Ai(ai) => Ok((ai.choose(game, seat)?, None)),
            Self::Engine(engine) => match engine
                .ask(&engine_request(game, seat)?, limit(game, seat))
                .and_then(|choice| choice.command(game, seat, turn))
            {
                Ok(command) => Ok((command, None)),
                Err(fault @ Fault::NotStarted { .. }) => Err(fault),
                Err(fault) => Ok((MatchCommand::Pass { turn }, Some(fault))),
            },
        })
    }

    fn restart(&mut self) {
        if let Self::Engine(engine) = self {
            engine.restart();
        }
    }
}

/// A player in a room, which logs its passes.
pub(crate) struct Seated {
    pub(crate) player: Player,
    /// Told if the player cannot play at all.
    pub(crate) alarm: mpsc::Sender<Fault>,
    /// With one, an engine that cannot be started costs only a turn, until the trial is failed.
    pub(crate) trial: Option<Arc<Trial>>,
}

impl Bot<Match> for Seated {
    fn choose(&mut self, game: &Match, seat: Seat) -> Option<MatchCommand> {
        let (command, fault) = match self.player.play(game, seat)? {
            Ok(played) => played,
            Err(fault) => (MatchCommand::Pass { turn: game.position.turn?.number }, Some(fault)),
        };
        let is_unstarted = matches!(fault, Some(Fault::NotStarted { .. }));
        if self.trial.as_ref().map_or(is_unstarted, |trial| trial.is_failed_by(fault.as_ref())) {
            let _is_first_or_not = self.alarm.try_send(fault?);
            return None;
        }
        if is_unstarted {
            self.player.restart();
        }
        if let (MatchCommand::Pass { turn }, Some(fault)) = (command, fault) {
            tracing::warn!("Turn {turn} is passed: {fault}");
        }
        Some(command)
    }
}

pub(crate) struct Engine {
    command: String,
    process: std::io::Result<Process>,
    has_answered: bool,
}

impl Engine {
    /// Starts at once, so that loading need not come out of the first turn.
    pub(crate) fn start(command: &str) -> Self {
        Self { command: command.to_owned(), process: Process::start(command), has_answered: false }
    }

    /// Waits a moment to see that it does not fail by itself, before anyone is kept waiting for it.
    pub(crate) fn start_and_watch(command: &str) -> Result<Self, Fault> {
        let mut process = Process::start(command).map_err(|error| Fault::not_started(command, error))?;
        match process.status_within(WATCHED_START).filter(|status| !status.success()) {
            Some(status) => Err(Fault::not_started(command, status)),
            None => Ok(Self { command: command.to_owned(), process: Ok(process), has_answered: false }),
        }
    }

    fn ask(&mut self, request: &Value, limit: Duration) -> Result<Choice, Fault> {
        // One that has ended since its last answer, as between two matches, need not cost a turn.
        let has_ended = |process: &mut Process| process.status_within(Duration::ZERO).is_some();
        if self.has_answered && self.process.as_mut().is_ok_and(has_ended) {
            self.restart();
        }
        let line = match &mut self.process {
            Ok(process) => process.ask(request.to_string(), limit),
            Err(error) => Err(Fault::Crashed(error.to_string())),
        };
        self.has_answered |= line.is_ok();
        if let Err(Fault::Crashed(why)) = &line
            && !self.has_answered
            && self.process.as_mut().map_or(true, was_not_found)
        {
            return Err(Fault::not_started(&self.command, why));
        }
        let choice = line.and_then(|line| read_answer(&line));
        // Only a new process is sure not to give this turn's answer to the next turn.
        if matches!(choice, Err(Fault::Crashed(_) | Fault::Late(_) | Fault::Babble { .. } | Fault::TooLong)) {
            self.restart();
        }
        choice
    }

    fn restart(&mut self) {
        // The old one ends first: the two may want the same port or lock.
        self.process = Err(std::io::ErrorKind::NotConnected.into());
        self.process = Process::start(&self.command);
    }
}

/// A shell gives 126 and 127 for a program that it cannot run, and Python and Perl give 2 for a missing script.
fn was_not_found(process: &mut Process) -> bool {
    matches!(process.status_within(Duration::ZERO).and_then(|status| status.code()), Some(2 | 126 | 127))
}

#[cfg(all(test, unix))]
mod tests {
    use serde_json::json;

    use super::*;

    const AMPLE: Duration = Duration::from_secs(60);

    #[test]
    fn each_fault_has_its_cause() {
        for (reply, cause) in [
            ("echo null", "no-shot"),
            (r#"echo '{"shot":null}'"#, "no-shot"),
            (r#"echo '{"shot":{"aim_deg":1,"power_pct":101}}'"#, "illegal"),
            (r#"echo '{"shot":{"aim_deg":1,"elevation_deg":86}}'"#, "illegal"),
            (r#"echo '{"respot":false}'"#, "nonsense"),
            (r#"echo '{"shot":[5]}'"#, "nonsense"),
            (r#"echo '{"aim_deg":5}'"#, "nonsense"),
            ("yes", "nonsense"),
            ("yes ''", "nonsense"),
            ("cat /dev/zero", "nonsense"),
            ("exit 7", "crashed"),
        ] {
            let mut engine = Engine::start(&format!("while read -r _; do {reply}; done"));
            for _ in 0..2 {
                assert_eq!(engine.ask(&json!(0), AMPLE).unwrap_err().cause(), cause, "{reply}");
            }
        }
    }

    #[test]
    fn a_late_answer_is_not_taken_for_the_next() {
        // It holds the first answer back until it is asked again.
        let mut engine = Engine::start(
            r#"read -r aim; [ $aim = 1 ] && read -r _; echo "{\"shot\":{\"aim_deg\":$aim}}"; read -r _"#,
        );
        assert_eq!(engine.ask(&json!(1), Duration::from_millis(50)).unwrap_err().cause(), "late");
        assert!(matches!(engine.ask(&json!(2), AMPLE), Ok(Choice::Shoot(shot)) if shot.aim_mdeg() == 2000));
    }
}
