//! Running one seed, and what the simulations share.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub(in crate::tests) use crate::tests::disk::Counts;
use crate::tests::rig::below;

pub(super) fn one_in(count: u32) -> bool {
    below(count) == 0
}

pub(super) fn pick<T: Copy>(choices: &[T]) -> T {
    choices[below(choices.len() as u32) as usize]
}

/// How many nodes a seed has.
pub(super) fn one_or_three(seed: u64) -> u32 {
    if seed.is_multiple_of(2) { 1 } else { 3 }
}

thread_local! {
    static FIRST_PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Fails with the first panic in any task, which tokio would otherwise keep to itself.
pub(in crate::tests) fn simulate<Run>(seed: u64, running: impl Future<Output = Run>) -> Result<Run, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            FIRST_PANIC.with_borrow_mut(|first| _ = first.get_or_insert_with(|| panic.to_string()));
            print(panic);
        }));
    });
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let run = panic::catch_unwind(AssertUnwindSafe(|| runtime.block_on(running)));
    match FIRST_PANIC.take() {
        Some(panic) => Err(format!("seed {seed}: {panic}")),
        None => Ok(run.unwrap()),
    }
}

pub(super) fn assert_no_task_has_panicked() {
    assert!(FIRST_PANIC.with_borrow(Option::is_none), "a task has panicked");
}

/// Runs seeds until enough matches are counted. A full run must also have met everything in `expected`.
pub(in crate::tests) fn run_seeds(
    usual_matches: u64,
    expected: &[&str],
    run: impl Fn(u64) -> Result<Counts, String>,
) {
    let wanted = setting("CAROM_SIM_MATCHES").unwrap_or(usual_matches);
    let mut total = Counts::new();
    for seed in setting("CAROM_SIM_SEED").unwrap_or(0).. {
        let counts = run(seed).unwrap_or_else(|failure| {
            panic!("{total:#?}\n{failure}\nrepeat it with CAROM_SIM_SEED={seed} CAROM_SIM_MATCHES=1")
        });
        counts.into_iter().for_each(|(what, count)| *total.entry(what).or_default() += count);
        if total["matches"] >= wanted {
            break;
        }
    }
    println!("{total:#?}");
    for what in expected.iter().filter(|_| wanted >= usual_matches) {
        assert!(total.get(what).is_some_and(|count| *count > 0), "the run had no {what}");
    }
}

fn setting(name: &str) -> Option<u64> {
    std::env::var(name)
        .ok()
        .map(|text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}
