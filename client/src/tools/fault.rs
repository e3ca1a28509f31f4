//! What can go wrong with an engine.

use std::time::Duration;

use carom_shared::carom::{RulesError, ShotError};

use crate::printable;

pub const MAX_ANSWER_BYTES: usize = 64 << 10;
const MAX_QUOTED_CHARS: usize = 80;

/// Why an engine gave no shot.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("the engine found no shot")]
    NoShot,
    #[error("the engine's shot is illegal: {0}")]
    Illegal(#[from] ShotError),
    #[error("the engine's shot is illegal: {0}")]
    AgainstTheRules(#[from] RulesError),
    #[error("the engine asked for a respot, but its request had no may_respot")]
    NoRespot,
    /// Passing would only hide it, so it ends the command.
    #[error("the engine `{command}` cannot be started ({why})")]
    NotStarted { command: String, why: String },
    #[error("the engine crashed ({0})")]
    Crashed(String),
    #[error("the engine gave no answer in {:.1} s; does it flush its output?", .0.as_secs_f64())]
    Late(Duration),
    #[error("the engine wrote nonsense ({why}): {quote}")]
    Babble { why: String, quote: String },
    #[error("the engine wrote a line of over {MAX_ANSWER_BYTES} bytes")]
    TooLong,
}

impl Fault {
    /// One stable word.
    pub fn cause(&self) -> &'static str {
        match self {
            Self::NoShot => "no-shot",
            Self::Illegal(_) | Self::AgainstTheRules(_) | Self::NoRespot => "illegal",
            Self::Crashed(_) | Self::NotStarted { .. } => "crashed",
            Self::Late(_) => "late",
            Self::Babble { .. } | Self::TooLong => "nonsense",
        }
    }

    pub fn not_started(command: &str, why: impl ToString) -> Self {
        Self::NotStarted { command: printable(command), why: why.to_string() }
    }

    pub fn babble(why: &str, line: &[u8]) -> Self {
        let short = |text: &str| printable(&text.trim().chars().take(MAX_QUOTED_CHARS).collect::<String>());
        Self::Babble { why: short(why), quote: short(&String::from_utf8_lossy(line)) }
    }
}
