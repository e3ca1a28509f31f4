//! The way by which live aim goes from the shooter's socket to the others', without waking the room.

use parking_lot::Mutex;

/// Sends a message on if it is a signal that the room would allow, and says whether it did.
type Pass = Box<dyn Fn(&[u8]) -> bool + Send>;

/// One client's. The room opens it on passing a signal, and closes it before anything changes.
#[derive(Default)]
pub(crate) struct Bypass(Mutex<State>);

#[derive(Default)]
struct State {
    pass: Option<Pass>,
    /// The client's messages that are on their way to the room, and that a signal must not overtake.
    unread: u32,
}

impl Bypass {
    /// If this is false, the message must go to the room, which calls `note_read`.
    pub(crate) fn take(&self, frame: &[u8]) -> bool {
        let mut state = self.0.lock();
        let is_taken = state.unread == 0 && state.pass.as_ref().is_some_and(|pass| pass(frame));
        state.unread = state.unread.saturating_add((!is_taken).into());
        is_taken
    }

    pub(crate) fn note_read(&self) {
        let mut state = self.0.lock();
        state.unread = state.unread.saturating_sub(1);
    }

    pub(crate) fn open(&self, pass: Pass) {
        self.0.lock().pass = Some(pass);
    }

    /// It waits for a signal that is being passed, so none follows what the room says next.
    pub(crate) fn close(&self) {
        self.0.lock().pass = None;
    }
}

impl std::fmt::Debug for Bypass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Bypass(..)")
    }
}
