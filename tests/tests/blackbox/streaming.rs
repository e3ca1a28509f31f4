//! `simulate` and `solve` on files and pipes.

use carom_shared::carom::{Ball, Discipline, Shot, Stroke, Table, physics};
use carom_tests::{Carom, tempdir};

fn requests(count: i64) -> String {
    (0..count).map(|step| format!("{{\"shot\":{{\"aim_deg\":{}}}}}\n", step as f64 / 100.0)).collect()
}

/// The same lines as editors and shells on Windows write them.
pub(crate) fn as_users_save(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        text.trim_end().into(),
        format!("\n \t\r\n{}", text.replace('\n', "\n\n")).into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

#[tokio::test]
async fn a_long_file_is_answered_in_order() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("requests.jsonl");
    std::fs::write(&path, requests(12_000)).unwrap();
    let answers = Carom::new("simulate --brief").arg(path).run().await.succeeded().json_lines();
    assert_eq!(answers.len(), 12_000);
    let layout = Discipline::FourBall.opening_layout(Table::Medium);
    for (answer, step) in answers.iter().zip(0..) {
        let run = physics::play(&layout, Ball::White, Shot::nearest(10 * step, 450, 0, 0, Stroke::Normal));
        assert_eq!(answer["digest"], run.digest().to_string(), "line {}", step + 1);
    }
}

#[tokio::test]
async fn each_answer_comes_before_the_next_request() {
    for (command, field) in [("simulate", "digest"), ("solve", "shot")] {
        let mut carom = Carom::new(command).spawn();
        // Neither a blank line nor half of the next request may hold an answer back.
        for text in
            ["{\"shot\":{\"aim_deg\":1}}\n\n", "{\"shot\":{\"aim_deg\":2}}\n{\"shot\":", "{\"aim_deg\":3}}\n"]
        {
            carom.write(text).await;
            assert!(!carom.read_json().await[field].is_null());
        }
        assert_eq!(carom.finish().await.succeeded().stdout, "");
    }
}

#[tokio::test]
async fn a_closed_pipe_ends_it_quietly() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("requests.jsonl");
    std::fs::write(&path, requests(12_000)).unwrap();
    let mut carom = Carom::new("simulate").arg(path).spawn();
    carom.read_json().await;
    carom.close_stdout();
    assert_eq!(carom.finish().await.succeeded().stderr, "");
}

#[tokio::test]
async fn requests_saved_on_windows_read_the_same() {
    let expected = Carom::new("simulate").feed(requests(3)).await.succeeded().stdout;
    assert_eq!(expected.lines().count(), 3);
    for saved in as_users_save(&requests(3)) {
        assert_eq!(Carom::new("simulate").feed(saved).await.succeeded().stdout, expected);
    }
}

#[tokio::test]
async fn no_input_is_no_error_but_an_unreadable_file_is() {
    assert_eq!(Carom::new("simulate").run().await.succeeded().stdout, "");
    Carom::new("simulate no-such-file.jsonl").run().await.failed(1, "cannot open no-such-file.jsonl");
    Carom::new("solve").arg(tempdir().unwrap().path()).run().await.failed(1, "cannot ");
}

#[tokio::test]
async fn lines_count_the_same_whatever_ends_them() {
    for end in ["\n", "\r\n", "\r"] {
        let text = [
            r#"{"shot":{"aim_deg":5}}"#,
            "",
            r#"{"shot":[5]}"#,
            r#"{"balls":[[99,99]],"shot":{"aim_deg":5}}"#,
        ];
        let finished = Carom::new("simulate").feed(text.join(end)).await;
        finished
            .failed(1, "2 of 3 requests were bad, first line 3: invalid type: sequence, expected an object");
    }
}
