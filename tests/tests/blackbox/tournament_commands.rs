//! `carom tournament`, with results that the organiser enters.

use carom_tests::{Carom, Finished, TestMember, TestServer, tempdir};
use serde_json::{Value, json};

use crate::member_commands::says;

/// A server, and one tournament that its organiser, Mina, has made.
pub(crate) struct Evening {
    pub(crate) server: TestServer,
    pub(crate) organiser: TestMember,
    pub(crate) id: String,
}

impl Evening {
    /// The server needs an admin port.
    pub(crate) async fn on(server: TestServer, flags: &str) -> Self {
        let [organiser] = TestMember::sign_up(&server, ["Mina"]).await;
        organiser.promote(&server).await;
        let create = server.carom(&format!("tournament create --json {flags} --name")).arg("Friday ★ night");
        let made = create.env("CAROM_KEY", &organiser.key).run().await.succeeded().json_lines().remove(0);
        let id = made["tournament"].as_str().unwrap().to_owned();
        assert_eq!(made, json!({ "tournament": id, "link": format!("{}/t/{id}", server.url()) }));
        Self { server, organiser, id }
    }

    /// Bot accounts, which need no password to be hashed.
    pub(crate) async fn bots(&self, names: &[&str]) -> Vec<TestMember> {
        let mut bots = Vec::new();
        for name in names {
            bots.push(self.organiser.add_bot(&self.server, name).await);
        }
        bots
    }

    /// The tournament's id goes after the first word.
    pub(crate) fn command(&self, member: &TestMember, words: &str) -> Carom {
        let (errand, rest) = words.split_once(' ').unwrap_or((words, ""));
        self.server.carom(&format!("tournament {errand} {} {rest}", self.id)).env("CAROM_KEY", &member.key)
    }

    pub(crate) async fn organise(&self, words: &str) -> Finished {
        self.command(&self.organiser, words).run().await
    }

    /// As a guest sees it.
    pub(crate) async fn shown(&self) -> Value {
        let show = self.server.carom(&format!("tournament show {} --json", self.id));
        show.run().await.succeeded().json_lines().remove(0)
    }

    async fn entrants(&self) -> Vec<Value> {
        self.shown().await["standings"].as_array().unwrap().iter().map(|it| it["entrant"].clone()).collect()
    }
}

#[tokio::test]
async fn a_knock_out_is_run_by_hand_and_a_correction_needs_consent() {
    let flags = "--format knock-out --bots --target 30 --seeding entry";
    let evening = Evening::on(TestServer::with_admin(&[]).await, flags).await;
    let bots = evening.bots(&["Ara", "김봄"]).await;
    evening.organise("start").await.failed(5, "at least two entrants");
    says(evening.organise("add Mina ara 김봄").await, &["Entered: Mina, ara, 김봄"]);
    evening.command(&bots[0], "start").run().await.failed(5, "not-organiser");
    evening.organise("start").await.succeeded();
    let tree = "
semi-final    final        winner
Mina ───────┐
            ├ Mina ──────┐
(bye) ──────┘            │
                         ├ (match 3)
Ara ────────┐            │
            ├ (match 2) ─┘
김봄 ───────┘
";
    let shown = evening.organise("show").await.succeeded().stdout;
    assert!(shown.contains(tree), "{shown}");

    says(evening.organise("table 2").await, &["on a real table"]);
    evening.organise("result 2 --draw --reason level").await.failed(5, "no draws");
    evening.organise("result 2 --reason forgot").await.failed(2, "--winner");
    evening.organise("result 2 --winner Ara --score 30 --innings 9 --reason x").await.failed(2, "30:20");
    let result = "result 2 --winner Ara --score 30:20 --innings 10 --scoring-shots 3:2 --high-run 2:1 --reason table-two";
    says(evening.organise(result).await, &["Ara 30 : 20 김봄 Ara won (entered)"]);
    evening.organise("result 3 --walkover --winner Ara --reason gone").await.succeeded();
    assert_eq!(evening.shown().await["phase"], "finished");

    // The server closes the final's room in its own time, which moves the version and nothing else.
    let unversioned = async || {
        let mut shown = evening.shown().await;
        shown["version"].take();
        shown
    };
    let (correction, before) = ("result 2 --winner 김봄 --reason swapped", unversioned().await);
    let refused = evening.organise(correction).await.failed(1, "would undo 1 match; to go ahead, add --undo");
    assert!(refused.stdout.contains("walkover for Ara"), "{refused:?}");
    let refused = evening.organise(&format!("{correction} --json")).await.failed(1, "--undo").json_lines();
    assert_eq!((&refused[0]["done"], &refused[0]["undoes"][0]["number"]), (&json!(false), &json!(3)));
    assert_eq!(unversioned().await, before);
    says(evening.organise(&format!("{correction} --undo")).await, &["That undid 1 match"]);
    assert_eq!(evening.shown().await["matches"][1]["entrants"], json!(["Mina", "김봄"]));

    evening.organise("replay 2 --reason disputed --undo").await.succeeded();
    says(evening.organise("pause").await, &["paused"]);
    says(evening.organise("show").await, &["night: paused", "correct match 2 (Ara, 김봄) undoing 3 swapped"]);
    evening.organise("resume").await.succeeded();
    evening.organise("cancel --reason power-cut").await.succeeded();
    says(evening.server.carom("tournament list").run().await, &[&evening.id, "knock-out 3 cancelled"]);
}

#[tokio::test]
async fn the_table_says_why_one_is_above_another_and_the_json_has_its_fields() {
    let evening = Evening::on(TestServer::with_admin(&[]).await, "--bots --target 30").await;
    let bots = evening.bots(&["Ara", "Bom", "Chan"]).await;
    evening.organise("add Ara Bom").await.succeeded();
    for words in ["enter", "leave", "enter", "enter"] {
        evening.command(&bots[2], words).run().await.succeeded();
    }
    says(evening.organise("show").await, &["taking entries", "1 Ara 2 Bom 3 Chan"]);
    evening.organise("start").await.succeeded();
    // Each beats the next, and Chan takes the fewest innings.
    for played in evening.shown().await["matches"].as_array().unwrap() {
        assert!(played["winner"].is_null() && played["record"].is_null() && played["walkover"] == false);
        let has = |name: &str| played["entrants"].as_array().unwrap().contains(&json!(name));
        let (winner, innings, run) = match (has("Ara"), has("Bom")) {
            (true, true) => ("Ara", 10, 3),
            (false, _) => ("Bom", 10, 2),
            (true, false) => ("Chan", 5, 1),
        };
        let of_both = |won: u32, lost: u32| match played["entrants"][0] == winner {
            true => format!("{won}:{lost}"),
            false => format!("{lost}:{won}"),
        };
        let [score, innings, run] = [of_both(30, 0), of_both(innings, 10), of_both(run, 0)];
        let flags = format!("--winner {winner} --score {score} --innings {innings} --high-run {run}");
        evening.organise(&format!("result {} {flags} --reason hall", played["number"])).await.succeeded();
    }
    let table = [
        "won by Chan",
        "1 Chan 30 2 1-0-1 2 0.200 1 average",
        "2 Ara 30 2 1-0-1 2 0.150 3 high run",
        "3 Bom 30 2 1-0-1 2 0.150 2 Match",
    ];
    says(
        evening
            .server
            .carom(&format!("tournament show {}/t/{}", evening.server.url(), evening.id))
            .run()
            .await,
        &table,
    );
    let first = evening.shown().await["standings"][0].take();
    let wanted = json!({
        "rank": 1, "entrant": "Chan", "played": 2, "won": 1, "drawn": 0, "lost": 1, "points": 2, "average": 0.2, "high_run": 1,
    });
    wanted.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&first[field], value, "{field}"));
    for (words, path) in [("csv", "matches"), ("csv --standings", "standings")] {
        let served =
            evening.server.get(&format!("/api/tournaments/{}/{path}.csv", evening.id), &[]).await.body;
        assert_eq!(evening.organise(words).await.succeeded().stdout, served);
        assert_eq!(served.lines().count(), 4);
    }
}

#[tokio::test]
async fn pairs_are_entered_by_name_or_from_a_list_all_or_none() {
    let evening = Evening::on(TestServer::with_admin(&[]).await, "--pairs --bots --format groups").await;
    evening.bots(&["A", "B", "C", "C++", "김봄", "E", "F", "G"]).await;
    evening.organise("add A B C").await.failed(1, "for pairs");
    for names in ["add A+B", "add C C++"] {
        evening.organise(names).await.succeeded();
    }
    let faulty = "Name;Partner\r\n김봄;E\r\nF;No\x1b[2Jbody\r\nG;E\r\n";
    let refused = evening.command(&evening.organiser, "add --file -").feed(faulty).await;
    let log = refused.failed(5, "error: nobody was entered (bad-entry)").stderr;
    assert!(log.starts_with("row 3: \"No[2Jbody\" is not a member\nrow 4: \"E\" is in row 2 too\n"), "{log}");

    let folder = tempdir().unwrap();
    let file = folder.path().join("list.csv");
    let add =
        |flags: &str| evening.command(&evening.organiser, &format!("add {flags} --file")).arg(&file).run();
    add("").await.failed(1, "cannot open");
    std::fs::write(&file, "F,G\n".repeat(70_000)).unwrap();
    add("").await.failed(1, "too long for a list");
    std::fs::write(&file, b"\xb1\xe8\xba\xbd,E\r\nF,G\r\n").unwrap();
    add("").await.failed(5, "malformed");
    add("--charset klingon").await.failed(2, "character set");
    assert_eq!(evening.entrants().await, ["A + B", "C + C++"]);
    add("--charset cp949").await.succeeded();
    evening.organise("withdraw C++").await.succeeded();
    assert_eq!(evening.entrants().await, ["A + B", "김봄 + E", "F + G"]);
    evening.organise("start").await.succeeded();
    says(evening.organise("show").await, &["Group A", "Average (of target)", "(A1)", "(A2)"]);
}

#[tokio::test]
async fn a_mistake_is_named_and_changes_nothing() {
    let evening = Evening::on(TestServer::with_admin(&[]).await, "").await;
    let (server, key) = (&evening.server, &evening.organiser.key);
    for (words, code, cause) in [
        ("tournament create --name N --groups 2", 1, "--format groups"),
        ("tournament create --name N --format knock-out --twice", 1, "--twice"),
        ("tournament create --name N --target 35", 5, "out-of-range"),
        ("tournament show 7GQ2M4XD", 5, "no-such-tournament"),
        ("tournament show friday", 2, "a tournament's id looks like"),
        (&format!("bot --tournament {}", evening.id), 5, "not open to bots"),
        ("bot --tournament 7GQ2M4XD --target 30", 2, "cannot be used with"),
        ("bot --room 7GQ2M4XD --ladder", 2, "cannot be used with"),
        ("bot --room 7GQ2M4XD --partner Jun", 2, "cannot be used with"),
        ("bot --stay", 5, "only a bot account"),
        ("bot --stay --game arena", 1, "only for billiards"),
    ] {
        server.carom(words).env("CAROM_KEY", key).run().await.failed(code, cause);
    }
    for words in ["bot --stay", "bot --tournament 7GQ2M4XD", "tournament start 7GQ2M4XD"] {
        server.carom(words).run().await.failed(1, "CAROM_KEY");
    }
    for words in ["bot --tournament", "tournament start"] {
        let linked = Carom::new(&format!("{words} {}/t/{}", server.url(), evening.id));
        linked.env("CAROM_KEY", key).run().await.failed(1, "not sent to a link's server");
    }
    assert_eq!(evening.shown().await["entrants"], 0);
}
