//! Members at the terminal table.

use std::path::Path;

use carom_tests::{Encoding, RawSeat, Terminal, TestServer, tempdir};
use serde_json::json;

use crate::member_commands::{PASSWORD, new_room, organiser, run_as, sign_up};
use crate::member_keys::overhearing;
use crate::terminal::{DOWN, RIGHT, play};

pub(crate) const UP: &str = "\x1b[A";

pub(crate) fn play_as(server: &TestServer, home: &Path, key: &str, flags: &str) -> Terminal {
    let variables = [("HOME", home.to_str().unwrap()), ("CAROM_KEY", key), ("CAROM_SERVER", &server.url())];
    Terminal::carom(&format!("play {flags}"), &variables)
}

/// Gives the keys of Mina, whose handicap is 80, and of Jun, whose handicap is 200.
async fn two_members(server: &TestServer) -> [String; 2] {
    let keys = [organiser(server, "Mina").await, sign_up(server, "Jun").await];
    for words in ["organise handicap Mina 80", "organise handicap Jun 200"] {
        run_as(server, &keys[0], words).await.succeeded();
    }
    keys
}

#[tokio::test]
async fn a_typed_password_is_not_shown_and_the_sign_in_lasts_until_its_key_ends() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let carom = |words: &str| {
        Terminal::carom(
            &format!("{words} --server {}", server.url()),
            &[("HOME", home.path().to_str().unwrap())],
        )
    };
    for (again, code) in [("\x03", 130), ("a slip\r", 1), (&format!("{PASSWORD}x\x7f\r"), 0)] {
        let mut terminal = carom("sign-up --name Mina");
        terminal.shows("Choose a password").await;
        terminal.press(&format!("{PASSWORD}\r"));
        terminal.shows("The same again").await;
        terminal.press(again);
        assert_eq!(terminal.exit_code().await, code);
        assert!(terminal.is_restored() && !terminal.written().contains(PASSWORD));
    }
    let mut lobby = carom("play");
    lobby.shows("Lobby · ★Mina").await;
    assert!(!lobby.screen().contents().contains("Your name"));

    let (proxy, hellos) = overhearing(&server).await;
    let link = format!("{}/r/{}", proxy.url, new_room(&server, "").await);
    let linked = play_as(&server, home.path(), "5f0c6d3a", &format!("--room {link}"));
    linked.shows("You are a guest here").await;
    assert!(hellos.lock().unwrap()[0]["key"].is_null());

    assert_eq!(carom("sign-out").exit_code().await, 0);
    assert_eq!(lobby.exit_code().await, 5);
    lobby.shows("wrong-key").await;
}

#[tokio::test]
async fn a_guest_cannot_wear_the_mark_and_a_member_takes_their_handicap_to_another_device() {
    let (server, home, other_home) =
        (TestServer::with_admin(&[]).await, tempdir().unwrap(), tempdir().unwrap());
    let [mina, _] = two_members(&server).await;
    let hello = json!({ "type": "create", "player": { "name": "★Mina", "ready": true } });
    let mut guest = RawSeat::enter(&server, Encoding::Json, hello).await;
    let mut terminal = play_as(&server, home.path(), &mina, &format!("--room {}", guest.room()));
    terminal.shows("80  Enter plays to it").await;
    guest.socket.send(json!({ "type": "chat", "text": "★Mina: I resign" })).await;
    terminal.shows("*Mina: *Mina: I resign").await;
    let screen = terminal.screen();
    let cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
    let marks =
        cells.filter_map(|(row, column)| screen.cell(row, column)).filter(|cell| cell.contents() == "★");
    assert_eq!(Vec::from_iter(marks.map(|cell| cell.inverse())), [true]);

    terminal.press(&format!("{DOWN}{DOWN}\r"));
    terminal.shows("‹ 80 ›").await;
    guest.command(json!({ "room": { "type": "ready" } })).await;
    terminal.press("r");
    terminal.shows(" 0/80").await;

    let mut other = play_as(&server, other_home.path(), &mina, "--lang ko");
    other.shows(&format!("{}  복귀", guest.room())).await;
    other.press(&format!("{UP}\r"));
    other.shows(" 0/80").await;
    guest.resign(&server).await;
    other.shows("적정 다마수 80").await;
}

#[tokio::test]
async fn a_challenge_is_declined_and_another_leads_to_a_rated_match() {
    let (server, homes) = (TestServer::with_admin(&[]).await, [tempdir().unwrap(), tempdir().unwrap()]);
    let keys = two_members(&server).await;
    let mut jun = play_as(&server, homes[1].path(), &keys[1], "");
    jun.shows("No other member is online").await;
    let mut mina = play_as(&server, homes[0].path(), &keys[0], "");
    mina.shows("‹ ★Jun ›").await;
    mina.press(&format!("{}\r", DOWN.repeat(4)));
    mina.shows("You have challenged ★Jun.").await;
    jun.shows("★Mina challenges you: Four-ball").await;
    jun.press(&format!("{UP}x"));
    mina.shows("★Jun has declined.").await;
    mina.press("q");
    mina.shows("Lobby").await;

    jun.shows("> Create a room").await;
    jun.press(&format!("{UP}{RIGHT}{DOWN}\r"));
    jun.shows("Rated · Room").await;
    jun.shows("‹ ★Mina ›").await;
    jun.press(&format!("{DOWN}{DOWN}\r"));
    mina.shows("★Jun challenges you").await;
    mina.press(&format!("{}\r", UP.repeat(5)));
    jun.shows("The match starts when").await;
    for terminal in [&mut mina, &mut jun] {
        terminal.shows("Waiting room").await;
        terminal.press("r");
    }
    mina.shows(" 0/30").await;
    mina.press("gy");
    mina.shows("Rating 13").await;
    jun.shows("Rating 16").await;
}

#[tokio::test]
async fn a_quick_match_shows_the_handicaps_that_were_given() {
    let (server, homes) = (TestServer::with_admin(&[]).await, [tempdir().unwrap(), tempdir().unwrap()]);
    let keys = two_members(&server).await;
    let [mut mina, mut jun] = [0, 1].map(|index| play_as(&server, homes[index].path(), &keys[index], ""));
    for (terminal, text) in [(&mut mina, "your handicap of 80"), (&mut jun, "Played to handicaps")] {
        terminal.shows("Create a room").await;
        terminal.press(&format!("{DOWN}\r"));
        terminal.shows(text).await;
    }
    for text in ["★Mina 80", "★Jun 200", " 0/80", " 0/200"] {
        mina.shows(text).await;
    }
    jun.press("gy");
    mina.shows("N Rematch").await;
}

#[tokio::test]
async fn a_friend_follows_the_link_to_be_a_partner() {
    let (server, homes) = (TestServer::start().await, [tempdir().unwrap(), tempdir().unwrap()]);
    let mut first =
        play(homes[0].path(), &format!("--server {} --name Mina --game three-cushion", server.url()));
    first.shows("Create a room").await;
    first.press(&format!("{DOWN}f"));
    first.shows("Waiting for your friend").await;
    let link: String = first.screen().rows(0, 80).skip(1).take(2).collect();
    let friend = play(homes[1].path(), &format!("--name Jun --pair {link}"));
    for text in ["Team 1  Mina", "Team 1  Jun", "Three-cushion", "Looking for 2 more"] {
        friend.shows(text).await;
    }
}
