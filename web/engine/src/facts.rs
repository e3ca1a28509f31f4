//! What the modules tell the page beyond the protocol's messages. Its types are generated from these.

use carom_shared::carom::coach::{Drill, Reviewed, RouteName, Thickness, Tip};
use carom_shared::carom::physics::Contact;
use carom_shared::carom::{Actions, Discipline, Preset, Rules, ShootOut, Shot, Table, Touch, Verdict};
use carom_shared::game::Outcome;
use carom_shared::protocol::{Code, MatchSummary, Page, QueueSummary, RoomSummary};
use carom_shared::room::{
    Access, Charter, GRACE_MS, Level, MAX_CHAT_CHARS, MAX_NAME_CHARS, RoomCode, Seating,
};
use schemars::JsonSchema;
use serde::Serialize;

/// Gathers the page's extra types into one schema. No value of it is ever made.
#[derive(Debug, JsonSchema)]
pub struct Facts {
    /// What a run says about its shot.
    pub shot: ShotFacts,
    /// A shot that is being aimed, in the terms that billiards is taught in.
    pub aim: AimFacts,
    /// What the coach says of a played shot.
    pub reviewed: Reviewed,
    /// A position that the coach sets.
    pub drill: Drill,
    /// What the billiards module says about a match.
    pub game: MatchFacts,
    /// What it says about a set of options.
    pub rules: RulesFacts,
    /// A page of the server's list of rooms.
    pub rooms: Page<RoomSummary>,
    /// The server's list of who is searching for a quick match.
    pub queues: Page<QueueSummary>,
    /// A page of the server's list of finished matches.
    pub matches: Page<MatchSummary>,
}

/// What the page needs to know of a played shot, besides where to draw the balls.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ShotFacts {
    /// Whether the shot scored, and if it did not, why.
    pub verdict: Verdict,
    /// The contacts of all the balls, in order.
    pub contacts: Vec<Contact>,
    /// The index in `contacts` of the one that completed the score, if the shot scored.
    pub scoring_contact: Option<usize>,
    /// How many seconds passed until the last ball stopped travelling.
    pub duration_s: f64,
    /// The length of the cue ball's path, in millimetres.
    pub travel_mm: f64,
}

/// How a player would describe the way that the cue is held.
#[derive(Debug, Serialize, JsonSchema)]
pub struct AimFacts {
    /// How much of the first ball is covered, unless the aim meets a cushion first.
    pub thickness: Option<Thickness>,
    /// Where the cue strikes the ball.
    pub tip: Tip,
}

/// Figures that follow from a billiards match, worked out here so that the page repeats no rule.
#[derive(Debug, Serialize, JsonSchema)]
pub struct MatchFacts {
    /// The scoreboard's derived columns, for each side in order.
    pub sides: Vec<SideFacts>,
    /// Where the cue points as the turn begins, in thousandths of a degree.
    pub first_aim_mdeg: i64,
    /// The room time, in milliseconds, at which the shot clock runs out, if one is running.
    pub clock_ends_at_ms: Option<u64>,
    /// The inning that the shooter's side is in or about to begin, counted from 1.
    pub inning: u32,
    /// What each player may do, in seat order.
    pub seats: Vec<SeatFacts>,
    /// What the shooter's ball touches, and may not be played into.
    pub frozen_to: Vec<Touch>,
    /// The result, once the match is over.
    pub outcome: Outcome,
}

/// Where one player stands with the rules.
#[derive(Debug, Serialize, JsonSchema)]
pub struct SeatFacts {
    /// The commands that the match would accept from this seat.
    pub may: Actions,
    /// The passes in a row that are left, counting the one that forfeits.
    pub passes_left: u8,
}

/// What a form needs to know of the options that it holds, for one seating.
#[derive(Debug, Serialize, JsonSchema)]
pub struct RulesFacts {
    /// The same options, with the unavailable ones switched off.
    pub fitted: Rules,
    /// The options that cannot be on while the others are as they are.
    pub unavailable: Vec<&'static str>,
}

/// The scoreboard's columns that are worked out from a side's line.
#[derive(Debug, Serialize, JsonSchema)]
pub struct SideFacts {
    /// The points that the side still needs to reach its target.
    pub remaining: u32,
    /// The side's scoring shots per inning.
    pub average: f64,
}

/// Gives the constants that the page needs, so that it repeats none.
pub fn constants() -> serde_json::Value {
    let table = |table: Table| serde_json::json!({ "size_mm": table.size_mm(), "ball_radius_mm": table.ball_radius_mm() });
    let game = |game: Discipline| {
        let targets: Vec<u32> = (1..=1000).filter(|target| game.check_target(*target).is_ok()).collect();
        serde_json::json!({
            "targets": targets,
            "default_target": game.default_target(),
            "points_per_score": game.points_per_score(),
            "rules": Rules::of(game),
            "taught_routes": RouteName::taught_in(game),
        })
    };
    let counts = |set: fn(&mut Rules, u8)| -> Vec<u8> {
        let is_legal = |count: &u8| {
            let mut rules = Rules::default();
            rules.clock_s = Some(40);
            set(&mut rules, *count);
            rules.check().is_ok()
        };
        (0..=u8::MAX).filter(is_legal).collect()
    };
    let sides = |seating: &Seating| {
        let sides: Vec<Vec<u8>> =
            (0..seating.side_count()).map(|side| seating.seats_of(side).collect()).collect();
        (seating.to_string(), serde_json::json!(sides))
    };
    let policy = |access: Access| {
        let policy = Charter::new(RoomCode::from_bits(0), "", Seating::Two, access).policy();
        serde_json::json!({ "stops_clock_for_absence": policy.stops_clock_for_absence, "is_matchmade": policy.is_matchmade })
    };
    let in_korean = |code: &Code| (code.to_string(), code.in_korean().into());
    let ai_name = |level: &Level| (level.to_string(), level.ai_name().as_str().into());
    serde_json::json!({
        "PROTOCOL": carom_shared::protocol::VERSION,
        "FEATURES": carom_shared::protocol::FEATURES,
        "RECENT_CHAT_LINES": carom_shared::protocol::RECENT_CHAT_LINES,
        "PING_AFTER_MS": carom_shared::protocol::PING_AFTER_MS,
        "SILENCE_MS": carom_shared::protocol::SILENCE_MS,
        "GRACE_MS": GRACE_MS,
        "MAX_NAME_CHARS": MAX_NAME_CHARS,
        "MAX_CHAT_CHARS": MAX_CHAT_CHARS,
        "REFUSALS_KO": Code::ALL.iter().map(in_korean).collect::<serde_json::Map<_, _>>(),
        "AI_NAMES": Level::ALL.iter().map(ai_name).collect::<serde_json::Map<_, _>>(),
        "POLICIES": { "private": policy(Access::Private), "public": policy(Access::Public), "quick": policy(Access::Quick) },
        "SIDES": Seating::ALL.iter().map(sides).collect::<serde_json::Map<_, _>>(),
        "STEEPEST_DEG": Shot::STEEPEST_DEG,
        "SHOOT_OUT_ROUNDS": ShootOut::ROUNDS,
        "PRESETS": { "hall": Preset::Hall.rules(Seating::Two), "federation": Preset::Federation.rules(Seating::Two) },
        "COUNTS": {
            "required_cushions": counts(|rules, count| rules.required_cushions = count),
            "garak": counts(|rules, count| rules.garak = count),
            "finishing_shots": counts(|rules, count| rules.finishing_shots = count),
            "time_outs": counts(|rules, count| rules.time_outs = count),
        },
        "TABLES": { "medium": table(Table::Medium), "match": table(Table::Match) },
        "DISCIPLINES": { "four-ball": game(Discipline::FourBall), "three-cushion": game(Discipline::ThreeCushion) },
    })
}
