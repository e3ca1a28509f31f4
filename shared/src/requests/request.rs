//! One line of `simulate`, `solve` or `hint`.

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Number, Value};

use super::json::{Object, without_line_number};
use crate::base::{DecodeError, Encoding};
use crate::carom::physics::Contact;
use crate::carom::{
    Ball, Discipline, Judge, Layout, LayoutError, Places, Rules, RulesError, Shot, ShotError, StartingSpot,
    Table, Terms, WrittenShot,
};
use crate::{Dice, Digest};

/// A longer request is refused.
pub const MAX_REQUEST_BYTES: usize = 64 << 10;
const MAX_EXACT_FLOAT: f64 = (1u64 << 53) as f64;

/// A position that can be played, and what a shot must do there.
#[derive(Debug, Clone)]
pub struct Request {
    /// Those of a room's options that bear on one shot. The others have their defaults.
    pub rules: Rules,
    /// Where the balls lie.
    pub layout: Layout,
    /// What a shot must do to score.
    pub terms: Terms,
    shot: Option<WrittenShot>,
    /// Set if the shot is to be played with a room's cue error.
    pub error_seed: Option<u64>,
    /// Whether the room would take a request for a respot in place of a shot.
    pub may_respot: bool,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Unchecked {
    game: Option<Discipline>,
    table: Option<Table>,
    cue_ball: Option<Ball>,
    target: Option<Whole>,
    required_cushions: Option<Whole>,
    garak: Option<Whole>,
    opponent_foul: Option<bool>,
    opening: Option<bool>,
    cloth: Option<Value>,
    masse: Option<Value>,
    federation_opening: Option<Value>,
    frozen_balls: Option<Value>,
    may_respot: Option<Value>,
    balls: Option<Object<Places>>,
    shot: Option<Object<WrittenShot>>,
    cue_error: Option<Value>,
    seed: Option<Number>,
    // An engine is also told these, and may pass its request on as it came.
    #[serde(rename = "foul_penalty")]
    _foul_penalty: Option<IgnoredAny>,
    #[serde(rename = "own_side")]
    _own_side: Option<IgnoredAny>,
    #[serde(rename = "scores")]
    _scores: Option<IgnoredAny>,
    #[serde(rename = "targets")]
    _targets: Option<IgnoredAny>,
    #[serde(rename = "clock_s")]
    _clock_s: Option<IgnoredAny>,
    #[serde(rename = "equalising_inning")]
    _equalising_inning: Option<IgnoredAny>,
    #[serde(rename = "inning_limit")]
    _inning_limit: Option<IgnoredAny>,
    #[serde(rename = "shoot_out")]
    _shoot_out: Option<IgnoredAny>,
    #[serde(rename = "time_outs")]
    _time_outs: Option<IgnoredAny>,
    #[serde(rename = "scorer_keeps_cue")]
    _scorer_keeps_cue: Option<IgnoredAny>,
    #[serde(rename = "lower_target_opens")]
    _lower_target_opens: Option<IgnoredAny>,
    #[serde(rename = "take_back")]
    _take_back: Option<IgnoredAny>,
    #[serde(rename = "hints")]
    _hints: Option<IgnoredAny>,
    #[serde(rename = "stage")]
    _stage: Option<IgnoredAny>,
    #[serde(rename = "innings")]
    _innings: Option<IgnoredAny>,
    #[serde(rename = "time_outs_left")]
    _time_outs_left: Option<IgnoredAny>,
    #[serde(rename = "shoot_out_runs")]
    _shoot_out_runs: Option<IgnoredAny>,
}

/// Reads an option apart from the request, so that the error can name it.
fn named<T: DeserializeOwned + Default>(name: &'static str, value: Option<Value>) -> Result<T, RequestError> {
    let read = |value: Value| T::deserialize(&value).map_err(DecodeError::new);
    value.map_or(Ok(T::default()), read).map_err(|cause| RequestError::Option { name, cause })
}

/// A count, which a program that keeps numbers as floats writes as `30.0`.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Whole(u32);

impl Whole {
    /// One too large to hold is still out of the rules' range, which they report.
    fn cushions(self) -> u8 {
        self.0.try_into().unwrap_or(u8::MAX)
    }
}

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_whole = number >= 0.0 && number.fract() == 0.0;
        is_whole
            .then_some(Self(number as u32))
            .ok_or_else(|| format!("{number} is not a whole number from 0 up"))
    }
}

impl Unchecked {
    /// Without a seed, `cue_error` is only a fact about the room that an engine passes on.
    fn error_seed(&self) -> Result<Option<u64>, RequestError> {
        let Some(seed) = &self.seed else { return Ok(None) };
        let is_whole = |seed: &f64| (0.0..MAX_EXACT_FLOAT).contains(seed) && seed.fract() == 0.0;
        let seed = seed.as_u64().or(seed.as_f64().filter(is_whole).map(|seed| seed as u64));
        let is_on =
            self.cue_error.as_ref().map_or(Some(false), Value::as_bool).ok_or(RequestError::CueError)?;
        Ok(is_on.then_some(seed.ok_or(RequestError::Seed)?))
    }
}

impl Request {
    /// Reads one JSON object, and checks all but its shot.
    pub fn read(line: &[u8]) -> Result<Self, RequestError> {
        if line.len() > MAX_REQUEST_BYTES {
            return Err(RequestError::TooLong);
        }
        // serde would take an array's items for the fields, in order.
        if !line.trim_ascii_start().starts_with(b"{") {
            return Err(RequestError::NoObject);
        }
        let request: Unchecked = Encoding::Json.decode(line)?;
        let error_seed = request.error_seed()?;
        let mut rules = Rules::of(request.game.unwrap_or_default());
        let (game, table) = (rules.game, request.table.unwrap_or_default());
        rules.table = table;
        rules.cloth = named("cloth", request.cloth)?;
        rules.masse = named("masse", request.masse)?;
        rules.federation_opening = named("federation_opening", request.federation_opening)?;
        rules.frozen_balls = named("frozen_balls", request.frozen_balls)?;
        let target = request.target.map_or(game.default_target(), |target| target.0);
        if game == Discipline::FourBall {
            rules.required_cushions =
                request.required_cushions.map_or(rules.required_cushions, Whole::cushions);
            rules.garak = request.garak.map_or(rules.garak, Whole::cushions);
            rules.opponent_foul = request.opponent_foul.unwrap_or(rules.opponent_foul);
        }
        rules.check()?;
        if game == Discipline::FourBall {
            game.check_target(target)?;
        }
        let layout = match request.balls.map(|balls| balls.0) {
            Some(balls) if game == Discipline::ThreeCushion && balls.red2.is_some() => {
                return Err(RequestError::SecondRed);
            }
            Some(balls) => Layout::new(table, balls)?,
            // Only the federation's opening puts yellow on the starting spot when it is the cue ball.
            None => {
                let opener = request.cue_ball.filter(|_| rules.federation_opening);
                rules.opening_layout(opener.unwrap_or(Ball::White), StartingSpot::default())
            }
        };
        let cue_ball = match request.cue_ball.unwrap_or(Ball::White) {
            Ball::Red1 | Ball::Red2 => return Err(RequestError::RedCueBall),
            ball if layout.balls_mm().get(ball).is_none() => return Err(RequestError::NoCueBall(ball)),
            ball => ball,
        };
        let opening = request.opening.unwrap_or(request.balls.is_none());
        Ok(Self {
            rules,
            layout,
            terms: Terms::new(&rules, cue_ball, target, opening),
            shot: request.shot.map(|shot| shot.0),
            error_seed,
            may_respot: named("may_respot", request.may_respot)?,
        })
    }

    /// Whether the request has a `shot`, legal or not.
    pub fn has_shot(&self) -> bool {
        self.shot.is_some()
    }

    /// Gives the request's shot as it is played, after any cue error.
    pub fn shot(&self) -> Result<Shot, RequestError> {
        self.checked(self.shot.ok_or(RequestError::NoShot)?.try_into()?)
    }

    /// Gives any shot as it would be played if it were the request's own.
    pub fn checked(&self, meant: Shot) -> Result<Shot, RequestError> {
        self.terms.check(meant)?;
        Ok(self.as_played(meant))
    }

    /// Plays a shot, and gives whether it scored, where the balls stopped and its digest. The whole verdict would
    /// also search for a near miss. `contacts` is room to work in, which a batch reuses.
    pub fn play(&self, shot: Shot, contacts: &mut Vec<Contact>) -> (bool, Layout, Digest) {
        let Terms { model, cue_ball, .. } = self.terms;
        let (rest, digest) = model.play_briefly(&self.layout, cue_ball, shot, contacts);
        let mut judge = Judge::of_shot(self.terms, &self.layout, shot);
        contacts
            .iter()
            .filter(|contact| contact.ball == cue_ball)
            .for_each(|contact| judge.touch(contact.with));
        (judge.verdict().scored, rest, digest)
    }

    pub(super) fn as_played(&self, meant: Shot) -> Shot {
        self.error_seed.map_or(meant, |seed| meant.with_cue_error(&mut Dice::new(seed)))
    }
}

/// Why a request cannot be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each has its sentence")]
pub enum RequestError {
    #[error("a request is at most {MAX_REQUEST_BYTES} bytes long")]
    TooLong,
    #[error(r#"a request is a JSON object on one line, such as {{"shot":{{"aim_deg":5}}}}"#)]
    NoObject,
    #[error("{}", without_line_number(.0))]
    Unreadable(#[from] DecodeError),
    #[error("{name} cannot be read: {cause}")]
    Option { name: &'static str, cause: DecodeError },
    #[error(transparent)]
    Rules(#[from] RulesError),
    #[error(transparent)]
    Layout(#[from] LayoutError),
    #[error("three-cushion has no red2: its balls are white, yellow and red1")]
    SecondRed,
    #[error("the cue ball is white or yellow")]
    RedCueBall,
    #[error("the cue ball, {0}, is not among the balls")]
    NoCueBall(Ball),
    #[error("a seed is a whole number from 0 to {}", u64::MAX)]
    Seed,
    #[error("cue_error is true or false")]
    CueError,
    #[error("missing field `shot`")]
    NoShot,
    #[error(transparent)]
    Shot(#[from] ShotError),
}
