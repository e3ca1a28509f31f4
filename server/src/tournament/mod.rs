//! A tournament as a pure state machine. Its state is its stored events, applied in order. It is handed the time,
//! lots and members, and gives events or a refusal. `docs/tournaments.md` has its rules.

mod acts;
mod apply;
mod calling;
mod draw;
mod entering;
mod entry_list;
mod event;
mod ranking;
mod sheets;
mod state;
mod terms;
mod view;

pub(crate) use acts::Facts;
pub(crate) use entering::{Applicant, Application};
pub(crate) use entry_list::{ListedRow, read_entry_list};
pub(crate) use event::{Event, Player};
pub(crate) use sheets::{matches_csv, standings_csv};
pub(crate) use state::Tournament;
pub(crate) use terms::checked_terms;
