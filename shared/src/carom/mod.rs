//! Four-ball and three-cushion billiards.

pub mod ai;
mod ball;
pub mod coach;
mod cue_error;
mod frozen;
mod judge;
mod layout;
pub mod physics;
mod play;
mod preset;
mod rule_limits;
mod rules;
mod shot;
mod side;
mod spots;
mod table;
mod verdict;
mod written_shot;

pub use ball::{Ball, Touch};
pub use frozen::Frozen;
pub use judge::{Judge, Terms};
pub use layout::{Layout, LayoutError, Places};
pub use play::{
    Actions, Clock, Decision, Match, MatchCommand, MatchEvent, Played, Position, ShootOut, Signal, Stage,
    TakeBackRequest, Turn,
};
pub use preset::Preset;
pub use rules::{Cloth, Discipline, Rules, RulesError, Setup};
pub use shot::{Shot, ShotError, Stroke};
pub use side::Side;
pub use spots::StartingSpot;
pub use table::{Cushion, Table};
pub use verdict::{CushionCount, Foul, Reason, Verdict};
pub use written_shot::{ShotInUnits, WrittenShot};
