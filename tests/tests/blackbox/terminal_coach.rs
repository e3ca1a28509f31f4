//! The coach at the terminal's table.

use carom_tests::{Encoding, RawSeat, Terminal, TestServer, tempdir};
use serde_json::json;

use crate::coach::missed_opening;
use crate::member_commands::sign_up;
use crate::terminal::{DOWN, RIGHT, empty_room, play, shoot_and_skip};
use crate::terminal_members::{UP, play_as};

#[tokio::test]
async fn thickness_follows_the_aim_and_a_miss_is_explained() {
    let mut terminal = Terminal::carom("practice", &[]);
    for text in ["Thickness 8/8", "########", "Centre tip"] {
        terminal.shows(text).await;
    }
    // 1.5° over 1,280 mm is 33.5 mm, which is half a ball.
    terminal.press(&format!("{}wwwwwwwwww", RIGHT.repeat(3)));
    for text in ["Thickness 4/8 right", "2222####WWWW", "3 tips at 12 o'clock"] {
        terminal.shows(text).await;
    }
    terminal.press("sssss,,,,");
    shoot_and_skip(&mut terminal).await;
    terminal.shows("To score that: ").await;
    terminal.press("rl");
    terminal.shows("두께 5/8 오른쪽").await;
    terminal.shows("득점하려면: ").await;
}

/// Shoots and retries until a shot misses. Gives the advice, and the aim that the retry puts back.
async fn advice_and_aim(flags: &str) -> Vec<String> {
    let mut terminal = Terminal::carom(&format!("practice {flags}"), &[]);
    terminal.shows("Centre tip").await;
    terminal.press(&format!("{}wwwwwwwwwwsssss,,,,", RIGHT.repeat(3)));
    for _ in 0..50 {
        shoot_and_skip(&mut terminal).await;
        // The keys are on the last row, so the rows above them have been drawn.
        terminal.press("rl");
        terminal.shows("H 힌트").await;
        terminal.press("l");
        terminal.shows("H Hint").await;
        let screen = terminal.screen().contents();
        let from =
            |start: &str| screen.lines().find_map(|row| Some(row.split_once(start)?.1.trim().to_owned()));
        if let Some(found) = ["To score that: ", "Aim "].into_iter().map(from).collect() {
            return found;
        }
    }
    panic!("no miss was corrected: {terminal:?}")
}

#[tokio::test]
async fn under_cue_error_the_aimed_shot_is_corrected_and_retried() {
    assert_eq!(advice_and_aim("--cue-error").await, advice_and_aim("").await);
}

#[tokio::test]
async fn alone_in_a_room_a_guest_has_the_coach_and_a_member_has_not() {
    let server = TestServer::start().await;
    let (key, homes) = (sign_up(&server, "Mina").await, [tempdir().unwrap(), tempdir().unwrap()]);
    let rooms = [empty_room(&server, "--seats 1").await, empty_room(&server, "--seats 1").await];
    let guest = play(homes[0].path(), &format!("--room {}/r/{}", server.url(), rooms[0]));
    let member = play_as(&server, homes[1].path(), &key, &format!("--room {}", rooms[1]));
    for (mut terminal, answer) in [(guest, "Hint 1/"), (member, "Hints are for rooms")] {
        terminal.shows("Waiting room").await;
        terminal.press("r");
        terminal.shows("Space Shoot").await;
        terminal.press("h");
        terminal.shows(answer).await;
    }
}

#[tokio::test]
async fn the_hint_key_goes_through_the_routes_and_puts_a_strayed_cue_back() {
    let mut terminal = Terminal::carom("practice --game three-cushion", &[]);
    terminal.shows("H Hint").await;
    terminal.press("hh");
    terminal.shows("Hint 2/").await;
    terminal.press("<<<<hl");
    terminal.shows("힌트 2/").await;
    shoot_and_skip(&mut terminal).await;
    terminal.shows("득점!").await;
    terminal.hides("힌트 2/").await;
}

#[tokio::test]
async fn against_a_person_there_is_a_coach_only_if_the_room_allows_hints() {
    let server = TestServer::start().await;
    for hints in [false, true] {
        let hello = json!({ "type": "create", "rules": { "hints": hints }, "player": { "name": "Mina", "ready": true } });
        let (mut host, home) = (RawSeat::enter(&server, Encoding::Json, hello).await, tempdir().unwrap());
        let mut guest = play(home.path(), &format!("--room {}/r/{}", server.url(), host.room()));
        guest.shows("Waiting room").await;
        guest.press("r");
        guest.shows("Mina to shoot").await;
        host.command(json!({ "game": { "type": "pass", "turn": 1 } })).await;
        guest.shows("Your turn").await;
        guest.press("h");
        guest.shows(if hints { "Hint 1/" } else { "Hints are for rooms" }).await;
        for text in ["Hints allowed", "H Hint", " tip"] {
            assert_eq!(guest.screen().contents().contains(text), hints, "{text}: {guest:?}");
        }
        // Too gentle to score, whichever route is loaded.
        guest.press(&format!("<<<<{}{}", DOWN.repeat(20), UP.repeat(3)));
        shoot_and_skip(&mut guest).await;
        guest.shows("Mina to shoot").await;
        // The prompt is on the last row, so the rows above it have been drawn.
        guest.press("t");
        guest.shows("Chat:").await;
        let screen = guest.screen().contents();
        assert_eq!(
            screen.contains("To score that") || screen.contains("No small change"),
            hints,
            "{guest:?}"
        );
    }
}

#[tokio::test]
async fn a_position_is_tried_from_a_link_and_from_a_replay() {
    let server = TestServer::start().await;
    let link = missed_opening(&server).await;
    let mut terminal = Terminal::carom(&format!("practice --from {link} --shot 2"), &[]);
    terminal.shows("Practice · Shot 2").await;
    shoot_and_skip(&mut terminal).await;
    terminal.shows("To score that: ").await;
    terminal.press("nh");
    shoot_and_skip(&mut terminal).await;
    terminal.shows("Scored!").await;

    let mut terminal = Terminal::carom(&format!("replay {link}"), &[]);
    terminal.shows("Shot 1/2").await;
    terminal.press("t");
    terminal.shows("Practice · Shot 1").await;
    shoot_and_skip(&mut terminal).await;
    terminal.shows("Scored!").await;
    terminal.press("q");
    terminal.shows("Replay · Shot 1/2").await;
}
