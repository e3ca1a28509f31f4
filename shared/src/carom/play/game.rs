//! Carom as a room sees it.

use super::{Clock, Match, MatchCommand, MatchEvent, Position, Signal, Turn};
use crate::Dice;
use crate::carom::{Cloth, Rules, Setup, ai, physics};
use crate::game::{Actor, Check, Forfeit, Game, Lineup, Moment, Needs, Notice, Outcome};
use crate::protocol::{Code, Refusal};
use crate::room::{Level, PlayerKind, Seat, Seating};

const QUICK_CLOCK_S: u16 = 40;

impl Game for Match {
    const KIND: &'static str = "carom";
    const PHYSICS: u32 = physics::VERSION;
    const MAX_EVENTS: u64 = 10_000;
    const HAS_AI: bool = true;

    type Rules = Rules;
    type Setup = Setup;
    type Command = MatchCommand;
    type Event = MatchEvent;
    type Signal = Signal;

    fn check_rules(rules: &Rules) -> Result<(), Refusal> {
        Ok(rules.check()?)
    }

    fn check_seating(rules: &Rules, seating: Seating) -> Result<(), Refusal> {
        Ok(rules.check_for(seating)?)
    }

    fn check_rated(rules: &Rules) -> Result<(), Refusal> {
        let (english, korean) = if rules.take_back {
            ("a rated match cannot have take_back", "레이팅 경기에서는 무르기(take_back)를 쓸 수 없습니다.")
        } else if rules.hints {
            ("a rated match cannot have hints", "레이팅 경기에서는 힌트(hints)를 쓸 수 없습니다.")
        } else {
            return Ok(());
        };
        Err(Refusal::new(Code::NOT_ALLOWED, english).with_korean(korean))
    }

    fn needs(rules: &Rules) -> Needs {
        let features = [
            (rules.cloth == Cloth::Match).then_some(Self::MATCH_CLOTH),
            rules.masse.then_some(Self::MASSE),
            rules.has_competition_rules().then_some(Self::COMPETITION_RULES),
        ];
        let features: Vec<_> = features.into_iter().flatten().collect();
        let record_format = if features.is_empty() { 1 } else { 2 };
        Needs { physics: rules.cloth.model().version(), features, record_format }
    }

    fn quick_rules(wish: &Rules) -> Rules {
        Rules { table: wish.table, cloth: wish.cloth, clock_s: Some(QUICK_CLOCK_S), ..Rules::of(wish.game) }
    }

    fn quick_setup(setup: &Setup) -> Option<Setup> {
        Some(*setup)
    }

    fn default_setup(rules: &Rules) -> Setup {
        Setup::new(rules.game.default_target())
    }

    fn check_setup(rules: &Rules, setup: &Setup) -> Result<(), Refusal> {
        Ok(rules.game.check_target(setup.target)?)
    }

    fn carry_setup(old: &Rules, new: &Rules, setup: &Setup) -> Setup {
        Setup::new(setup.target / old.game.points_per_score() * new.game.points_per_score())
    }

    fn start(lineup: &Lineup<Self>, at_ms: u64) -> Self {
        let targets: Vec<u32> = lineup.entrants.iter().map(|entrant| entrant.setup.target).collect();
        let has_person = lineup.entrants.iter().any(|entrant| entrant.kind == PlayerKind::Person);
        let is_ai = |seat: &Seat| lineup.entrants[usize::from(*seat)].kind == PlayerKind::Ai;
        Self {
            rules: lineup.rules,
            waits_for_balls: has_person || lineup.rules.real_time,
            position: Position::opening(&lineup.rules, lineup.seating, &targets, opener(lineup), at_ms),
            targets,
            clock: Clock::new(at_ms),
            before_last_shot: None,
            take_back_request: None,
            ai_seats: lineup.seating.seats().filter(|seat| lineup.rules.take_back && is_ai(seat)).collect(),
            cue_ball_moves: 0,
        }
    }

    fn decide(
        &self,
        moment: Moment,
        actor: Actor,
        command: &MatchCommand,
    ) -> Result<Vec<MatchEvent>, Refusal> {
        self.check_turn(moment.now_ms, actor, command)?;
        let (now_ms, model) = (moment.now_ms, self.rules.cloth.model());
        let event = match *command {
            MatchCommand::Shoot { shot, .. } => {
                self.terms().map(|terms| terms.check(shot)).transpose()?;
                let shot = if self.rules.cue_error { shot.with_cue_error(&mut moment.dice()) } else { shot };
                self.shoot(now_ms, model, shot)
            }
            MatchCommand::Pass { .. } => self.pass(now_ms, false),
            MatchCommand::TakeBack { .. } => {
                self.take_back(now_ms).or_else(|| self.ask_take_back(actor.seat))
            }
            MatchCommand::AnswerTakeBack { agrees, .. } => self.answer_take_back(actor.seat, agrees),
            MatchCommand::Respot { .. } => self.respot(now_ms),
            MatchCommand::PlaceCueBall { spot, .. } => self.place_cue_ball(spot),
        };
        let event = event.ok_or_else(|| self.not_allowed(command))?;
        Ok(self.with_sequel(moment, Some(event)))
    }

    fn forfeit(&self, moment: Moment, seat: Seat, cause: Forfeit) -> Vec<MatchEvent> {
        self.with_sequel(moment, self.put_out(moment.now_ms, seat, cause))
    }

    fn deadline_ms(&self) -> Option<u64> {
        self.position.turn.and(self.clock.ends_at_ms(self.rules.clock_s?))
    }

    fn wake(&self, moment: Moment) -> Vec<MatchEvent> {
        self.with_sequel(moment, self.call_time(moment.now_ms))
    }

    fn hurry(&self, moment: Moment) -> Vec<MatchEvent> {
        Vec::from_iter(self.open_early(moment.now_ms))
    }

    fn allows_signal(&self, seat: Seat, signal: &Signal) -> bool {
        *signal != Signal::Unknown && self.awaits_from_ms(seat).is_some()
    }

    fn check(&self, at_ms: u64, event: &MatchEvent) -> Check {
        self.replay(at_ms, event)
    }

    fn apply(&mut self, at_ms: u64, event: &MatchEvent) {
        self.apply_event(at_ms, event);
    }

    fn notice(&mut self, at_ms: u64, notice: Notice) {
        self.clock.notice(at_ms, notice);
    }

    fn is_over(&self) -> bool {
        self.position.turn.is_none() && self.position.lot_between().is_none()
    }

    fn is_playing(&self, seat: Seat) -> bool {
        self.position.side_of(seat).is_some_and(|side| side.out_on_turn.is_none())
    }

    fn outcome(&self) -> Outcome {
        self.position.outcome()
    }

    fn awaits_from_ms(&self, seat: Seat) -> Option<u64> {
        let turn = self.position.turn.filter(|turn| turn.seat == seat)?;
        Some(turn.opens_at_ms.max(self.holds_shot_until_ms(turn).unwrap_or(0)))
    }

    fn usual_answer(&self, seat: Seat) -> Option<MatchCommand> {
        let turn = self.position.turn.filter(|_| self.take_back_request.is_some())?.number;
        self.actions(seat).answer_take_back.then_some(MatchCommand::AnswerTakeBack { turn, agrees: true })
    }

    fn think(&self, seat: Seat, level: Level, dice: &mut Dice) -> Option<MatchCommand> {
        self.think_within(ai::FULL_SHOTS, seat, level, dice)
    }

    fn think_briefly(&self, seat: Seat, level: Level, dice: &mut Dice) -> Option<MatchCommand> {
        self.think_within(ai::BRIEF_SHOTS, seat, level, dice)
    }
}

impl Match {
    fn check_turn(&self, now_ms: u64, actor: Actor, command: &MatchCommand) -> Result<(), Refusal> {
        let (meant_for, is_shooters) = match *command {
            MatchCommand::TakeBack { turn } => (turn, !self.rules.take_back),
            MatchCommand::AnswerTakeBack { turn, .. } => (turn, false),
            MatchCommand::Shoot { turn, .. }
            | MatchCommand::Pass { turn }
            | MatchCommand::Respot { turn }
            | MatchCommand::PlaceCueBall { turn, .. } => (turn, true),
        };
        let Some(Turn { number, seat, opens_at_ms, .. }) = self.position.turn else {
            return Err(Refusal::new(Code::WRONG_PHASE, "the match is over"));
        };
        if is_shooters && seat != actor.seat {
            Err(Refusal::new(Code::NOT_YOUR_TURN, format!("it is not your turn: seat {seat} is to shoot")))
        } else if number != meant_for {
            Err(Refusal::new(
                Code::STALE_TURN,
                format!("that was meant for turn {meant_for}, but this is turn {number}"),
            ))
        } else if is_shooters && now_ms < opens_at_ms && !actor.is_person {
            Err(Refusal::new(Code::TOO_EARLY, "the balls are still rolling")
                .retry_after(opens_at_ms - now_ms))
        } else {
            Ok(())
        }
    }

    fn not_allowed(&self, command: &MatchCommand) -> Refusal {
        let (english, korean) = match command {
            MatchCommand::TakeBack { .. } if !self.keeps_last_shot() => (
                "a shot can be taken back only in practice, or with the option take_back",
                "연습이거나 무르기(take_back)를 켠 방에서만 무를 수 있습니다.",
            ),
            MatchCommand::TakeBack { .. } => (
                "only your side's last shot can be taken back, and you may ask once, before play goes on",
                "우리 편이 방금 친 샷만, 경기가 이어지기 전에 한 번 무르기를 요청할 수 있습니다.",
            ),
            MatchCommand::AnswerTakeBack { .. } => {
                ("no take-back waits for your side's answer", "답할 무르기 요청이 없습니다.")
            }
            MatchCommand::Respot { .. } => (
                "a respot needs the option frozen_balls, and a cue ball that touches another ball",
                "프로즌 규칙(frozen_balls)이 있고 수구가 다른 공에 붙었을 때만 재배치할 수 있습니다.",
            ),
            MatchCommand::PlaceCueBall { .. } => (
                "the cue ball moves only to the other spot, before a federation_opening, and at most 10 times",
                "수구는 연맹 초구(federation_opening)를 치기 전에, 반대쪽 자리로 10번까지만 옮길 수 있습니다.",
            ),
            MatchCommand::Shoot { .. } | MatchCommand::Pass { .. } => {
                ("the match is over", "경기가 끝났습니다.")
            }
        };
        Refusal::new(Code::NOT_ALLOWED, english).with_korean(korean)
    }
}

/// Rematches rotate through the sides and then their players, but a lone person opens against the AI. Under
/// `lower_target_opens`, the first in that order whose side has the lowest target opens.
fn opener(lineup: &Lineup<Match>) -> Seat {
    let (seating, seat_count) = (lineup.seating, u32::from(lineup.seating.seats().end));
    let mut others = lineup.entrants.iter().zip(0..).filter(|(entrant, _)| entrant.kind != PlayerKind::Ai);
    let lone_person = match (others.next(), others.next()) {
        (Some((entrant, seat)), None) if entrant.kind == PlayerKind::Person => Some(seat),
        _ => None,
    };
    let rotation = (0..seat_count).map(|later| {
        let step = ((lineup.number % seat_count + later) % seat_count) as u8;
        step % seating.side_count() * seating.seats_per_side() + step / seating.side_count()
    });
    let rank = |seat: &Seat| -> u32 {
        let partners = seating.seats_of(seating.side_of(*seat)).filter(|_| lineup.rules.lower_target_opens);
        partners.map(|partner| lineup.entrants[usize::from(partner)].setup.target).sum()
    };
    lone_person.into_iter().chain(rotation).min_by_key(rank).unwrap_or(0)
}
