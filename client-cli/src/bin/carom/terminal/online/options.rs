//! A room's rules and a player's target, as rows of a menu. What is legal is left to the rules' own checks.

use carom_shared::carom::{Discipline, Rules, Table};

use crate::terminal::page::cycled;
use crate::terminal::words::{self, switch, t, tr};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    Game,
    Table,
    Clock,
    RequiredCushions,
    Garak,
    FinishingShots,
    OpponentFoul,
    FoulPenalty,
    CueError,
    NoAimLine,
}

impl Rule {
    /// Those that mean something in this game.
    pub(super) fn of(game: Discipline) -> Vec<Self> {
        let four_ball = [
            Self::RequiredCushions,
            Self::Garak,
            Self::FinishingShots,
            Self::OpponentFoul,
            Self::FoulPenalty,
        ];
        let four_ball = four_ball.into_iter().filter(|_| game == Discipline::FourBall);
        [Self::Game, Self::Table, Self::Clock]
            .into_iter()
            .chain(four_ball)
            .chain([Self::CueError, Self::NoAimLine])
            .collect()
    }

    /// Its name and its value.
    pub(super) fn words(self, rules: &Rules) -> (&'static str, String) {
        match self {
            Self::Game => (t("Game", "종목"), words::game(rules.game).into()),
            Self::Table => (t("Table", "당구대"), words::table(rules.table).into()),
            Self::Clock => (
                t("Shot clock", "제한 시간"),
                rules.clock_s.map_or(tr!("None", "없음"), |s| tr!("{s} s", "{s}초")),
            ),
            Self::RequiredCushions => {
                (t("Required cushions", "필수 쿠션"), rules.required_cushions.to_string())
            }
            Self::Garak => (t("Cushions first (garak)", "가락"), rules.garak.to_string()),
            Self::FinishingShots => (t("Finishing shots", "마무리 쿠션"), rules.finishing_shots.to_string()),
            Self::OpponentFoul => {
                (t("Opponent-ball foul", "상대 공 반칙"), switch(rules.opponent_foul).into())
            }
            Self::FoulPenalty => (t("Foul penalty", "벌점"), switch(rules.foul_penalty).into()),
            Self::CueError => (t("Cue error", "큐 오차"), switch(rules.cue_error).into()),
            Self::NoAimLine => (t("No aim line", "예상 경로 없음"), switch(rules.no_aim_line).into()),
        }
    }

    pub(super) fn stepped(self, old: Rules, step: i32) -> Rules {
        let (mut rules, counted) = (old, |count: u8| count.saturating_add_signed(step as i8));
        match self {
            Self::Game => {
                rules.game = cycled(&[Discipline::FourBall, Discipline::ThreeCushion], old.game, step);
                (rules.required_cushions, rules.garak, rules.finishing_shots, rules.foul_penalty) =
                    (0, 0, 0, false);
            }
            Self::Table => rules.table = cycled(&[Table::Medium, Table::Match], old.table, step),
            Self::Clock => {
                rules.clock_s =
                    cycled(&[None, Some(20), Some(30), Some(40), Some(60), Some(120)], old.clock_s, step)
            }
            Self::RequiredCushions => rules.required_cushions = counted(old.required_cushions),
            Self::Garak => rules.garak = counted(old.garak),
            Self::FinishingShots => rules.finishing_shots = counted(old.finishing_shots),
            Self::OpponentFoul => rules.opponent_foul ^= true,
            Self::FoulPenalty => rules.foul_penalty ^= true,
            Self::CueError => rules.cue_error ^= true,
            Self::NoAimLine => rules.no_aim_line ^= true,
        }
        rules.check().map_or(old, |()| rules)
    }
}

pub(super) fn stepped_target(game: Discipline, old: u32, step: i32) -> u32 {
    let target = old.saturating_add_signed(step * game.points_per_score() as i32);
    game.check_target(target).map_or(old, |()| target)
}
