//! `carom hint` and `carom review`.

use carom_tests::{Carom, Encoding, RawSeat, TestMember, TestServer, tempdir};
use serde_json::{Value, json};

use crate::simulate::answers;

fn with_shot(request: &Value, shot: &Value) -> Value {
    let mut request = request.clone();
    request["shot"] = shot.clone();
    request
}

#[tokio::test]
async fn routes_score_under_the_requests_rules_as_often_as_they_say() {
    const ERRORS: u32 = 400;
    let balls =
        json!({ "white": [400, 300], "yellow": [2000, 900], "red1": [1200, 1000], "red2": [700, 650] });
    let requests = [
        json!({ "game": "three-cushion", "table": "match" }),
        json!({ "balls": balls, "cue_ball": "yellow", "target": 100, "garak": 1 }),
    ];
    let hints = answers("hint", &requests).await;
    // Each route has a name of its own, and under garak nearly every shot is cushion-first.
    for ((request, hint), fewest) in requests.iter().zip(&hints).zip([2, 1]) {
        let routes = hint["routes"].as_array().unwrap();
        assert!((fewest..=3).contains(&routes.len()), "{hint}");
        assert!(routes.is_sorted_by(|a, b| a["chance"].as_f64() >= b["chance"].as_f64()), "{hint}");
        for route in routes {
            let mut tries = vec![with_shot(request, &route["shot"]); 1 + ERRORS as usize];
            for (seed, request) in tries.iter_mut().enumerate().skip(1) {
                (request["cue_error"], request["seed"]) = (json!(true), json!(seed));
            }
            let results = answers("simulate --brief", &tries).await;
            assert_eq!(results[0]["scored"], true, "{route}");
            let share =
                results[1..].iter().filter(|it| it["scored"] == true).count() as f64 / f64::from(ERRORS);
            // Three standard deviations of the difference between two samples of 400.
            assert!((share - route["chance"].as_f64().unwrap()).abs() < 0.11, "{share} for {route}");
        }
    }
    let with_error =
        json!({ "game": "three-cushion", "table": "match", "cue_error": true, "seed": 7, "hints": true });
    assert_eq!(answers("hint", &[with_error]).await[0], hints[0]);

    let words = Carom::new("hint --text").feed(requests[0].to_string()).await.succeeded().stdout;
    let best = &hints[0]["routes"][0];
    let chance = format!(", chance {:.0} %", 100.0 * best["chance"].as_f64().unwrap());
    let power = format!("; power {:.0} %", best["shot"]["power_pct"].as_f64().unwrap());
    let lines = Vec::from_iter(words.lines());
    assert!(
        lines[0].starts_with("1. ") && lines[0].ends_with(&chance) && lines[1].contains(&power),
        "{words}"
    );
}

#[tokio::test]
async fn no_route_is_an_answer_and_a_typo_is_not() {
    let input = "{\"garack\":1}\n{\"balls\":{\"white\":[635,635]}}\n";
    let lines = Carom::new("hint").feed(input).await.failed(1, "line 1: unknown field `garack`").json_lines();
    assert!(lines[0]["error"].is_string());
    assert_eq!(lines[1], json!({ "routes": [] }));
    let words = Carom::new("hint --text").feed(input).await.failed(1, "line 1").stdout;
    assert!(words.starts_with("This request cannot be answered: unknown field"), "{words}");
    assert!(words.ends_with("\n\nNo route was found that scores.\n\n"), "{words}");
}

/// Plays alone: a score that is taken back, and then the same shot 0.6° off. Gives the replay link.
pub(crate) async fn missed_opening(server: &TestServer) -> String {
    let hello = json!({ "type": "create", "seating": "1", "player": { "name": "Mina", "ready": true } });
    let mut seat = RawSeat::enter(server, Encoding::Json, hello).await;
    let mut shot = TestMember::scoring_opening();
    seat.command(json!({ "game": shot })).await;
    seat.command(json!({ "game": { "type": "take-back", "turn": 2 } })).await;
    shot["turn"] = json!(3);
    shot["shot"]["aim_mdeg"] = json!(shot["shot"]["aim_mdeg"].as_i64().unwrap() + 600);
    seat.command(json!({ "game": shot })).await;
    server.url() + &seat.resign(server).await.replace("/matches/", "/m/")
}

#[tokio::test]
async fn a_review_leaves_out_a_take_back_and_shows_how_a_miss_would_have_scored() {
    let server = TestServer::start().await;
    let link = missed_opening(&server).await;
    let review = Carom::new("review --json").arg(&link).run().await.succeeded().json_lines().remove(0);
    let [shot] = &review["shots"].as_array().unwrap()[..] else { panic!("{review}") };
    assert_eq!([&shot["number"], &shot["scored"]], [&json!(2), &json!(false)]);
    let [chance, best, cost] =
        [&shot["chance"], &shot["best"]["chance"], &shot["cost"]].map(|it| it.as_f64().unwrap());
    assert!(cost > 0.3 && (best - chance - cost).abs() < 1e-9, "{shot}");
    assert_eq!(review["players"][0]["costliest"], json!([2]));
    let tries = [shot, &shot["correction"], &shot["best"]].map(|it| with_shot(&shot["request"], &it["shot"]));
    let results = answers("simulate --brief", &tries).await;
    assert_eq!(Vec::from_iter(results.iter().map(|it| it["scored"] == true)), [false, true, true]);

    let id = link.rsplit('/').next().unwrap();
    let words = server.carom(&format!("review {id}")).run().await.succeeded().stdout;
    let advice = format!("carom practice --from {link} --shot 2\n");
    for text in
        ["   2  Mina    missed", "Mina scored 0 of 1 shot.", "░░░", "Shot 2: ", "To score it: ", &advice]
    {
        assert!(words.contains(text), "{text:?} in {words}");
    }
}

#[tokio::test]
async fn a_record_is_reviewed_however_it_was_saved_unless_it_is_altered_or_cut_short() {
    let folder = tempdir().unwrap();
    let series = Carom::new("series hard hard --target 10 --matches 1 --seed 3 --records").arg(folder.path());
    series.run().await.succeeded();
    let record = std::fs::read_to_string(folder.path().join("1.jsonl")).unwrap();
    let review = async |text: &str| Carom::new("review - --json").feed(text).await;
    let clean = review(&record).await.succeeded().json_lines();
    assert_eq!(clean[0]["shots"].as_array().unwrap().len(), record.lines().count() - 3);
    let from_windows = format!("\u{feff}{}", record.replace('\n', "\r\n\r\n"));
    assert_eq!(review(&from_windows).await.succeeded().json_lines(), clean);

    let last = record.lines().count() - 1;
    review(&record.replace(r#""scored":true"#, r#""scored":false"#))
        .await
        .failed(1, &format!("line {last}: "));
    review(record.trim_end().rsplit_once('\n').unwrap().0).await.failed(1, &format!("line {last}: "));
    review("").await.failed(1, "the record is empty");
    let practice =
        |flags: &str| Carom::new(&format!("practice {flags} --from")).arg(folder.path().join("1.jsonl"));
    practice("--shot 99").run().await.failed(1, "there is no shot 99");
    practice("--masse").run().await.failed(1, "the rules are the match's");
}
