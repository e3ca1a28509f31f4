//! The `carom` commands of members and organisers.

use carom_tests::{Carom, Finished, TestServer, tempdir};
use serde_json::{Value, json};

pub(crate) const PASSWORD: &str = "chalk and cue";

pub(crate) fn with_password(command: Carom) -> Carom {
    command.env("CAROM_MEMBER_PASSWORD", PASSWORD)
}

/// Gives the new member's key.
pub(crate) async fn sign_up(server: &TestServer, name: &str) -> String {
    key_in(with_password(server.carom("sign-up --json --name").arg(name)).run().await)
}

/// The server needs an admin port.
pub(crate) async fn organiser(server: &TestServer, name: &str) -> String {
    let key = sign_up(server, name).await;
    assert_eq!(server.admin(&format!("PUT /members/{name}/organiser"), &[]).await.status, 204);
    key
}

pub(crate) async fn run_as(server: &TestServer, key: &str, words: &str) -> Finished {
    server.carom(words).env("CAROM_KEY", key).run().await
}

pub(crate) async fn json_as(server: &TestServer, key: &str, words: &str) -> Vec<Value> {
    run_as(server, key, &format!("{words} --json")).await.succeeded().json_lines()
}

pub(crate) async fn new_room(server: &TestServer, flags: &str) -> String {
    let made = server.carom(&format!("create --json {flags}")).run().await.succeeded().json_lines();
    made[0]["room"].as_str().unwrap().to_owned()
}

fn key_in(finished: Finished) -> String {
    finished.succeeded().json_lines()[0]["key"].as_str().unwrap().to_owned()
}

#[track_caller]
pub(crate) fn says(finished: Finished, texts: &[&str]) {
    let words = Vec::from_iter(finished.succeeded().stdout.split_whitespace().map(String::from)).join(" ");
    texts.iter().for_each(|text| assert!(words.contains(text), "no {text:?} in: {words}"));
}

#[tokio::test]
async fn a_script_gets_the_key_and_a_person_stays_signed_in_until_they_sign_out() {
    let (server, home) = (TestServer::start().await, tempdir().unwrap());
    let carom = |words: &str| with_password(server.carom(words)).env("XDG_STATE_HOME", home.path()).run();
    let line = carom("sign-up --name Mina --json").await.succeeded().json_lines().remove(0);
    let key = line["key"].as_str().unwrap();
    assert_eq!(line, json!({ "member": "Mina", "key": key }));
    carom("account").await.failed(1, "not signed in");
    carom("sign-up --name mina").await.failed(5, "name-taken");
    server.carom("sign-in --name Mina").run().await.failed(1, "CAROM_MEMBER_PASSWORD");
    let wrong = server.carom("sign-in --name Mina").env("CAROM_MEMBER_PASSWORD", "not the one");
    wrong.run().await.failed(5, "wrong-sign-in");

    for _ in 0..2 {
        says(carom("sign-in --name MINA").await, &["signed in as Mina"]);
    }
    let files = Vec::from_iter(std::fs::read_dir(home.path().join("carom/keys")).unwrap().flatten());
    assert_eq!(files.len(), 1);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&files[0].metadata().unwrap()) & 0o777, 0o600);
    let devices = carom("account devices --json").await.succeeded().json_lines();
    assert_eq!(devices.len(), 2, "the first kept key was ended: {devices:?}");
    let scripts = devices.iter().find(|device| device["current"] == false).unwrap();
    carom(&format!("sign-out --device {}", scripts["id"].as_str().unwrap())).await.succeeded();
    run_as(&server, key, "account").await.failed(5, "wrong-key");

    let room = new_room(&server, "--seats 1").await;
    carom(&format!("bot --room {room} --level max --target 10")).await.succeeded();
    says(carom("history").await, &["no match"]);
    says(carom("sign-out").await, &["signed out"]);
    carom("profile").await.failed(1, "not signed in");
}

#[tokio::test]
async fn signing_up_says_so_if_the_link_has_made_an_organiser() {
    let (mut server, home) = (TestServer::start().await, tempdir().unwrap());
    let printed = server.next_printed().await.unwrap();
    let carom = |words: &str| with_password(server.carom(words)).env("XDG_STATE_HOME", home.path());
    says(carom("sign-up --name Mina --invite").arg(&printed).run().await, &["You are an organiser."]);
    let link = carom("organise invite").run().await.succeeded().stdout;
    let invited = carom("sign-up --name Jun --invite").arg(&link).run().await.succeeded().stdout;
    assert!(invited.contains("signed in as Jun") && !invited.contains("organiser"), "{invited}");
}

#[tokio::test]
async fn bots_play_to_their_members_handicaps_and_the_match_shows_everywhere() {
    const ODD_NAME: &str = "=A/b?c#d&e★ %2F";
    let server = TestServer::with_admin(&[]).await;
    let (mina, odd) = (organiser(&server, "Mina").await, sign_up(&server, ODD_NAME).await);
    says(run_as(&server, &mina, "organise handicap Mina 40").await, &["is 40"]);
    let bot = format!("bot --room {} --level max --seed 1 --json --side", new_room(&server, "").await);
    let (first, second) = (format!("{bot} 0"), format!("{bot} 1 --target 500"));
    let (played, other) = tokio::join!(run_as(&server, &mina, &first), run_as(&server, &odd, &second));
    other.succeeded();
    assert!(played.stderr.contains("Mina is ready"), "{played:?}");
    let end = played.succeeded().json_lines().pop().unwrap();
    assert_eq!((&end["targets"], &end["winner"]), (&json!([40, 500]), &json!(0)));

    says(
        run_as(&server, &mina, "profile").await,
        &["★Mina joined", "organiser", "four-ball 1 1", "40 (set)"],
    );
    says(run_as(&server, &mina, "history").await, &["four-ball won", "★=A/b?c#d&e* %2F"]);
    says(run_as(&server, &odd, "history").await, &["four-ball lost", "★Mina"]);
    says(server.carom("history Mina").run().await, &["no match"]);
    says(run_as(&server, &mina, "history --csv").await, &["'=A/b"]);
    assert_eq!(json_as(&server, &odd, "profile").await[0]["name"], ODD_NAME);
    assert_eq!(json_as(&server, &odd, "ranking --limit 1").await[0]["name"], "Mina");
    says(server.carom("ranking --by rating").run().await, &["Nobody is ranked"]);
    server.carom("profile Nobody").run().await.failed(5, "no-such-member");
}

#[tokio::test]
async fn bot_accounts_play_a_rated_room_that_keeps_guests_out() {
    let server = TestServer::start().await;
    let (mina, jun) = (sign_up(&server, "Mina").await, sign_up(&server, "Jun").await);
    let old = key_in(run_as(&server, &mina, "account add-bot Robot --json").await);
    let robot = key_in(run_as(&server, &mina, "account bot-key Robot --json").await);
    let droid = run_as(&server, &jun, "account add-bot Droid").await.succeeded().stdout;
    let droid = droid.trim().strip_prefix("CAROM_KEY=").unwrap();
    let bot = format!("bot --room {} --level max --json", new_room(&server, "--rated").await);
    server.carom(&bot).run().await.failed(5, "members-only");
    run_as(&server, &old, &bot).await.failed(5, "wrong-key");
    let (played, other) = tokio::join!(run_as(&server, &robot, &bot), run_as(&server, droid, &bot));
    other.succeeded();
    assert_eq!(played.succeeded().json_lines().pop().unwrap()["targets"], json!([30, 30]));
    assert_eq!(json_as(&server, &mina, "ranking --bots --by rating").await.len(), 2);

    says(run_as(&server, &mina, "account bots").await, &["Robot", "bot of Mina"]);
    run_as(&server, &mina, "account delete-bot Robot").await.succeeded();
    assert!(json_as(&server, &mina, "account bots").await.is_empty());
}

#[tokio::test]
async fn an_organiser_invites_rescues_mutes_bans_and_clears_rooms() {
    let (server, home) = (TestServer::with_admin(&[]).await, tempdir().unwrap());
    let mina = organiser(&server, "Mina").await;
    let link = run_as(&server, &mina, "organise invite").await.succeeded().stdout;
    let invited =
        |name: &str| with_password(Carom::new(&format!("sign-up --json --name {name} --invite {link}")));
    let jun = key_in(invited("Jun").run().await);
    invited("Sora").run().await.failed(5, "dead-link");
    run_as(&server, &jun, "organise invite").await.failed(5, "not-organiser");

    let link = run_as(&server, &mina, "organise password-link Jun").await.succeeded().stdout;
    let rescue = server.carom(&format!("account password --json --link {link}"));
    let rescued = key_in(rescue.env("CAROM_NEW_PASSWORD", "a second one").run().await);
    run_as(&server, &jun, "account").await.failed(5, "wrong-key");
    let change =
        server.carom("account password").env("CAROM_KEY", rescued).env("XDG_STATE_HOME", home.path());
    let change = change.env("CAROM_MEMBER_PASSWORD", "a second one").env("CAROM_NEW_PASSWORD", PASSWORD);
    change.run().await.succeeded();

    for act in ["mute Jun", "ban Jun"] {
        run_as(&server, &mina, &format!("organise {act}")).await.succeeded();
    }
    says(run_as(&server, &mina, "organise members").await, &["muted, banned"]);
    let sign_in = || with_password(server.carom("sign-in --name Jun --json")).run();
    sign_in().await.failed(5, "banned");
    run_as(&server, &mina, "organise ban Jun --undo").await.succeeded();
    let jun = key_in(sign_in().await);

    let room = new_room(&server, "--ai 1:easy").await;
    says(run_as(&server, &mina, "organise rooms").await, &[&format!("{room} four-ball waiting 0 AI")]);
    run_as(&server, &mina, &format!("organise remove {room} 0")).await.succeeded();
    run_as(&server, &mina, &format!("organise close {room}")).await.succeeded();
    server.carom(&format!("bot --room {room}")).run().await.failed(5, "room");
    says(
        run_as(&server, &mina, "organise log").await,
        &["Mina close-room", "Mina remove-player", "Mina ban Jun"],
    );

    let delete =
        |name: &str| with_password(server.carom(&format!("account delete {name}"))).env("CAROM_KEY", &jun);
    delete("Mina").run().await.failed(1, "nothing was deleted");
    delete("Jun").run().await.succeeded();
    server.carom("profile Jun").run().await.failed(5, "no-such-member");
}
