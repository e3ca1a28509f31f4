//! A real store behind a wrapper that can be slow or fail, and what a cluster shares through it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;

use super::cuts::Cuts;
use super::journal::Journal;
use super::leases::{Flaw, Leases, Stamp};
use super::rig::{below, wait_ms};
use crate::store::{Append, AppendError, StoreError, Stores};

/// How often each thing happened.
pub(super) type Counts = BTreeMap<&'static str, u64>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Fault {
    /// Appends fail, and reads work.
    Full,
    /// Everything fails.
    Down,
    InDoubt {
        applied: bool,
    },
    Panic,
    /// A bug for the auditor to catch: it answers first and writes later.
    Hasty,
}

/// What outlives a server.
#[derive(Debug)]
pub(super) struct Disk {
    pub(super) store: Stores,
    pub(super) journal: Mutex<Journal>,
    /// Half of it before a write, and half between the write and its answer.
    pub(super) delay_ms: Mutex<u64>,
    pub(super) leases: Mutex<Leases>,
    /// The runs of a server that have ever held a lease.
    pub(super) registered_runs: Mutex<BTreeSet<usize>>,
    pub(super) queue_lock: Arc<tokio::sync::Mutex<()>>,
    /// Told when a room is taken from a node whose lease has lapsed.
    pub(super) taken_over: Notify,
    pub(super) cuts: Cuts,
    pub(super) counts: Mutex<Counts>,
    /// A bug for the auditor to catch: no room is listed in any queue.
    pub(super) hides_queues: Mutex<bool>,
    /// Whether the club's tables share the delays, faults and kills. Their readers never rest, and would use up the
    /// faults that a test means for a room.
    pub(super) spoils_tables: Mutex<bool>,
    /// A fault that lasts until it is taken away, and that a cluster's nodes meet as they renew their leases.
    pub(super) outage: Mutex<Option<Fault>>,
    /// Whether one write in three fails, which may be after it has been made.
    pub(super) is_flaky: Mutex<bool>,
    /// With the number of calls that it has yet to spoil.
    fault: Mutex<Option<(Fault, u32)>>,
}

impl Disk {
    pub(super) fn new(store: Stores) -> Arc<Self> {
        Arc::new(Self {
            store,
            journal: Mutex::default(),
            delay_ms: Mutex::default(),
            leases: Mutex::default(),
            registered_runs: Mutex::default(),
            queue_lock: Arc::default(),
            taken_over: Notify::new(),
            cuts: Cuts::default(),
            counts: Mutex::default(),
            hides_queues: Mutex::default(),
            spoils_tables: Mutex::default(),
            outage: Mutex::default(),
            is_flaky: Mutex::default(),
            fault: Mutex::default(),
        })
    }

    pub(super) fn fail(&self, fault: Fault, times: u32) {
        *self.fault.lock() = Some((fault, times));
    }

    pub(super) fn mend(&self) {
        *self.fault.lock() = None;
    }

    pub(super) fn count(&self, what: &'static str) {
        self.count_many(what, 1);
    }

    pub(super) fn count_many(&self, what: &'static str, more: usize) {
        *self.counts.lock().entry(what).or_default() += more as u64;
    }

    pub(super) fn check_up(&self) -> Result<(), StoreError> {
        self.take_fault(|fault| fault == Fault::Down).map_or(Ok(()), |_| Err(planned()))
    }

    pub(super) fn take_fault(&self, applies: impl Fn(Fault) -> bool) -> Option<Fault> {
        if let Some(outage) = self.outage.lock().filter(|fault| applies(*fault)) {
            return Some(outage);
        }
        if *self.is_flaky.lock() && applies(Fault::Full) && below(3) == 0 {
            return Some(Fault::InDoubt { applied: below(2) == 0 });
        }
        let mut planned = self.fault.lock();
        let (fault, times) = planned.as_mut().filter(|(fault, times)| *times > 0 && applies(*fault))?;
        *times -= 1;
        Some(*fault)
    }

    pub(super) async fn append(
        self: Arc<Self>,
        append: Append,
        stamp: Option<Stamp>,
    ) -> Result<(), AppendError> {
        let in_doubt = || Err(AppendError::InDoubt(planned().0));
        match self.take_fault(|_| true) {
            None => self.write(append, stamp).await,
            Some(Fault::Full | Fault::Down) => Err(planned().into()),
            Some(Fault::InDoubt { applied: true }) => {
                self.count("lost answers");
                self.write(append, stamp).await.and(in_doubt())
            }
            Some(Fault::InDoubt { applied: false }) => in_doubt(),
            Some(Fault::Panic) => panic!("a planned panic"),
            Some(Fault::Hasty) => {
                tokio::spawn(async move {
                    wait_ms(5).await;
                    self.write(append, stamp).await
                });
                Ok(())
            }
        }
    }

    /// A cluster is on the memory store, which never waits, so nothing comes between the fence and the write.
    async fn write(&self, append: Append, stamp: Option<Stamp>) -> Result<(), AppendError> {
        if stamp.is_some_and(|stamp| !self.leases.lock().lets_through(&append, stamp)) {
            self.count("appends fenced off");
            let is_quiet = self.leases.lock().flaw == Some(Flaw::KeepsQuiet);
            return if is_quiet { Ok(()) } else { Err(AppendError::InDoubt("it is fenced off".to_owned())) };
        }
        self.store.rooms.append(append.clone()).await?;
        if let Some(stamp) = stamp {
            if append.first_seq == 1 {
                self.leases.lock().add_room(append.room, stamp);
                self.journal.lock().note_owner(append.room, stamp.run);
            }
            self.journal.lock().check_owner(append.room, stamp.run);
        }
        self.journal.lock().note(&append);
        Ok(())
    }
}

pub(super) fn planned() -> StoreError {
    StoreError("a planned failure".to_owned())
}
