//! What the coach knows of one player's game: the routes that they asked for, and why they last missed.

use carom_shared::carom::coach::{self, Change, Route};
use carom_shared::carom::{Match, Played, Shot};
use carom_shared::requests;
use carom_shared::room::Seat;

#[derive(Default)]
pub(crate) struct Coach {
    /// Whom it helps, if anyone.
    pub(crate) seat: Option<Seat>,
    /// For the position as it stands.
    pub(super) hints: Option<Hints>,
    /// Set from a miss until the player's next shot.
    pub(super) correction: Option<Miss>,
}

pub(super) enum Miss {
    /// The shot would have scored as it was aimed.
    CueError,
    /// What the aimed shot lacked. It is empty if no small change would have scored.
    Needed(Vec<Change>),
}

pub(super) struct Hints {
    pub(super) routes: Vec<Route>,
    pub(super) index: usize,
}

impl Coach {
    pub(super) fn helps_shooter(&self, game: &Match) -> bool {
        game.position.turn.is_some_and(|turn| Some(turn.seat) == self.seat)
    }

    /// The one on show.
    pub(super) fn route(&self) -> Option<&Route> {
        self.hints.as_ref().and_then(|hints| hints.routes.get(hints.index))
    }

    /// Gives the best route's shot, and then each other in turn. A cue that has strayed is put back first.
    pub(super) fn next_hint(&mut self, game: &Match, cue: Shot) -> Option<Shot> {
        let terms = game.terms().filter(|_| self.helps_shooter(game))?;
        let is_loaded = self.route().is_some_and(|route| route.shot == cue);
        let search = || Hints { routes: requests::routes(&game.position.layout, terms), index: 0 };
        let hints = self.hints.get_or_insert_with(search);
        if is_loaded {
            hints.index = (hints.index + 1) % hints.routes.len();
        }
        self.route().map(|route| route.shot)
    }

    /// It corrects `aimed`, since correcting a shot for its cue error would teach the wrong thing.
    pub(super) fn watch(&mut self, before: &Match, played: &Played, aimed: Shot) {
        self.hints = None;
        if self.helps_shooter(before) {
            self.correction = before.terms().filter(|_| !played.verdict.scored).map(|terms| {
                let layout = &before.position.layout;
                if terms.scores(layout, aimed) {
                    return Miss::CueError;
                }
                Miss::Needed(coach::why_missed(layout, terms, aimed).map(|it| it.changes).unwrap_or_default())
            });
        }
    }
}
