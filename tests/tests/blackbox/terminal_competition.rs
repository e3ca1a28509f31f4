//! The raised cue, the diamonds and the competition rules at the terminal table.

use carom_shared::carom::{Match, MatchCommand, Preset, Setup, Shot, StartingSpot, Stroke};
use carom_shared::game::{Actor, Game, Moment};
use carom_shared::local;
use carom_shared::room::{PlayerKind, Seating};
use carom_tests::{Terminal, TestServer, poll, tempdir};
use serde_json::json;

use crate::competition::{freezing_opening, frozen_rules, game_event, host, started};
use crate::terminal::{DOWN, RIGHT, play, shoot_and_skip};

const UP: &str = "\x1b[A";

async fn skip_the_others_shot(terminal: &mut Terminal) {
    terminal.shows("»").await;
    terminal.press("\x1b");
    terminal.hides("»").await;
}

/// Keys that score the federation's opening from the left spot, since there are no hints between people.
fn scoring_keys() -> String {
    let player = ("A".parse().unwrap(), PlayerKind::Person, Setup::new(1));
    let lineup = local::lineup(Preset::Federation.rules(Seating::One), Seating::One, [player]).unwrap();
    let (mut game, actor) = (Match::start(&lineup, 0), Actor { seat: 0, is_person: true });
    let left = MatchCommand::PlaceCueBall { turn: 1, spot: StartingSpot::Left };
    local::play(&mut game, Moment { now_ms: 0, random_bits: 0 }, actor, &left).unwrap();
    let mut presses =
        (0..12).flat_map(|up| (0..50).flat_map(move |aim| (0..9).map(move |side| [up, aim, side])));
    let scores = |[up, aim, side]: &[i64; 3]| {
        let shot =
            Shot::nearest(game.first_aim_mdeg() + 50 * aim, 450 + 50 * up, 10 * side, 0, Stroke::Normal);
        game.terms().unwrap().scores(&game.position.layout, shot)
    };
    [UP, "[", "d"]
        .iter()
        .zip(presses.find(scores).unwrap())
        .map(|(key, count)| key.repeat(count as usize))
        .collect()
}

#[tokio::test]
async fn the_cue_rises_only_with_masse_and_bends_the_preview() {
    let mut terminal = Terminal::carom("practice", &[]);
    terminal.shows("Your turn").await;
    terminal.press("==dh");
    terminal.shows("Hint").await;
    terminal.press("==");
    shoot_and_skip(&mut terminal).await;
    terminal.shows("Scored!").await;

    let mut terminal = Terminal::carom("practice --masse", &[]);
    terminal.shows("Massé 0°").await;
    // The rows between white and the right cushion, in the near half of the table.
    let has_dots_below = |terminal: &Terminal| {
        terminal.screen().rows(16, 16).skip(13).take(3).any(|row| row.contains(|c| ('⠁'..='⣿').contains(&c)))
    };
    terminal.press("dddddddd");
    terminal.shows("Side +0.80").await;
    assert!(!has_dots_below(&terminal));
    terminal.press(&("=".repeat(20) + "---_+_"));
    terminal.shows("Massé 69°").await;
    poll("the curve", async || has_dots_below(&terminal)).await;
    shoot_and_skip(&mut terminal).await;
    terminal.shows("Massé 0°").await;
    terminal.press("r");
    terminal.shows("Massé 69°").await;
}

#[tokio::test]
async fn the_diamonds_are_numbered_on_request_and_corner_five_turns_with_the_aim() {
    let mut terminal = Terminal::carom("practice", &[]);
    let rail_reads = async |terminal: &Terminal, row: usize, expected: &str| {
        poll(expected, async || {
            let rail = terminal.screen().rows(0, 58).nth(row).unwrap();
            Vec::from_iter(rail.split(['─', '╭', '╮', '╰', '╯']).filter(|it| !it.is_empty())).join(" ")
                == expected
        })
        .await
    };
    rail_reads(&terminal, 1, "◆ ◆ ◆ ◆ ◆ ◆ ◆").await;
    terminal.press("#");
    rail_reads(&terminal, 1, "80 70 60 50 40 30 20 10 0").await;
    rail_reads(&terminal, 16, "80/50 70/45 60/40 50/35 40/30 30/25 20/20 10/15 0").await;
    terminal.press(&"<".repeat(40));
    rail_reads(&terminal, 16, "0 10 20 30 40 50 60 70 80").await;
    terminal.press("#");
    rail_reads(&terminal, 1, "0 10 20 30 40 50 60 70 80").await;
}

#[tokio::test]
async fn two_terminals_draw_a_federation_match_which_then_replays() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let mut first = play(home.path(), &format!("--server {} --name Mina", server.url()));
    first.shows("No public room").await;
    first.press(&format!("{}{RIGHT}{}\r", DOWN.repeat(5), UP.repeat(5)));
    first.shows("Waiting for 1 more player").await;
    first.press(&format!("{DOWN}\x1b[D\x1b[D"));
    first.shows("‹ 1 ›").await;
    let room = first.screen().contents().split("/r/").nth(1).unwrap()[..8].to_owned();
    let mut second = play(home.path(), &format!("--room {}/r/{room} --name Jun --target 1", server.url()));
    for text in ["Federation", "Match cloth", "Equalising inning"] {
        second.shows(text).await;
    }
    first.shows("Jun").await;
    first.press("r");
    second.press("r");
    first.shows("Time-outs 2").await;
    let keys = scoring_keys();
    let open = async |terminal: &mut Terminal| {
        terminal.shows("M Open from the left").await;
        terminal.press("m");
        terminal.shows("M Open from the right").await;
        terminal.press(&keys);
        shoot_and_skip(terminal).await;
    };
    open(&mut first).await;
    skip_the_others_shot(&mut second).await;
    second.shows("Equalising inning: reach the target").await;
    open(&mut second).await;
    second.shows("A draw (after the equalising inning)").await;
    first.press("fl");
    first.shows("무승부 (후구에서 동점)").await;

    second.shows("Replay: ").await;
    let link =
        second.screen().contents().split("Replay: ").nth(1).unwrap().lines().next().unwrap().to_owned();
    let mut replay = Terminal::carom(&format!("replay {link}"), &[]);
    replay.shows("? Help").await;
    assert!(!replay.screen().contents().contains("Not checked"));
    replay.press("\x1b[F");
    replay.shows("A draw").await;
}

#[tokio::test]
async fn a_take_back_is_refused_then_agreed_to_and_then_asked_for() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let mut other = host(&server, "2", json!({ "take_back": true, "inning_limit": 35 })).await;
    let mut terminal = play(home.path(), &format!("--room {}/r/{}", server.url(), other.room()));
    terminal.shows("Take-back").await;
    terminal.press("r");
    terminal.shows("Inning 1/35").await;
    let mut miss_and_ask = async |terminal: &mut Terminal, turn: u64| {
        other.miss(turn).await;
        other.command(json!({ "game": { "type": "take-back", "turn": turn + 1 } })).await;
        terminal.shows("Jun asks to take the shot back. Agree? Y / N").await;
    };
    miss_and_ask(&mut terminal, 1).await;
    terminal.press("n");
    terminal.shows("refused the take-back").await;
    terminal.press("o");
    terminal.shows("Inning 2/35").await;
    miss_and_ask(&mut terminal, 3).await;
    terminal.press("y");
    terminal.shows("The last shot was taken back").await;
    terminal.shows("Jun to shoot").await;

    other.command(json!({ "game": { "type": "pass", "turn": 5 } })).await;
    terminal.shows("Your turn").await;
    terminal.press(&"<".repeat(18));
    shoot_and_skip(&mut terminal).await;
    terminal.shows("R Take the shot back").await;
    terminal.press("r");
    terminal.shows("waits for an answer").await;
    other.command(json!({ "game": { "type": "answer-take-back", "turn": 7, "agrees": true } })).await;
    terminal.shows("Your turn").await;
}

#[tokio::test]
async fn a_frozen_ball_is_shown_with_its_fouling_aims_and_can_be_respotted() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let mut other = host(&server, "2", json!(frozen_rules())).await;
    let mut terminal = play(home.path(), &format!("--room {}/r/{}", server.url(), other.room()));
    terminal.shows("Frozen balls").await;
    terminal.press("r");
    started(&mut other).await;
    other.command(freezing_opening()).await;
    terminal.shows("Frozen to White: this aim is a foul.").await;
    terminal.press(&"<".repeat(20));
    terminal.shows("Frozen to White.").await;
    terminal.shows("B Respot").await;
    terminal.press("b");
    game_event(&mut other, "respotted").await;
    terminal.shows("had the frozen balls respotted").await;
    terminal.hides("Frozen to").await;
}

#[tokio::test]
async fn practice_takes_back_against_the_ai_and_plays_a_shoot_out() {
    let flags = "--ai max --target 10 --take-back --equalising-inning --shoot-out";
    let mut terminal = Terminal::carom(&format!("practice {flags}"), &[]);
    terminal.shows("Your turn").await;
    terminal.press(&"<".repeat(18));
    // The skip and the request are read before the AI can shoot.
    terminal.press(" \tr");
    terminal.shows("The last shot was taken back").await;
    terminal.press("h");
    terminal.shows("Hint 1/").await;
    shoot_and_skip(&mut terminal).await;
    skip_the_others_shot(&mut terminal).await;
    for text in ["Shoot-out 1/3", "Shoot-out: the longest run wins", "  Shoot-out 0"] {
        terminal.shows(text).await;
    }
}

#[tokio::test]
async fn a_time_out_doubles_the_clock_and_the_innings_run_out() {
    let mut terminal = Terminal::carom("practice --clock-s 5 --time-outs 1 --inning-limit 1", &[]);
    terminal.shows("spent a time-out").await;
    terminal.shows("Time-outs 0").await;
    terminal.press("o");
    terminal.shows("The match is over (at the inning limit)").await;
}
