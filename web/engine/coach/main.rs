//! The coach in the page. It is a module of its own, so that a first shot does not wait for it.

use carom_shared::carom::Rules;
use carom_shared::carom::coach::{self, Attempt, Drill, HintSearch, Reviewed};
use carom_web::{Answer, Module, read, write};

carom_web::export!(Coach);

/// Holds the one search for hints, which the page takes forward a step at a time.
#[derive(Default)]
struct Coach(Option<HintSearch>);

impl Module for Coach {
    fn call(&mut self, words: &[&str]) -> Answer {
        match *words {
            ["start-hints", attempt] => {
                let attempt: Attempt = read(attempt)?;
                self.0 = Some(HintSearch::new(
                    &attempt.layout,
                    attempt.terms(),
                    coach::hint_seed(&attempt.layout),
                ));
                write(&())
            }
            ["refine-hints", shots] => {
                let search = self.0.as_mut().ok_or("no search has been started")?;
                let is_finished = search.step(read(shots)?);
                write(&(search.routes(), is_finished))
            }
            ["why-missed", attempt] => {
                let attempt: Attempt = read(attempt)?;
                write(&coach::why_missed(&attempt.layout, attempt.terms(), attempt.shot))
            }
            ["review", attempt] => write(&coach::review(&read(attempt)?)),
            ["costliest", shots] => write(&coach::costliest(&read::<Vec<Reviewed>>(shots)?, None)),
            ["drill", rules, route, grade, number] => {
                write(&coach::drill(&read::<Rules>(rules)?, read(route)?, read(grade)?, read(number)?))
            }
            ["is-made", drill, shot] => write(&read::<Drill>(drill)?.is_made(read(shot)?)),
            _ => Err("the coach has no such call".into()),
        }
    }
}
