//! The terminal table, in a real pseudo-terminal.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use carom_tests::{Carom, Encoding, Fate, Proxy, RawSeat, Terminal, TestServer, Way, tempdir};
use serde_json::json;

const OPENING: &str = "\x1b[C\x1b[C\x1b[C..wwwww";
const ESC: &str = "\x1b";
pub(crate) const DOWN: &str = "\x1b[B";
pub(crate) const RIGHT: &str = "\x1b[C";

pub(crate) async fn shoot_and_skip(terminal: &mut Terminal) {
    terminal.press(" ");
    terminal.shows("»").await;
    terminal.press(ESC);
    terminal.hides("»").await;
}

pub(crate) fn play(home: &Path, flags: &str) -> Terminal {
    Terminal::carom(&format!("play {flags}"), &[("HOME", home.to_str().unwrap())])
}

pub(crate) async fn empty_room(server: &TestServer, flags: &str) -> String {
    let made = server.carom(&format!("create --json {flags}")).run().await.succeeded().json_lines();
    made[0]["room"].as_str().unwrap().to_owned()
}

#[tokio::test]
async fn the_openings_keys_score_and_retry_takes_it_back() {
    let mut terminal = Terminal::carom("practice", &[]);
    terminal.shows(" 0/30").await;
    terminal.press(OPENING);
    terminal.shows("Top +0.50").await;
    shoot_and_skip(&mut terminal).await;
    for text in ["Scored!", "10/30", "W Red 2", "W Red 1", "*"] {
        terminal.shows(text).await;
    }
    terminal.press("r");
    terminal.shows(" 0/30").await;
    terminal.press("[");
    terminal.shows("Aim 5.53°").await;
    terminal.press("q");
    assert_eq!(terminal.exit_code().await, 0);
    assert!(terminal.is_restored());
}

#[tokio::test]
async fn the_aim_turns_coarsely_and_a_hint_scores() {
    let mut terminal = Terminal::carom("practice --game three-cushion", &[]);
    terminal.shows("H Hint").await;
    let aim_deg = |terminal: &Terminal| -> f64 {
        terminal.screen().contents().split("Aim ").nth(1).unwrap().split('°').next().unwrap().parse().unwrap()
    };
    let first_deg = aim_deg(&terminal);
    terminal.press("<<<>");
    terminal.shows(&format!("Aim {:.2}°", (first_deg + 10.0) % 360.0)).await;
    terminal.press("h");
    terminal.shows("Hint 1/").await;
    shoot_and_skip(&mut terminal).await;
    terminal.shows("Scored!").await;
}

#[tokio::test]
async fn korean_is_aligned_and_its_layout_gives_the_same_keys() {
    let mut terminal = Terminal::carom("practice", &[("LANG", "ko_KR.UTF-8")]);
    terminal.shows("내 차례").await;
    terminal.press(&OPENING.replace('w', "ㅈ"));
    shoot_and_skip(&mut terminal).await;
    for text in ["득점!", "10/30", "끝내기"] {
        terminal.shows(text).await;
    }
    let screen = terminal.screen();
    let text_at = |row, column| screen.cell(row, column).unwrap().contents();
    assert_eq!([text_at(0, 75), text_at(0, 77)], ["연", "습"]);
    assert_eq!([text_at(1, 60), text_at(1, 79)], ["나", "0"]);
    assert!((2..16).all(|row| ["│", "◆"].contains(&text_at(row, 57))), "{terminal:?}");
}

#[tokio::test]
async fn no_color_leaves_balls_that_can_be_told_apart() {
    for (value, has_colour) in [("1", false), ("", true)] {
        let terminal = Terminal::carom("practice", &[("NO_COLOR", value)]);
        terminal.shows("? Help").await;
        assert_eq!(terminal.written().contains("8;5;"), has_colour);
        let cloth: String = terminal.screen().rows(1, 56).skip(2).take(14).collect();
        assert!(['W', 'Y', '1', '2'].iter().all(|ball| cloth.matches(*ball).count() == 1), "{cloth}");
    }
}

#[tokio::test]
async fn the_table_follows_the_window() {
    let terminal = Terminal::carom("practice", &[]);
    terminal.shows("? Help").await;
    terminal.resize(20, 5);
    terminal.shows("Make the window").await;
    terminal.resize(160, 50);
    terminal.shows("? Help").await;
    // 136 columns by 34 rows of cloth are 2 to 1.
    assert_eq!(terminal.screen().cell(36, 137).unwrap().contents(), "╯");
}

#[tokio::test]
async fn the_ai_takes_its_turn() {
    let mut terminal = Terminal::carom("practice --ai max --target 50", &[]);
    terminal.shows("Your turn").await;
    terminal.press("o");
    terminal.shows("»").await;
    terminal.press(ESC);
    terminal.shows("10/50").await;
}

#[tokio::test]
async fn a_signal_restores_the_terminal() {
    for signal in ["TERM", "INT", "HUP", "QUIT"] {
        let mut terminal = Terminal::carom("practice", &[]);
        terminal.shows("Your turn").await;
        assert!(!terminal.is_restored());
        terminal.signal(signal).await;
        assert_eq!(terminal.exit_code().await, 130);
        assert!(terminal.is_restored(), "{signal}");
    }
}

#[tokio::test]
async fn without_a_terminal_there_is_one_sentence() {
    let finished = Carom::new("practice").run().await.failed(1, "needs a terminal");
    assert_eq!((finished.stdout.as_str(), finished.stderr.lines().count()), ("", 1));
}

#[tokio::test]
async fn two_clients_of_one_user_play_chat_resign_and_rematch() {
    let (server, home) = (TestServer::with_flags(&["--password", "chalk"]).await, tempdir().unwrap());
    let flags = format!("--server {} --password chalk --name", server.url());
    let mut host = play(home.path(), &format!("{flags} Mina"));
    host.shows("No public room").await;
    host.press(&format!("\x1b[A\r{DOWN}\r"));
    host.shows("Waiting for 1 more player").await;
    let mut guest = play(home.path(), &format!("{flags} 준호"));
    guest.shows("Mina").await;
    guest.press("\x1b[A\r");
    guest.shows("Waiting room").await;
    guest.press(&format!("{DOWN}{RIGHT}{RIGHT}t안녕 q\rr"));
    host.shows("준호: 안녕 q").await;
    // Chat overtakes commands, and a new target would take the host's readiness back.
    host.shows("50  Ready").await;
    host.press("r");
    host.shows("0/50").await;
    host.press(OPENING);
    guest.shows("Top +0.50").await;
    shoot_and_skip(&mut host).await;
    guest.shows("»").await;
    guest.press(ESC);
    guest.shows("Scored!").await;
    guest.press("gy");
    host.shows("You win!").await;
    // The room's `ended` comes a commit after the result.
    host.shows("N Rematch").await;
    host.press("n");
    host.shows("1 win").await;
    guest.shows("Winner: Mina").await;
    guest.press("n");
    guest.shows("Your turn").await;
}

#[tokio::test]
async fn the_scoreboard_names_both_partners_and_the_ai_in_the_players_language() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let room = empty_room(&server, "--seats 2v2 --ai 1:easy --ai 2:hard --ai 3:max").await;
    let mut terminal = play(home.path(), &format!("--room {}/r/{room} --name Mina --lang ko", server.url()));
    terminal.shows("대기실").await;
    terminal.press("r");
    for text in ["내 차례", ">Mina", "+ AI (쉬움)", "AI (어려움)", "+ AI (최강)"] {
        terminal.shows(text).await;
    }
    terminal.press("l");
    terminal.shows("+ AI (Easy)").await;
}

#[tokio::test]
async fn a_dropped_link_and_a_restart_both_return_to_the_seat() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let is_down = Arc::new(AtomicBool::new(false));
    let link = is_down.clone();
    let proxy =
        Proxy::start(&server, move |_, _| if link.load(Ordering::SeqCst) { Fate::Cut } else { Fate::Pass })
            .await;
    let room = empty_room(&server, "--ai 1:easy").await;
    let mut terminal = play(home.path(), &format!("--room {}/r/{room}", proxy.url));
    terminal.shows("Waiting room").await;
    terminal.press("r");
    terminal.shows("Your turn").await;
    is_down.store(true, Ordering::SeqCst);
    terminal.press(OPENING);
    terminal.shows("Reconnecting").await;
    is_down.store(false, Ordering::SeqCst);
    shoot_and_skip(&mut terminal).await;
    terminal.shows("Scored!").await;
    assert!(!terminal.written().contains("trying again"), "the log reached the screen");
    terminal.signal("KILL").await;
    terminal.exit_code().await;

    let seats = || std::fs::read_dir(home.path().join(".local/state/carom/seats")).unwrap();
    assert_eq!(seats().next().unwrap().unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    let mut terminal = play(home.path(), &format!("--server {}", proxy.url));
    terminal.shows("10/30").await;
    terminal.shows("Your turn").await;
    terminal.press("qy");
    terminal.shows("Lobby").await;
    assert_eq!(seats().count(), 0);
}

#[tokio::test]
async fn a_servers_text_never_steers_the_terminal() {
    const HOSTILE: &str = "before\x1b]0;title\x07\u{9b}31m\u{202e}after";
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let proxy = Proxy::start(&server, |way, message| {
        match (way, message["type"].as_str()) {
            (Way::ToClient, Some("welcome")) => message["link"] = json!(HOSTILE),
            (Way::ToClient, Some("chat")) => message["text"] = json!(HOSTILE),
            (Way::ToServer, Some("command")) => {
                let message_text = format!("refused {HOSTILE}");
                return Fate::Answer(
                    json!({ "type": "refused", "n": message["n"], "code": "new", "message": message_text }),
                );
            }
            _ => {}
        }
        Fate::Pass
    })
    .await;
    let mut terminal =
        play(home.path(), &format!("--room {}/r/{}", proxy.url, empty_room(&server, "").await));
    terminal.shows("Invite  before").await;
    terminal.press("r");
    terminal.shows("refused before").await;
    terminal.press("thello\r");
    assert_ne!(terminal.exit_code().await, 0);
    terminal.shows("control character").await;
    let written = terminal.written();
    assert!(!written.contains("\x1b]") && !written.contains(['\x07', '\u{9b}', '\u{202e}']), "{written:?}");
}

#[tokio::test]
async fn a_match_is_watched_and_then_replayed() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let [mut first, mut second] = RawSeat::pair(&server, Encoding::Json).await;
    let watcher = Terminal::carom(&format!("watch --room {}/r/{}", server.url(), first.room()), &[]);
    watcher.shows("A to shoot").await;
    first.miss(1).await;
    watcher.shows("W Miss: nothing hit.").await;
    let path = second.resign(&server).await;
    watcher.shows("Winner: A").await;

    let (file, link) = (folder.path().join("match.jsonl"), server.url() + &path.replace("/matches/", "/m/"));
    let record = server.get(&format!("/api{path}"), &[]).await.body;
    std::fs::write(&file, format!("\u{feff}{}", record.replace('\n', "\r\n"))).unwrap();
    for source in [file.to_str().unwrap(), &link] {
        let mut terminal = Terminal::carom(&format!("replay {source}"), &[]);
        terminal.shows("Shot 1/1").await;
        terminal.press(" ");
        terminal.shows("Miss: nothing hit.").await;
        terminal.shows("Winner: A").await;
        terminal.press("\x1b[D");
        terminal.shows("A to shoot").await;
    }
    std::fs::write(&file, record.replace("nothing-hit", "one-ball")).unwrap();
    Carom::new("replay").arg(&file).run().await.failed(1, "line 3");
    std::fs::write(&file, Vec::from_iter(record.lines().take(3)).join("\n")).unwrap();
    Carom::new("replay").arg(&file).run().await.failed(1, "line 3: the record stops");
}
