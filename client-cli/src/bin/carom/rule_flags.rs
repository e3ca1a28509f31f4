//! The flags that set a room's rules.

use carom_shared::carom::{Cloth, Discipline, Preset, Rules, RulesError, Table};
use carom_shared::room::Seating;
use clap::Args;
use clap::builder::BoolishValueParser;

use crate::flags::{by_name, cloth, table};

#[derive(Debug, Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct RuleFlags {
    /// Which game [default: four-ball]
    #[arg(long, value_parser = by_name::<Discipline>(&["four-ball", "three-cushion"]))]
    game: Option<Discipline>,
    #[command(flatten)]
    options: CaromOptions,
}

impl RuleFlags {
    pub(crate) fn rules(&self, seating: Seating) -> Result<Rules, RulesError> {
        self.options.rules(self.game, seating)
    }
}

/// An option that a preset may set is `None` until its flag is given.
#[derive(Debug, Args)]
#[command(next_help_heading = "Rules")]
pub(crate) struct CaromOptions {
    /// The rules to start from, which the other flags adjust. A switch is undone as in --masse=off
    #[arg(long, default_value = "hall", value_parser = by_name::<Preset>(&["hall", "federation"]))]
    preset: Preset,
    /// The Korean federation's table, or the world federation's [default: medium]
    #[arg(long, value_parser = table())]
    table: Option<Table>,
    /// A billiard hall's cloth, or a match table's [default: hall]
    #[arg(long, value_parser = cloth())]
    cloth: Option<Cloth>,
    /// The cue may be raised
    #[arg(long, value_name = "off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    masse: Option<bool>,
    /// Four-ball: the fewest cushions before the second red, 0 to 3
    #[arg(long, value_name = "N", default_value_t = 0)]
    required_cushions: u8,
    /// Four-ball: the fewest cushions before the first red, 0 to 2
    #[arg(long, value_name = "N", default_value_t = 0)]
    garak: u8,
    /// Four-ball: touching the other cue ball is no foul, even for a target above 30
    #[arg(long)]
    no_opponent_foul: bool,
    /// Four-ball: a foul, or hitting nothing, costs 10 points
    #[arg(long)]
    foul_penalty: bool,
    /// Four-ball: scores with three cushions that are needed after the target, 0 to 3
    #[arg(long, value_name = "N", default_value_t = 0)]
    finishing_shots: u8,
    /// Seconds for a shot, 5 to 600
    #[arg(long, value_name = "SECONDS", alias = "clock")]
    clock_s: Option<u16>,
    /// Play without the preset's shot clock
    #[arg(long, conflicts_with = "clock_s")]
    no_clock: bool,
    /// How often each player may double a shot's time, 0 to 4
    #[arg(long, value_name = "N")]
    time_outs: Option<u8>,
    /// If the opener's side finishes first, the other gets one inning in which to draw level
    #[arg(long, value_name = "off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    equalising_inning: Option<bool>,
    /// After this many innings each, the greater share of its target wins, 1 to 200
    #[arg(long, value_name = "N")]
    inning_limit: Option<u16>,
    /// A draw is settled by an inning each from the opening layout
    #[arg(long)]
    shoot_out: bool,
    /// Three-cushion: the opener picks a spot, and must reach the red before any cushion
    #[arg(long, value_name = "off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    federation_opening: Option<bool>,
    /// Playing into a ball or a cushion that the cue ball touches is a foul, and balls may be respotted
    #[arg(long, value_name = "off", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "on")]
    frozen_balls: Option<bool>,
    /// In 2v2, a player who scores shoots again
    #[arg(long)]
    scorer_keeps_cue: bool,
    /// The side with the lowest target opens
    #[arg(long)]
    lower_target_opens: bool,
    /// A side may take its last shot back if the others agree
    #[arg(long)]
    take_back: bool,
    /// The server adds a small random error to each shot
    #[arg(long)]
    cue_error: bool,
    /// Bots wait for the balls to stop, even with no person seated
    #[arg(long)]
    real_time: bool,
    /// Clients hide the preview of the shot
    #[arg(long)]
    no_aim_line: bool,
    /// Everyone may ask the coach for hints. The match cannot be rated, and moves no handicap
    #[arg(long)]
    hints: bool,
}

impl CaromOptions {
    /// An option of the preset gives way where the flags or the seating rule it out. A flag is refused.
    pub(crate) fn rules(&self, game: Option<Discipline>, seating: Seating) -> Result<Rules, RulesError> {
        let of_the_preset = self.adjusted(self.preset.rules(seating), game).fitted(seating);
        let rules = self.adjusted(of_the_preset, game);
        rules.check_for(seating).map(|()| rules)
    }

    fn adjusted(&self, mut rules: Rules, game: Option<Discipline>) -> Rules {
        rules.game = game.unwrap_or(rules.game);
        rules.table = self.table.unwrap_or(rules.table);
        rules.cloth = self.cloth.unwrap_or(rules.cloth);
        rules.masse = self.masse.unwrap_or(rules.masse);
        rules.clock_s = self.clock_s.or(rules.clock_s).filter(|_| !self.no_clock);
        rules.time_outs = self.time_outs.unwrap_or(rules.time_outs);
        rules.equalising_inning = self.equalising_inning.unwrap_or(rules.equalising_inning);
        rules.federation_opening = self.federation_opening.unwrap_or(rules.federation_opening);
        rules.frozen_balls = self.frozen_balls.unwrap_or(rules.frozen_balls);
        rules.required_cushions = self.required_cushions;
        rules.garak = self.garak;
        rules.opponent_foul = !self.no_opponent_foul;
        rules.foul_penalty = self.foul_penalty;
        rules.finishing_shots = self.finishing_shots;
        rules.inning_limit = self.inning_limit;
        rules.shoot_out = self.shoot_out;
        rules.scorer_keeps_cue = self.scorer_keeps_cue;
        rules.lower_target_opens = self.lower_target_opens;
        rules.take_back = self.take_back;
        rules.cue_error = self.cue_error;
        rules.real_time = self.real_time;
        rules.no_aim_line = self.no_aim_line;
        rules.hints = self.hints;
        rules
    }
}

#[cfg(test)]
mod tests {
    use clap::{Command, FromArgMatches};

    use super::*;

    #[test]
    fn a_preset_with_no_other_flag_is_the_rules_own() {
        for (preset, name) in Preset::ALL.iter().map(|preset| (preset, serde_json::json!(preset))) {
            let command = RuleFlags::augment_args(Command::new("carom"));
            let given = command.try_get_matches_from(["carom", "--preset", name.as_str().unwrap()]).unwrap();
            for seating in Seating::ALL.iter().copied() {
                assert_eq!(
                    RuleFlags::from_arg_matches(&given).unwrap().rules(seating),
                    Ok(preset.rules(seating))
                );
            }
        }
    }
}
