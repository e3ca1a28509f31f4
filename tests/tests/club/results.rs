//! What a finished match adds to its members' figures, and who may see it.

use carom_tests::{TestMember, TestServer};
use serde_json::{Value, json};

use crate::reading::{each, fields, four_ball};

on_each_store! {
    a_private_match_counts_for_all_to_see_but_is_shown_only_to_those_who_played_it
    a_history_is_paged_with_each_viewers_own_private_matches_among_the_public_ones
    bot_accounts_are_ranked_apart_and_a_program_on_a_members_key_moves_no_handicap
    a_match_with_hints_counts_but_moves_no_handicap
    the_export_keeps_hostile_names_as_text
}

async fn seen_by(viewer: Option<&TestMember>, server: &TestServer, path: &str) -> Value {
    match viewer {
        Some(member) => member.ask(server, &format!("GET {path}")).await.succeeded(),
        None => server.get(path, &[]).await.succeeded(),
    }
}

async fn a_private_match_counts_for_all_to_see_but_is_shown_only_to_those_who_played_it(database: &str) {
    let server = TestServer::with_admin(&["--database", database]).await;
    let [mina, joon, host] = TestMember::sign_up(&server, ["Mina", "Joon", "Host"]).await;
    host.promote(&server).await;
    let public = mina.beat(&server, &joon, json!({ "public": true })).await;
    let private = mina.beat(&server, &joon, json!({})).await;
    for (viewer, records, points, wins) in [
        (Some(&mina), json!([private, public]), 2, 2),
        (Some(&joon), json!([private, public]), 1, 2),
        (Some(&host), json!([public]), 1, 1),
        (None, json!([public]), 1, 1),
    ] {
        assert_eq!(each(&seen_by(viewer, &server, "/api/matches?member=Mina").await, "record"), records);
        assert_eq!(each(&seen_by(viewer, &server, "/api/matches").await, "record"), json!([public]));
        let profile = seen_by(viewer, &server, "/api/members/Mina").await;
        assert_eq!(
            fields(&profile["games"]["four-ball"], "matches wins average high_run"),
            json!([2, 2, 1.0, 1])
        );
        assert_eq!(profile["trend"].as_array().unwrap().len(), points, "{viewer:?}");
        let rivals = json!([{ "name": "Joon", "game": "four-ball", "wins": wins, "draws": 0, "losses": 0 }]);
        assert_eq!(profile["rivals"], rivals, "{viewer:?}");
    }
}

async fn a_history_is_paged_with_each_viewers_own_private_matches_among_the_public_ones(database: &str) {
    let server = TestServer::with_admin(&["--database", database]).await;
    let [mina, joon, sora] = TestMember::sign_up(&server, ["Mina", "Joon", "Sora"]).await;
    let mut played = Vec::new();
    for number in 0..66 {
        let (rival, is_public) = (if number % 2 == 0 { &joon } else { &sora }, number % 5 != 0);
        played.push((mina.beat(&server, rival, json!({ "public": is_public })).await, rival, is_public));
    }
    for viewer in [None, Some(&mina), Some(&joon)] {
        let first = seen_by(viewer, &server, "/api/matches?member=Mina").await;
        let path = format!("/api/matches?member=Mina&after={}", first["next"].as_str().unwrap());
        let second = seen_by(viewer, &server, &path).await;
        let played_in =
            |rival: &TestMember| viewer.is_some_and(|it| it.name == rival.name || it.name == "Mina");
        let visible = played.iter().rev().filter(|(_, rival, is_public)| *is_public || played_in(rival));
        let records = Vec::from_iter(visible.map(|(record, ..)| record));
        assert_eq!(
            [each(&first, "record"), each(&second, "record")],
            [json!(records[..50]), json!(records[50..])]
        );
        assert!(second["next"].is_null());
    }
}

async fn bot_accounts_are_ranked_apart_and_a_program_on_a_members_key_moves_no_handicap(database: &str) {
    let server = TestServer::with_admin(&["--database", database]).await;
    let [mina, joon] = TestMember::sign_up(&server, ["Mina", "Joon"]).await;
    let (robo, tin) = (mina.add_bot(&server, "Robo").await, joon.add_bot(&server, "Tin").await);
    assert_eq!(
        robo.send(&server, "POST /api/me/bots", json!({ "name": "Cog" })).await.outcome(),
        "not-allowed"
    );
    assert_eq!(
        server.ask("POST /api/keys", json!({ "name": "Robo", "password": "" })).await.outcome(),
        "wrong-sign-in"
    );
    assert_eq!(server.admin("PUT /members/Robo/organiser", &[]).await.outcome(), "not-allowed");
    robo.beat(&server, &tin, json!({ "rated": true })).await;
    assert_eq!(server.get("/api/members/Robo", &[]).await.json()["owner"], "Mina");

    let handicaps = async || server.get("/api/handicaps?members=1,2", &[]).await.succeeded();
    let before = handicaps().await;
    let record = mina.beat(&server, &joon, json!({ "player": { "bot": true } })).await;
    assert_eq!(
        each(&server.get(&format!("/api/matches/{record}/changes"), &[]).await.json(), "by_program"),
        json!([true, false])
    );
    assert_eq!(
        fields(&four_ball(&server, "Mina").await, "matches scoring_shots rating"),
        json!([1, 1, null])
    );
    assert_eq!(handicaps().await, before);
    mina.beat(&server, &joon, json!({})).await;
    assert_ne!(handicaps().await, before, "the same match moves it when a person plays");

    for (query, names) in [
        ("by=average", json!(["Mina"])),
        ("by=rating", json!([])),
        ("by=rating&bots=true", json!(["Robo", "Tin"])),
    ] {
        assert_eq!(
            each(&server.get(&format!("/api/ranking?{query}"), &[]).await.json(), "name"),
            names,
            "{query}"
        );
    }
    let renewed = TestMember::of(&mina.ask(&server, "POST /api/me/bots/Robo/key").await);
    for (holder, outcome) in [(robo, "wrong-key"), (renewed, "ok")] {
        assert_eq!(holder.ask(&server, "GET /api/me").await.outcome(), outcome);
    }
}

async fn a_match_with_hints_counts_but_moves_no_handicap(database: &str) {
    let server = TestServer::with_admin(&["--database", database]).await;
    let [mina, joon, _newcomer] = TestMember::sign_up(&server, ["Mina", "Joon", "Sora"]).await;
    let handicaps = async || server.get("/api/handicaps?members=1,2,3", &[]).await.succeeded();
    for matches in [1, 3] {
        let before = handicaps().await;
        mina.beat(&server, &joon, json!({ "rules": { "hints": true } })).await;
        assert_eq!(four_ball(&server, "Mina").await["matches"], matches);
        assert_eq!(handicaps().await, before);
        mina.beat(&server, &joon, json!({})).await;
        assert_ne!(handicaps().await, before, "the same match moves it without hints");
    }
}

async fn the_export_keeps_hostile_names_as_text(database: &str) {
    const CELLS: [(&str, &str); 8] = [
        ("=1+1", "'=1+1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("+82", "'+82"),
        ("-2", "'-2"),
        ("\"=A1\",b", r#""'""=A1"",b""#),
        ("a;=B2", "a;'=B2"),
        ("<b>Bo</b>", "<b>Bo</b>"),
        ("김, 민수", "\"김, 민수\""),
    ];
    let server = TestServer::with_admin(&["--database", database]).await;
    let [mina] = TestMember::sign_up(&server, ["Mina"]).await;
    for rival in TestMember::sign_up(&server, CELLS.map(|(name, _)| name)).await {
        mina.beat(&server, &rival, json!({})).await;
    }
    let export = mina.ask(&server, "GET /api/me/history.csv").await;
    assert_eq!(export.header("content-type"), Some("text/csv; charset=utf-8"));
    let lines: Vec<_> = export.body.lines().collect();
    assert!(
        lines.len() == 1 + CELLS.len()
            && lines[0].starts_with("\u{feff}ended_utc,game,result,partners,opponents,target,")
    );
    for (line, (_, cell)) in lines[1..].iter().zip(CELLS) {
        assert!(line.contains(&format!("Z,four-ball,won,,{cell},10,1,0,1,1,")), "{line}");
    }
}
