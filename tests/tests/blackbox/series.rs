//! `carom series` and `carom draw`.

use carom_tests::{Carom, poll, tempdir};
use serde_json::{Value, json};

use crate::bots::PYTHON_ENGINE;

async fn report(command: Carom) -> Value {
    command.run().await.succeeded().json_lines().remove(0)
}

#[tokio::test]
async fn a_seed_gives_one_result_whatever_the_parallelism() {
    let series = |flags: &str| {
        report(Carom::new(&format!("series --json --matches 6 --target 30 {flags} hard")).arg("carom solve"))
    };
    let alone = series("--seed 1 --jobs 1").await;
    assert_eq!(alone, series("--seed 1 --jobs 4").await);
    assert_ne!(alone["players"], series("--seed 2").await["players"]);
}

#[tokio::test]
async fn its_records_verify_and_add_up_to_its_report() {
    let folder = tempdir().unwrap();
    let series = || Carom::new("series --json --matches 4 --target 20 --seed 3 --records").arg(folder.path());
    let report = report(series().arg(PYTHON_ENGINE).arg("easy")).await;
    let (mut openers, mut wins, mut scoring_shots) = (Vec::new(), 0, 0);
    for number in 1..=4 {
        let path = folder.path().join(format!("{number}.jsonl"));
        Carom::new("verify").arg(&path).run().await.succeeded();
        let record = std::fs::read_to_string(path).unwrap();
        let events: Vec<Value> = record.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        assert_eq!(events[1]["room"]["lineup"]["rules"]["cue_error"], true);
        openers.push(events[2]["game"]["seat"].as_u64().unwrap());
        wins += u64::from(events.last().unwrap()["room"]["outcome"]["winner"] == 0);
        scoring_shots += events
            .iter()
            .filter(|it| it["game"]["seat"] == 0 && it["game"]["verdict"]["scored"] == true)
            .count();
    }
    assert_eq!(openers, [0, 1, 0, 1]);
    let engine = &report["players"][0];
    assert_eq!(
        json!([engine["wins"], engine["scoring_shots"], engine["passes"]]),
        json!([wins, scoring_shots, {}])
    );
    assert!(scoring_shots > 0);
    series().arg("easy").arg("easy").run().await.failed(1, "is not empty");
}

#[tokio::test]
async fn a_broken_engine_forfeits_and_is_reported_once() {
    let finished = Carom::new("series false easy --matches 5 --target 500 --seed 1").run().await.succeeded();
    assert_eq!(finished.stderr.matches("the engine crashed").count(), 1, "{}", finished.stderr);
    assert!(
        finished.stdout.contains("15 crashed") && finished.stdout.contains("easy is stronger"),
        "{finished:?}"
    );
}

#[tokio::test]
async fn an_engine_that_cannot_be_started_ends_the_series() {
    for engine in ["./missing", "hrad", "python3 missing.py"] {
        let finished = Carom::new("series --target 500").arg(engine).arg("easy").run().await;
        assert_eq!(finished.failed(1, &format!("the engine `{engine}` cannot be started")).stdout, "");
    }
}

#[tokio::test]
async fn ctrl_c_gives_the_table_so_far() {
    for flags in ["", "--json"] {
        let folder = tempdir().unwrap();
        let series = Carom::new(&format!(
            "series max max --matches 1000000 --target 10 --jobs 1 --no-cue-error {flags} --records"
        ));
        let running = series.arg(folder.path()).spawn();
        let record_count = || std::fs::read_dir(folder.path()).unwrap().count();
        poll("a match to end", async || record_count() > 0).await;
        running.signal("INT").await;
        let finished = running.finish().await.failed(130, "interrupted");
        if flags.is_empty() {
            let heading = format!("Stopped after {} of 1000000 matches", record_count());
            assert!(
                finished.stdout.starts_with(&heading) && finished.stdout.contains("max (2)"),
                "{finished:?}"
            );
        } else {
            let report = finished.json_lines().remove(0);
            let wins = [0, 1].map(|side| report["players"][side]["wins"].as_u64().unwrap());
            assert_eq!(
                json!([report["matches"], wins[0] + wins[1]]),
                json!([record_count(), record_count()])
            );
            assert_eq!(report["interrupted"], true);
        }
    }
}

#[tokio::test]
async fn a_recorded_shot_is_drawn_as_its_request_is_with_every_contact_numbered() {
    let folder = tempdir().unwrap();
    let series = Carom::new("series max max --matches 1 --seed 1 --no-cue-error --records");
    series.arg(folder.path()).run().await.succeeded();
    let record = std::fs::read_to_string(folder.path().join("1.jsonl")).unwrap();
    let [first, second] =
        [2, 3].map(|line| serde_json::from_str::<Value>(record.lines().nth(line).unwrap()).unwrap());
    let shot: carom_shared::carom::Shot = serde_json::from_value(second["game"]["shot"].clone()).unwrap();
    let request = json!({
        "balls": first["game"]["rest_mm"], "cue_ball": second["game"]["cue_ball"], "target": 100,
        "shot": carom_shared::carom::ShotInUnits::from(shot),
    });
    let picture = Carom::new("draw").feed(request.to_string()).await.succeeded().stdout;
    assert_eq!(Carom::new("draw --shot 2").feed(&record).await.succeeded().stdout, picture);
    let answer = Carom::new("simulate").feed(request.to_string()).await.json_lines().remove(0);
    let count = answer["contacts"].as_array().unwrap().len();
    for number in 1..=count + 1 {
        // Once on the table and once in the list.
        assert_eq!(
            picture.matches(&format!(">{number}</text>")).count(),
            if number <= count { 2 } else { 0 }
        );
    }
    Carom::new("draw --shot 999").feed(&record).await.failed(1, "there is no shot 999");
    Carom::new("draw --shot 2").feed(format!("# title\n{request}")).await.failed(1, "line 1: a request is");
    Carom::new("draw").feed("{}").await.failed(1, "line 1: missing field `shot`");
}
