//! The competition options as values: their limits, their form in messages, and the presets.

use carom_shared::carom::{Match, Preset, Rules};
use carom_shared::game::Game;
use carom_shared::protocol::{Code, Encoding, FEATURES, Refusal};
use carom_shared::room::Seating;
use serde_json::json;

use crate::setup::{Hall, rules};

/// The options, the seating, and the option that the refusal must name.
const BAD: &[(&str, Seating, &str)] = &[
    ("inning_limit=0", Seating::Two, "inning_limit"),
    ("inning_limit=201", Seating::Two, "inning_limit"),
    ("time_outs=5 clock_s=40", Seating::Two, "time_outs"),
    ("time_outs=1", Seating::Two, "time_outs"),
    ("federation_opening", Seating::Two, "federation_opening"),
    ("shoot_out", Seating::Two, "shoot_out"),
    ("shoot_out inning_limit=5", Seating::One, "shoot_out"),
    ("equalising_inning", Seating::One, "equalising_inning"),
    ("equalising_inning shoot_out", Seating::Three, "equalising_inning"),
    ("equalising_inning", Seating::Four, "equalising_inning"),
    ("game=three-cushion garak=1", Seating::Two, "garak"),
];

#[test]
fn a_bad_value_or_combination_is_refused_by_name_in_both_languages() {
    for (options, seating, option) in BAD {
        let Refusal { code, message, message_ko, .. } =
            Match::check_seating(&rules(options), *seating).unwrap_err();
        let message_ko = message_ko.unwrap();
        assert!(code == Code::OUT_OF_RANGE && message.starts_with(option), "{message}");
        assert!(message_ko.contains(option) && !message_ko.starts_with("옵션"), "{message_ko}");
    }
}

#[test]
fn a_value_of_the_wrong_kind_is_refused_by_name() {
    let schema = schemars::schema_for!(Rules);
    for option in schema.get("properties").unwrap().as_object().unwrap().keys() {
        for value in [json!("many"), json!(-1), json!(70_000), json!(1.5), json!([])] {
            for encoding in [Encoding::Json, Encoding::MessagePack] {
                let error = encoding.decode::<Rules>(&encoding.encode(&json!({option: value}))).unwrap_err();
                assert!(error.to_string().starts_with(option), "{option}: {error}");
            }
        }
    }
}

#[test]
fn fitting_switches_off_just_what_cannot_be_on() {
    let all = rules("equalising_inning shoot_out time_outs=2 federation_opening frozen_balls");
    assert_eq!(all.fitted(Seating::Two), rules("equalising_inning shoot_out frozen_balls"));
    assert_eq!(all.fitted(Seating::Three), rules("frozen_balls"));
    assert_eq!(
        all.unavailable(Seating::One),
        ["federation_opening", "time_outs", "equalising_inning", "shoot_out"]
    );
}

#[test]
fn the_presets_suit_every_seating() {
    let federation = "game=three-cushion table=match cloth=match masse federation_opening frozen_balls \
        clock_s=40 time_outs=2 equalising_inning";
    assert_eq!(Preset::Federation.rules(Seating::TwoVsTwo), rules(federation));
    assert_eq!(Preset::Hall.rules(Seating::Two), Rules::default());
    assert_eq!(Preset::of(&rules("masse"), Seating::Two), None);
    for (preset, seating) in
        Preset::ALL.iter().flat_map(|it| Seating::ALL.iter().map(move |seating| (*it, *seating)))
    {
        assert_eq!(preset.rules(seating).check_for(seating), Ok(()));
        assert_eq!(Preset::of(&preset.rules(seating), seating), Some(preset));
    }
}

#[test]
fn each_later_option_is_absent_at_its_default_and_needs_a_feature_otherwise() {
    let (schema, plain) = (schemars::schema_for!(Rules), json!(Rules::default()));
    assert_eq!(plain.as_object().unwrap().len(), 11, "the first release's options");
    let options = schema.get("properties").unwrap().as_object().unwrap().keys();
    for option in options.filter(|option| plain.get(option).is_none() && *option != "hints") {
        let (value, feature) = match option.as_str() {
            "cloth" => ("match", "match-cloth"),
            "masse" => ("true", "masse"),
            "inning_limit" | "time_outs" => ("1", "competition-rules"),
            _ => ("true", "competition-rules"),
        };
        let needs = Match::needs(&rules(&format!("{option}={value}")));
        assert_eq!((needs.features, needs.record_format), (vec![feature], 2), "{option}");
        assert!(FEATURES.contains(&feature));
    }
    // Hints change no shot, so the first release can follow and verify such a match.
    assert_eq!((plain.get("hints"), &json!(rules("hints"))["hints"]), (None, &json!(true)));
    let needs = Match::needs(&rules("game=three-cushion table=match clock_s=40 cue_error hints"));
    assert_eq!((needs.features.len(), needs.record_format, needs.physics), (0, 1, 1));
}

#[test]
fn a_search_carries_only_the_game_the_table_and_the_cloth() {
    let quick = Match::quick_rules(&Preset::Federation.rules(Seating::Two));
    assert_eq!(quick, rules("game=three-cushion table=match cloth=match clock_s=40"));
}

#[test]
fn a_plain_match_has_the_fields_of_the_first_release() {
    let game = json!(Hall::after("30,a30", "clock_s=5", "miss wait").game);
    let counts = ["", "/position", "/position/turn", "/clock"]
        .map(|it| game.pointer(it).unwrap().as_object().unwrap().len());
    assert_eq!(counts, [6, 5, 6, 2]);
}
