//! The files that people hand in: a record's header, a blueprint and the arena's sheets.

use std::path::{Path, PathBuf};

use carom_shared::Dice;
use carom_shared::arena::{Fight, Report};
use carom_shared::building::{Blueprint, Building};
use carom_shared::carom::Match;
use carom_shared::game::Game;
use carom_shared::record::Header;
use carom_shared::room::Seating;
use serde_json::json;

use crate::corpus::{lineup, states};
use crate::harness::{JSON, fuzz, play_on, run_seeds, with_input};
use crate::mutate::{damaged_sheet, pick};

#[test]
fn record_headers() {
    let originals = [json!(Header::new(Match::KIND, 1))];
    fuzz::<Match>(JSON, &originals, &|case| Header::read(&case.text()).is_ok());
}

#[test]
fn blueprints() {
    let states = states::<Building>();
    let originals = states.iter().filter_map(|state| {
        let pieces: Vec<_> = state.game()?.site().pieces().map(|(_, piece, _)| piece).collect();
        Some(json!({ "rocks": state.rules.rocks, "pieces": pieces }))
    });
    fuzz::<Building>(JSON, &Vec::from_iter(originals), &|case| {
        let Some(blueprint) = case.decode::<Blueprint>() else { return false };
        let Ok(verdicts) = blueprint.verdicts() else { return true };
        assert_eq!(verdicts.len(), blueprint.pieces.len());
        for (verdict, piece) in verdicts.iter().zip(&blueprint.pieces) {
            let material = piece.kind.material();
            assert!((0.0..=material.max_support).contains(&verdict.support));
            assert_eq!(verdict.stands, verdict.support > material.min_support);
        }
        true
    });
}

/// A sheet counts as decoded if a server would start on it, and then a fight must be playable.
#[test]
fn sheets() {
    let folder =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/src/arena/samples")).unwrap();
    let paths = folder.map(|file| file.unwrap().path());
    let mut samples: Vec<(PathBuf, String)> =
        paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    samples.sort();
    run_seeds::<Fight>(|seed| {
        let mut dice = Dice::new(seed);
        let (path, text) = pick(&mut dice, &samples);
        let (paths, bytes) = ([path.clone()], damaged_sheet(&mut dice, text));
        let open = |_: &Path| Ok(&bytes[..]);
        with_input(seed, &bytes, || {
            let report = Report::read(&paths, open).unwrap();
            assert!(report.problems.iter().all(|problem| !problem.to_string().contains(char::is_control)));
            let Ok((rules, _)) = Fight::read_sheets(&paths, open) else {
                assert!(
                    !report.problems.is_empty() || report.unplayable.is_some(),
                    "the report gave no reason"
                );
                return false;
            };
            let setup = Fight::default_setup(&rules);
            let lineup = lineup::<Fight>(Seating::One, rules, &setup);
            lineup.check().unwrap();
            play_on(&Fight::start(&lineup, 0), 0);
            true
        })
    });
}
