//! Bots of one's own: in Rust, over pipes and on a socket.

use carom_tests::{Carom, TestServer, poll, tempdir};
use futures_util::future::join_all;
use serde_json::{Value, json};

pub(crate) const PYTHON_ENGINE: &str = "python3 pipe_engine.py";

async fn link(server: &TestServer, flags: &str) -> String {
    let created = server.carom(&format!("create --json {flags}")).run().await.succeeded();
    created.json_lines()[0]["link"].as_str().unwrap().to_owned()
}

fn bot(link: &str, flags: &str, engine: &str) -> Carom {
    Carom::new(&format!("bot --json --room {link} {flags} --engine")).arg(engine)
}

#[tokio::test]
async fn the_three_sample_bots_and_the_ai_finish_a_2v2() {
    let server = TestServer::start().await;
    let link = link(&server, "--seats 2v2 --ai 1:hard").await;
    // The socket bot takes the first seat, or the others might win before it had sent a shot.
    let others = async {
        let room = link.rsplit('/').next().unwrap();
        poll("the socket bot", async || server.snapshot(room).await["players"][0]["seat"] == 0).await;
        tokio::join!(Carom::example("robot").arg(&link).run(), bot(&link, "", PYTHON_ENGINE).run())
    };
    let socket = Carom::python("../examples/bots/socket_bot.py --trace").arg(&link).run();
    let ((rust, engine), socket) = tokio::join!(others, socket);
    let (rust, engine, socket) = (rust.succeeded(), engine.succeeded(), socket.succeeded());
    let end = engine.json_lines().pop().unwrap();
    assert!(end["winner"].is_u64() && !engine.stderr.contains("passed"), "{engine:?}");
    assert_eq!(socket.json_lines().pop().unwrap()["outcome"]["winner"], end["winner"]);
    assert_eq!(rust.stdout, format!("Some([{}, {}])\n", end["scores"][0], end["scores"][1]));
    Carom::python("check_schemas.py").arg(server.url()).feed(socket.stdout).await.succeeded();
}

#[tokio::test]
async fn the_socket_bot_returns_after_a_restart() {
    let folder = tempdir().unwrap();
    let mut server =
        TestServer::with_flags(&["--database", folder.path().join("carom.db").to_str().unwrap()]).await;
    let link = link(&server, "").await;
    let mut python = Carom::python("../examples/bots/socket_bot.py --trace --target 10").arg(&link).spawn();
    while python.read_json().await["server"]["type"] != "welcome" {}
    server.restart("KILL").await;
    let (other, python) = tokio::join!(bot(&link, "", "carom solve").run(), python.finish());
    let end = other.succeeded().json_lines().pop().unwrap();
    assert_eq!(python.succeeded().json_lines().pop().unwrap()["outcome"]["winner"], end["winner"]);
}

#[tokio::test]
async fn an_engine_is_told_enough_to_score_every_shot_with_the_finishing_ones() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let (link, log) =
        (link(&server, "--seats 1 --garak 1 --finishing-shots 2").await, folder.path().join("log"));
    let engine =
        format!("while read -r line; do echo $line >> {}; echo $line | carom solve; done", log.display());
    let lines = bot(&link, "--target 40", &format!("set -f; {engine}")).run().await.succeeded().json_lines();
    assert_eq!(
        lines.iter().map(|line| line["scored"] == true).collect::<Vec<_>>(),
        [&[true; 6][..], &[false]].concat()
    );
    let requests = std::fs::read_to_string(log).unwrap();
    let requests: Vec<Value> = requests.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let told = |turn: usize| {
        json!(["opening", "required_cushions", "scores", "targets"].map(|field| &requests[turn][field]))
    };
    assert_eq!((told(0), told(5)), (json!([true, 0, [0], [40]]), json!([false, 3, [40], [40]])));
}

#[tokio::test]
async fn a_fault_costs_one_turn_and_is_named() {
    let server = TestServer::start().await;
    for (fault, cause) in [
        ("exit 7", "crashed (exit status: 7)"),
        (r"printf 'hm\033[2J\n'", "nonsense (not JSON): hm\u{fffd}[2J"),
        ("cat /dev/zero", "a line of over 65536 bytes"),
    ] {
        let folder = tempdir().unwrap();
        let once = folder.path().join("once").display().to_string();
        let engine = format!("if mkdir {once} 2>/dev/null; then read -r _; {fault}; else carom solve; fi");
        let finished = bot(&link(&server, "--seats 1").await, "", &engine).run().await.succeeded();
        assert!(finished.stderr.contains(cause), "{}", finished.stderr);
        assert_eq!(finished.stderr.matches("is passed").count(), 1, "{}", finished.stderr);
        assert_eq!(finished.json_lines().pop().unwrap()["scores"], json!([30]));
    }
}

#[tokio::test]
async fn an_engine_that_cannot_be_started_fails_by_name_and_passes_no_turn() {
    let server = TestServer::start().await;
    // The second cannot be run, and the last is found out only on its turn.
    for engine in ["./missing", "./Cargo.toml", "python3 missing.py", "read -r _; ./missing"] {
        let finished = bot(&link(&server, "--seats 1").await, "", engine).run().await;
        let finished = finished.failed(1, &format!("the engine `{engine}` cannot be started"));
        assert!(finished.stdout.is_empty() && !finished.stderr.contains("is passed"), "{finished:?}");
    }
}

#[tokio::test]
async fn quick_bots_meet_those_who_want_the_same_match() {
    let server = TestServer::start().await;
    let quick = async |flags: &str| {
        let finished =
            server.carom(&format!("bot --quick --json --level max {flags}")).run().await.succeeded();
        Vec::from_iter(finished.json_lines().into_iter().filter(|line| line["type"] == "end"))
    };
    let (pairs, singles) = (
        "--seats 2v2 --target 10",
        "--game three-cushion --table match --cloth match --target 1 --matches 2",
    );
    let ends = join_all([pairs, singles, pairs, pairs, singles, pairs].map(quick)).await;
    assert!([2, 3, 5].iter().all(|bot| ends[*bot] == ends[0]) && ends[4] == ends[1], "{ends:?}");
    assert_eq!(ends[0][0]["targets"], json!([20, 20]));
    assert_eq!(Vec::from_iter(ends[1].iter().map(|end| &end["targets"])), [&json!([1, 1]); 2]);
    let played = server.get("/api/matches", &[]).await.body;
    assert_eq!(played.matches(r#""table":"match""#).count(), 2, "{played}");
    assert_eq!(played.matches(r#""cloth":"match""#).count(), 2, "{played}");
    for flags in ["", "--quick --room 7GQ2M4XD", "--quick --seats 3", "--room 7GQ2M4XD --table match"] {
        server.carom(&format!("bot {flags}")).run().await.failed(2, "--");
    }
}

#[tokio::test]
async fn no_engine_outlives_a_killed_bot() {
    let (server, folder) = (TestServer::start().await, tempdir().unwrap());
    let started = folder.path().join("started");
    let engine = format!("trap '' TERM HUP; sleep 300 & touch {}; wait", started.display());
    let running = bot(&link(&server, "").await, "", &engine).spawn();
    poll("the engine to start", async || started.exists()).await;
    assert!(
        std::process::Command::new("kill")
            .args(["-KILL", &running.pid().to_string()])
            .status()
            .unwrap()
            .success()
    );
    // The engine and its child share the bot's standard error, which ends only when all of them have.
    assert_eq!(running.finish().await.code, None);
}

#[tokio::test]
async fn a_links_server_yields_to_the_flag_but_not_to_the_variable() {
    let (server, other) = tokio::join!(TestServer::start(), TestServer::start());
    let link = link(&server, "--seats 1").await;
    other.carom("bot --room").arg(&link).run().await.failed(5, "no-such-room");
    bot(&link, "", "carom solve").env("CAROM_SERVER", other.url()).run().await.succeeded();
}

#[tokio::test]
async fn a_full_room_says_what_to_do() {
    let server = TestServer::start().await;
    let pair = carom_tests::RawSeat::pair(&server, carom_tests::Encoding::Json).await;
    server.carom("bot --room").arg(pair[0].room()).run().await.failed(5, "make another with `carom create`");
}
