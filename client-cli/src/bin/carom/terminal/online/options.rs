//! A room's rules and a player's target, as rows of a menu. What is legal is left to the rules' own checks.

use carom_shared::carom::{Cloth, Discipline, Preset, Rules, Table};
use carom_shared::room::Seating;

use crate::terminal::page::cycled;
use crate::terminal::words::{self, switch, t, tr};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rule {
    Preset,
    Game,
    Table,
    Cloth,
    Masse,
    Clock,
    TimeOuts,
    RequiredCushions,
    Garak,
    FinishingShots,
    OpponentFoul,
    FoulPenalty,
    FederationOpening,
    FrozenBalls,
    EqualisingInning,
    InningLimit,
    ShootOut,
    ScorerKeepsCue,
    LowerTargetOpens,
    TakeBack,
    CueError,
    NoAimLine,
    Hints,
}

/// In the menu's order, each with the name by which the rules say that it is unavailable.
const RULES: &[(Rule, &str)] = &[
    (Rule::Preset, ""),
    (Rule::Game, "game"),
    (Rule::Table, "table"),
    (Rule::Cloth, "cloth"),
    (Rule::Masse, "masse"),
    (Rule::Clock, "clock_s"),
    (Rule::TimeOuts, "time_outs"),
    (Rule::RequiredCushions, "required_cushions"),
    (Rule::Garak, "garak"),
    (Rule::FinishingShots, "finishing_shots"),
    (Rule::OpponentFoul, "opponent_foul"),
    (Rule::FoulPenalty, "foul_penalty"),
    (Rule::FederationOpening, "federation_opening"),
    (Rule::FrozenBalls, "frozen_balls"),
    (Rule::EqualisingInning, "equalising_inning"),
    (Rule::InningLimit, "inning_limit"),
    (Rule::ShootOut, "shoot_out"),
    (Rule::ScorerKeepsCue, "scorer_keeps_cue"),
    (Rule::LowerTargetOpens, "lower_target_opens"),
    (Rule::TakeBack, "take_back"),
    (Rule::CueError, "cue_error"),
    (Rule::NoAimLine, "no_aim_line"),
    (Rule::Hints, "hints"),
];

impl Rule {
    /// Those that mean something beside these rules.
    pub(super) fn of(rules: &Rules, seating: Seating) -> Vec<Self> {
        let unavailable = rules.unavailable(seating);
        // The rules accept these where they do nothing.
        let has_effect = |rule: &Self| match rule {
            Self::OpponentFoul => rules.game == Discipline::FourBall,
            Self::ScorerKeepsCue => seating.seats_per_side() > 1,
            Self::LowerTargetOpens | Self::TakeBack => seating != Seating::One,
            _ => true,
        };
        let available = RULES.iter().filter(|(_, name)| !unavailable.contains(name));
        available.map(|(rule, _)| *rule).filter(has_effect).collect()
    }

    /// Whether someone who cannot change it still needs to read it.
    pub(super) fn is_worth_telling(self, rules: &Rules, seating: Seating) -> bool {
        matches!(self, Self::Preset | Self::Game | Self::Table | Self::Clock | Self::OpponentFoul)
            || self.words(rules, seating) != self.words(&Rules::default(), seating)
    }

    /// Its name and its value.
    pub(super) fn words(self, rules: &Rules, seating: Seating) -> (&'static str, String) {
        match self {
            Self::Preset => (t("Preset", "규칙 묶음"), words::preset(Preset::of(rules, seating)).into()),
            Self::Game => (t("Game", "종목"), words::game(rules.game).into()),
            Self::Table => (t("Table", "당구대"), words::table(rules.table).into()),
            Self::Cloth => (t("Cloth", "당구지"), words::cloth(rules.cloth).into()),
            Self::Masse => (t("Massé", "맛세이"), switch(rules.masse).into()),
            Self::TimeOuts => (t("Time-outs", "타임아웃"), rules.time_outs.to_string()),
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
            Self::FederationOpening => {
                (t("Federation opening", "연맹 초구"), switch(rules.federation_opening).into())
            }
            Self::FrozenBalls => (t("Frozen balls", "프로즌 (붙은 공)"), switch(rules.frozen_balls).into()),
            Self::EqualisingInning => {
                (t("Equalising inning", "후구"), switch(rules.equalising_inning).into())
            }
            Self::InningLimit => (
                t("Inning limit", "이닝 제한"),
                rules.inning_limit.map_or(tr!("None", "없음"), |limit| limit.to_string()),
            ),
            Self::ShootOut => (t("Shoot-out", "승부치기"), switch(rules.shoot_out).into()),
            Self::ScorerKeepsCue => {
                (t("Scorer keeps the cue", "득점자가 계속 치기"), switch(rules.scorer_keeps_cue).into())
            }
            Self::LowerTargetOpens => {
                (t("Lower target opens", "하점자 선공"), switch(rules.lower_target_opens).into())
            }
            Self::TakeBack => (t("Take-back", "무르기"), switch(rules.take_back).into()),
            Self::CueError => (t("Cue error", "큐 오차"), switch(rules.cue_error).into()),
            Self::NoAimLine => (t("No aim line", "예상 경로 없음"), switch(rules.no_aim_line).into()),
            Self::Hints => (t("Hints for everyone", "모두에게 힌트 허용"), switch(rules.hints).into()),
        }
    }

    pub(super) fn stepped(self, old: Rules, seating: Seating, step: i32) -> Rules {
        let (mut rules, counted) = (old, |count: u8| count.saturating_add_signed(step as i8));
        match self {
            Self::Preset => {
                rules =
                    cycled(Preset::ALL, Preset::of(&old, seating).unwrap_or_default(), step).rules(seating)
            }
            Self::Game => {
                rules.game = cycled(&[Discipline::FourBall, Discipline::ThreeCushion], old.game, step)
            }
            Self::Cloth => rules.cloth = cycled(&[Cloth::Hall, Cloth::Match], old.cloth, step),
            Self::TimeOuts => rules.time_outs = counted(old.time_outs),
            Self::InningLimit => {
                let limits = [5, 10, 15, 20, 25, 30, 35, 40, 50, 60].map(Some);
                rules.inning_limit = cycled(&[&[None], &limits[..]].concat(), old.inning_limit, step)
            }
            Self::Masse => rules.masse ^= true,
            Self::FederationOpening => rules.federation_opening ^= true,
            Self::FrozenBalls => rules.frozen_balls ^= true,
            Self::EqualisingInning => rules.equalising_inning ^= true,
            Self::ShootOut => rules.shoot_out ^= true,
            Self::ScorerKeepsCue => rules.scorer_keeps_cue ^= true,
            Self::LowerTargetOpens => rules.lower_target_opens ^= true,
            Self::TakeBack => rules.take_back ^= true,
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
            Self::Hints => rules.hints ^= true,
        }
        let rules = rules.fitted(seating);
        rules.check_for(seating).map_or(old, |()| rules)
    }
}

pub(super) fn stepped_target(game: Discipline, old: u32, step: i32) -> u32 {
    let target = old.saturating_add_signed(step * game.points_per_score() as i32);
    game.check_target(target).map_or(old, |()| target)
}

#[cfg(test)]
mod tests {
    use carom_shared::Dice;

    use super::*;

    #[test]
    fn every_row_on_offer_can_be_changed_and_leads_to_legal_rules() {
        let mut dice = Dice::new(1);
        for seating in Seating::ALL.iter().copied() {
            let mut rules = Rules::default();
            for _ in 0..500 {
                let rows = Rule::of(&rules, seating);
                let rule = rows[dice.below(rows.len() as u32) as usize];
                let steps = [1, -1].map(|step| rule.stepped(rules, seating, step));
                assert!(steps != [rules; 2], "{:?} in {rules:?}", rule.words(&rules, seating));
                rules = steps[dice.below(2) as usize];
                assert_eq!(rules.check_for(seating), Ok(()));
            }
        }
    }
}
