//! A room's place in the map. It is given up on any exit, a panic included.

use std::sync::Arc;

use carom_shared::protocol::{Code, Hello, Refusal};
use carom_shared::room::RoomCode;
use tokio::sync::mpsc;
use tracing::Instrument;

use super::Hall;
use crate::addresses::Slot;
use crate::limits;
use crate::task::{self, Input};

pub(super) struct Tenancy {
    hall: Arc<Hall>,
    code: RoomCode,
    inbox: mpsc::Receiver<Input>,
    /// Why the room could not be opened.
    refusal: Option<Refusal>,
}

impl Tenancy {
    pub(super) fn spawn(
        hall: Arc<Hall>,
        code: RoomCode,
        inbox: mpsc::Receiver<Input>,
        founder: Option<(Box<Hello>, Slot)>,
    ) {
        let mut tenancy = Self { hall, code, inbox, refusal: None };
        let stay = async move {
            let stayed = tenancy.open_and_run(founder).await;
            tenancy.end(stayed);
        };
        tokio::spawn(stay.instrument(tracing::info_span!(parent: None, "room", %code)));
    }

    fn end(mut self, stayed: Result<(), Refusal>) {
        self.refusal = stayed.err();
    }

    async fn open_and_run(&mut self, founder: Option<(Box<Hello>, Slot)>) -> Result<(), Refusal> {
        let _place = self.hall.free_rooms.try_acquire().map_err(|error| match error {
            tokio::sync::TryAcquireError::Closed => task::restarting(),
            tokio::sync::TryAcquireError::NoPermits => {
                Refusal::new(Code::TOO_MANY_ROOMS, "the server has as many rooms as it can hold")
                    .retry_after(10 * limits::RETRY_MS)
            }
        })?;
        let (hello, _slot) = founder.unzip();
        if let (None, Some(cluster)) = (&hello, self.hall.store.cluster())
            && !Box::pin(cluster.claim(self.code)).await?
        {
            // Another node was quicker. Whoever waits here gets no answer, and looks for the room again.
            return Ok(());
        }
        let stay = match hello {
            Some(hello) => Ok(task::found(self.hall.clone(), self.code, *hello, &mut self.inbox)?),
            None => Box::pin(task::load(self.hall.clone(), self.code, &mut self.inbox)).await,
        };
        // Even a load or a first commit that failed may have marked the room as this server's.
        let stayed = match stay {
            Ok(stay) => stay.await,
            Err(refusal) if refusal.code == Code::NO_SUCH_ROOM => return Err(refusal),
            Err(refusal) => Err(refusal),
        };
        // Before the code is free to be loaded again. A stopping server leaves this to its next start.
        if !self.hall.free_rooms.is_closed()
            && let Err(error) = self.hall.store.release(self.code).await
        {
            tracing::warn!(%error, "the room could not be marked as idle");
        }
        stayed
    }
}

impl Drop for Tenancy {
    /// Whoever is still waiting gets the refusal, or else no answer, and then tries again.
    fn drop(&mut self) {
        self.hall.rooms.remove(&self.code);
        self.inbox.close();
        while let Ok(input) = self.inbox.try_recv() {
            if let (Input::Enter(_, reply) | Input::Order(_, reply) | Input::Close(reply), Some(refusal)) =
                (input, &self.refusal)
            {
                reply.send(Err(refusal.clone())).ok();
            }
        }
    }
}
