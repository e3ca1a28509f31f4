//! Shots for each second of CPU time, on one thread.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Duration;

use carom_lab::Case;
use carom_shared::carom::{Cloth, Touch, WrittenShot};
use cpu_time::ProcessTime;
use serde_json::json;

const CPU_PER_RATE: Duration = Duration::from_secs(1);

pub fn run(cloth: Cloth, shots: u64, list: bool) {
    let cases: Vec<Case> = (0..shots).map(|seed| Case::ordinary(seed).on(cloth)).collect();
    let (mut events, mut contacts, mut duration_s) = (0.0, 0.0, 0.0);
    for case in &cases {
        let run = case.play();
        events += f64::from(run.event_count());
        contacts += run.contacts().len() as f64;
        duration_s += run.duration_s();
        if list {
            let (shot, white) = (WrittenShot::from(case.shot), run.state_at(case.cue_ball, 0.0));
            let balls_mm = case.layout.balls_mm();
            println!(
                "{}",
                json!({"balls_mm": balls_mm, "shot": shot, "white": white, "digest": run.digest()})
            );
        }
    }
    let trace = |case: &Case, on_touch: fn(Touch) -> ControlFlow<()>| {
        cloth.model().trace(&case.layout, case.cue_ball, case.shot, on_touch)
    };
    let summary = json!({
        "events_per_shot": events / shots as f64,
        "contacts_per_shot": contacts / shots as f64,
        "mean_duration_s": duration_s / shots as f64,
        "play_per_s": rate(&cases, Case::play),
        "play_and_digest_per_s": rate(&cases, |case| case.play().digest()),
        "trace_per_s": rate(&cases, |case| trace(case, |_| ControlFlow::Continue(()))),
    });
    println!("{summary}");
}

fn rate<T>(cases: &[Case], work: impl Fn(&Case) -> T) -> u64 {
    let (start, mut shots) = (ProcessTime::now(), 0);
    while start.elapsed() < CPU_PER_RATE {
        for case in cases {
            black_box(work(black_box(case)));
        }
        shots += cases.len();
    }
    (shots as f64 / start.elapsed().as_secs_f64()) as u64
}
