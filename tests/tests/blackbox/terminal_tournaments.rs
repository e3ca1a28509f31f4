//! Calls, booked rooms and resident bots at the terminal table.

use carom_tests::{TestServer, tempdir};

use crate::resident_bots::{has_free, robot};
use crate::terminal::DOWN;
use crate::terminal_members::play_as;
use crate::tournament_commands::Evening;

#[tokio::test]
async fn a_call_reaches_a_member_in_a_room_and_in_the_lobby() {
    let evening = Evening::on(TestServer::with_admin(&[]).await, "--bots --target 30 --seeding entry").await;
    let (rival, home) = (evening.bots(&["Ara"]).await.remove(0), tempdir().unwrap());
    evening.organise("add Mina Ara").await.succeeded();
    let mut terminal = play_as(&evening.server, home.path(), &evening.organiser.key, "");
    terminal.shows("Lobby · ★Mina").await;
    terminal.press("\r");
    terminal.shows("I'm ready").await;
    evening.organise("start").await.succeeded();
    terminal.shows("Your match against Ara, in Friday * night.").await;
    terminal.press("j");
    terminal.shows("The match starts when everyone has come.").await;
    terminal.shows("Walkover in ").await;
    terminal.press("r\r");
    let screen = terminal.screen().contents();
    assert!(
        ["I'm ready", "Not ready", "Your target", "R Ready"].iter().all(|it| !screen.contains(it)),
        "{screen}"
    );

    terminal.press("q");
    terminal.shows("J  Your match against Ara").await;
    terminal.press("j");
    terminal.shows("Q Leave for now").await;
    let bot = evening.server.carom(&format!("bot --tournament {} --pace-ms 600000", evening.id));
    let bot = bot.env("CAROM_KEY", &rival.key).spawn();
    terminal.shows("G Resign").await;
    terminal.press("gy");
    terminal.shows("Replay: ").await;
    terminal.press("n");
    bot.finish().await.succeeded();
    let screen = terminal.screen().contents();
    assert!(!screen.contains("Rematch") && !terminal.written().contains("is booked for"), "{screen}");
    terminal.press("q");
    terminal.shows("Create a room").await;
}

#[tokio::test]
async fn a_guest_plays_a_resident_bot_from_the_lobby() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let _bot = robot(&server).await("").spawn();
    has_free(&server, Some(4)).await;
    let mut terminal = play_as(&server, home.path(), "", "");
    terminal.shows("‹ ★Robot ›").await;
    terminal.press(&format!("{}\r", DOWN.repeat(4)));
    terminal.shows("Ready · Bot").await;
    terminal.press("r");
    terminal.shows("Space Shoot").await;
}
