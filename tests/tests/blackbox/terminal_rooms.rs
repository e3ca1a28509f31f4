//! What the terminal tells of a room: names, terms, searches and links.

use carom_tests::{Encoding, Fate, Proxy, RawSeat, TestServer, Way, tempdir};
use serde_json::json;

use crate::terminal::{DOWN, RIGHT, empty_room, play, shoot_and_skip};

#[tokio::test]
async fn namesakes_are_told_apart_and_new_terms_are_seen_before_a_rematch() {
    const NAME: &str = "Mina-of-the-long-name";
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let hello = json!({ "type": "create", "player": { "name": NAME, "ready": true } });
    let mut host = RawSeat::enter(&server, Encoding::Json, hello).await;
    let mut guest = play(home.path(), &format!("--room ({}/r/{}). --name {NAME}", server.url(), host.room()));
    guest.shows("… (2)").await;
    guest.press("thello\rr");
    for text in [&format!("{NAME} (2): hello"), &format!("{NAME} to shoot"), "… (2) 0/30"] {
        guest.shows(text).await;
    }
    host.command(json!({ "game": { "type": "pass", "turn": 1 } })).await;
    guest.shows("Your turn").await;
    guest.press("h");
    guest.shows("Hints are for rooms").await;
    let link = server.url() + &host.resign(&server).await.replace("/matches/", "/m/");
    guest.shows("N Rematch").await;

    host.command(json!({ "room": { "type": "rules", "rules": { "garak": 1 } } })).await;
    guest.shows("Changed: Cushions first (garak) 0 → 1").await;
    guest.shows(&link).await;
    guest.press("n");
    guest.shows("I'm ready").await;
    guest.press("q");
    assert_eq!(guest.exit_code().await, 0);
    assert!(guest.is_restored() && guest.screen().contents().contains(&link), "{guest:?}");
}

#[tokio::test]
async fn a_false_physics_version_is_shown_as_a_difference() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let proxy = Proxy::start(&server, |way, message| {
        if way == Way::ToClient && message["game"]["type"] == "shot" {
            message["game"]["physics"] = json!(999);
        }
        Fate::Pass
    })
    .await;
    let room = empty_room(&server, "--seats 1").await;
    let mut terminal = play(home.path(), &format!("--room {}/r/{room}", proxy.url));
    terminal.shows("Waiting room").await;
    terminal.press("r");
    terminal.shows("Your turn").await;
    terminal.press("h");
    terminal.shows("Hint 1/").await;
    shoot_and_skip(&mut terminal).await;
    terminal.shows("differs from the server's result").await;
}

#[tokio::test]
async fn the_name_prompt_composes_and_refuses_what_cannot_be_seen() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let mut terminal = play(home.path(), &format!("--server {} --lang ko", server.url()));
    terminal.shows("공개 방이 없습니다").await;
    terminal.press(&format!("{}\r\u{3164}\r", DOWN.repeat(4)));
    terminal.shows("눈에 보이는 글자").await;
    terminal.press(&format!("\r{}\r", "\u{1103}\u{1161}\u{11bc}".repeat(24)));
    terminal.shows(&"당".repeat(24)).await;
}

#[tokio::test]
async fn a_search_counts_who_waits_and_follows_its_move_to_another_room() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let player = json!({ "name": "Jun", "setup": { "target": 40 } });
    let hello = json!({ "type": "quick", "rules": { "table": "match" }, "player": player });
    let _other = RawSeat::enter(&server, Encoding::Json, hello).await;
    let mut terminal = play(home.path(), &format!("--server {} --name Mina", server.url()));
    terminal.shows("No public room").await;
    terminal.press(&format!("{}{RIGHT}{}\r", DOWN.repeat(7), "\x1b[A".repeat(6)));
    terminal.shows("Searching now: 1 for this match, 1 for other").await;
    terminal.shows("Match table").await;
    terminal.press("r");
    terminal.shows("You are not searching").await;
    terminal.press("r");
    terminal.shows("Pause the search").await;
    terminal.press(&format!("{DOWN}{RIGHT}"));
    terminal.shows("0/40").await;

    // The seat is filed under the room that the screen names.
    let room = terminal.screen().contents().split("Room ").nth(1).unwrap()[..8].to_owned();
    terminal.press("\x03");
    assert_eq!(terminal.exit_code().await, 0);
    let terminal = play(home.path(), &format!("--room {}/r/{room}", server.url()));
    terminal.shows("G Resign").await;
}

#[tokio::test]
async fn a_ready_player_is_told_when_the_terms_change() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let hello = json!({ "type": "create", "player": { "name": "Jun" } });
    let mut host = RawSeat::enter(&server, Encoding::Json, hello).await;
    let mut guest = play(home.path(), &format!("--room {}/r/{}", server.url(), host.room()));
    guest.shows("Waiting room").await;
    guest.press("r");
    guest.shows("Not ready yet").await;
    host.command(json!({ "room": { "type": "setup", "setup": { "target": 10 } } })).await;
    guest.shows("The terms have changed").await;
    guest.shows("I'm ready").await;
}

#[tokio::test]
async fn a_terminal_shows_earlier_chat_and_spectators_and_once_removed_stays_out() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let hello = json!({ "type": "create", "player": { "name": "Jun" } });
    let mut host = RawSeat::enter(&server, Encoding::Json, hello).await;
    host.socket.send(json!({ "type": "chat", "text": "anyone there?" })).await;
    host.socket.receive_where(|message| message["type"] == "chat").await;
    let flags = format!("--room {}/r/{}", server.url(), host.room());
    let mut guest = play(home.path(), &flags);
    guest.shows("Jun: anyone there?").await;
    let spectator = server.greet(json!({ "type": "watch", "room": host.room() }), &[]).await;
    guest.shows("1 watching").await;
    drop(spectator);
    guest.hides("1 watching").await;

    host.command(json!({ "room": { "type": "remove", "player": 1 } })).await;
    assert_ne!(guest.exit_code().await, 0);
    play(home.path(), &flags).shows("you were removed from this room, and cannot come back").await;
    play(home.path(), &format!("{flags} --lang ko")).shows("다시 들어갈 수 없습니다").await;
}

#[tokio::test]
async fn a_terminal_host_is_asked_before_a_removal_and_locks_the_room() {
    let (server, home, other_home) = (TestServer::start().await, tempdir().unwrap(), tempdir().unwrap());
    let room = empty_room(&server, "").await;
    let flags = format!("--room {}/r/{room}", server.url());
    let mut host = play(home.path(), &flags);
    host.shows("K Lock").await;
    let hello = json!({ "type": "join", "room": room, "player": { "name": "Jun" } });
    let mut guest = RawSeat::enter(&server, Encoding::Json, hello).await;
    host.shows("Jun").await;
    host.press(&format!("{}x", DOWN.repeat(3)));
    host.shows("Remove Jun? They cannot come back.").await;
    host.press("yk");
    assert_eq!(guest.socket.receive_where(|message| message["type"] == "closed").await["code"], "removed");
    host.shows("The room is locked").await;
    play(other_home.path(), &flags).shows("the host has locked this room").await;
    play(other_home.path(), &format!("{flags} --lang ko")).shows("방장이 방을 잠갔습니다").await;
    host.press("k");
    host.shows("Waiting for 1 more player").await;
}
