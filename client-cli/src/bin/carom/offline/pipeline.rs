//! Answers a stream of requests on every core, in order and in constant memory.
//!
//! A reader deals batches to the workers in turn, and the answers are collected in the same turn.

use std::ops::Range;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use anyhow::bail;
use carom_shared::requests::{Answerer, MAX_REQUEST_BYTES, RequestError, push_json};
use serde_json::json;

use super::progress::Progress;
use crate::input::{Line, Lines};
use crate::output;

/// On each side of each worker, so that one slow batch does not idle the others.
const MAX_QUEUED_BATCHES: usize = 8;

/// How a command answers a request, and what it writes for a bad one.
#[derive(Clone, Copy)]
pub(super) struct Answering {
    pub(super) answer: Answerer,
    pub(super) complain: fn(&RequestError, &mut Vec<u8>),
}

impl Answering {
    pub(super) fn json(answer: Answerer) -> Self {
        Self { answer, complain: |error, text| push_json(text, &json!({ "error": error.to_string() })) }
    }
}

#[derive(Default)]
struct Batch {
    text: Vec<u8>,
    /// Each request's line number, and its place in `text` unless it was too long to keep.
    requests: Vec<(u64, Option<Range<usize>>)>,
}

#[derive(Default)]
struct Answers {
    text: Vec<u8>,
    count: u64,
    bad_count: u64,
    first_error: Option<String>,
}

struct Worker {
    answers: Receiver<Answers>,
    thread: JoinHandle<()>,
}

/// Fails at the end if any line was bad.
pub(super) fn answer_all(path: &Path, batch_lines: usize, answering: Answering) -> anyhow::Result<()> {
    let lines = Lines::open(path, MAX_REQUEST_BYTES)?;
    let core_count = thread::available_parallelism().map_or(1, usize::from);
    let (inboxes, mut workers): (Vec<_>, Vec<_>) = (0..core_count).map(|_| Worker::spawn(answering)).unzip();
    // Not scoped: if the output closes, the reader may be waiting for input that never comes.
    let reader = thread::spawn(move || deal(lines, batch_lines, &inboxes));

    let mut progress = Progress::new(path);
    let (mut count, mut bad_count, mut first_error, mut turn) = (0, 0, None, 0);
    while let Ok(answers) = workers[turn].answers.recv() {
        output::write(&answers.text)?;
        count += answers.count;
        bad_count += answers.bad_count;
        first_error = first_error.or(answers.first_error);
        progress.show(count, answers.count == batch_lines as u64);
        turn = (turn + 1) % core_count;
    }
    // A worker that stops has run out of input, or has panicked.
    workers.swap_remove(turn).thread.join().unwrap_or_else(|panic| resume_unwind(panic));
    reader.join().unwrap_or_else(|panic| resume_unwind(panic))?;
    match first_error {
        Some(error) if bad_count == 1 => bail!(error),
        Some(error) => bail!("{bad_count} of {count} requests were bad, first {error}"),
        None => Ok(()),
    }
}

/// A batch ends early when input pauses, so that a dialogue gets its answer at once.
fn deal(mut lines: Lines, batch_lines: usize, inboxes: &[SyncSender<Batch>]) -> anyhow::Result<()> {
    let (mut batch, mut turn) = (Batch::default(), 0);
    loop {
        let start = batch.text.len();
        // The batch is empty whenever this can wait, fail or find the end.
        match lines.read(&mut batch.text)? {
            Some(Line::Text) => batch.requests.push((lines.number(), Some(start..batch.text.len()))),
            Some(Line::TooLong) => batch.requests.push((lines.number(), None)),
            Some(Line::Blank) => {}
            None => return Ok(()),
        }
        let is_due = batch.requests.len() == batch_lines || !lines.has_more_at_hand();
        if is_due && !batch.requests.is_empty() {
            if inboxes[turn].send(std::mem::take(&mut batch)).is_err() {
                return Ok(());
            }
            turn = (turn + 1) % inboxes.len();
        }
    }
}

impl Worker {
    fn spawn(answering: Answering) -> (SyncSender<Batch>, Self) {
        let (inbox, batches) = sync_channel::<Batch>(MAX_QUEUED_BATCHES);
        let (outbox, answers) = sync_channel(MAX_QUEUED_BATCHES);
        let thread = thread::spawn(move || {
            let _output_closed = batches.iter().try_for_each(|batch| outbox.send(batch.answer(answering)));
        });
        (inbox, Self { answers, thread })
    }
}

impl Batch {
    fn answer(self, answering: Answering) -> Answers {
        let mut answers = Answers { count: self.requests.len() as u64, ..Answers::default() };
        for (number, place) in self.requests {
            let line = place.map(|place| &self.text[place]).ok_or(RequestError::TooLong);
            if let Err(error) = line.and_then(|line| (answering.answer)(line, &mut answers.text)) {
                (answering.complain)(&error, &mut answers.text);
                answers.bad_count += 1;
                answers.first_error.get_or_insert_with(|| format!("line {number}: {error}"));
            }
        }
        answers
    }
}
