//! All the rooms in memory, and the way to each.

mod matchmaker;

use std::sync::Arc;

use carom_shared::protocol::{self, Code, Entry, Hello, Refusal};
use carom_shared::room::{RoomCode, Token};
use dashmap::DashMap;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tracing::Instrument;

use self::matchmaker::Ticket;
use crate::addresses::{Address, Addresses, Slot};
use crate::config::Config;
use crate::limits;
use crate::meters::Meters;
use crate::secret::SecretHash;
use crate::store::Store;
use crate::task::{self, Input, Mailbox, Reply, Visitor};
use crate::thinker::Thinker;

/// Tries for a room that is just leaving memory, or a code that is taken.
const ATTEMPTS: usize = 3;

#[derive(Debug)]
pub(crate) struct Hall {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) thinker: Thinker,
    pub(crate) meters: Meters,
    pub(crate) addresses: Addresses,
    rooms: DashMap<RoomCode, Mailbox>,
    free_rooms: Semaphore,
    matchmaker: mpsc::Sender<Ticket>,
    password: Option<SecretHash>,
    public_url: Option<url::Url>,
    /// A simulation hands in a seeded source.
    random_bits: fn() -> u128,
}

impl Hall {
    pub(crate) fn new(config: &Config, store: Arc<dyn Store>, random_bits: fn() -> u128) -> Arc<Self> {
        let (matchmaker, tickets) = mpsc::channel(limits::MAILBOX_MESSAGES);
        let hall = Arc::new(Self {
            store,
            thinker: Thinker::new(),
            meters: Meters::new(),
            addresses: Addresses::new(config),
            rooms: DashMap::new(),
            free_rooms: Semaphore::new(config.max_rooms as usize),
            matchmaker,
            password: config.password.as_ref().map(|password| SecretHash::of(password.secret())),
            public_url: config.public_url.clone(),
            random_bits,
        });
        tokio::spawn(matchmaker::run(Arc::downgrade(&hall), tickets));
        hall
    }

    /// Finds or makes the room that a hello asks for. The welcome arrives by the visitor's link.
    pub(crate) async fn enter(
        self: &Arc<Self>,
        visitor: Visitor,
        address: Address,
    ) -> Result<Mailbox, Refusal> {
        let hello = &visitor.hello;
        self.addresses.note_hello(address)?;
        self.check_password(hello.password.as_ref().map(protocol::Password::secret))?;
        match &hello.entry {
            Entry::Join { room, .. } | Entry::Resume { room, .. } | Entry::Watch { room } => {
                self.visit(*room, &visitor).await
            }
            Entry::Create(create) => match self.room_of(&create.token).await? {
                Some(room) => self.visit(room, &visitor).await,
                None => self.found(&create.token, &visitor, address).await,
            },
            Entry::Quick(_) => matchmaker::ask(&self.matchmaker, visitor, address).await,
            _ => Err(Refusal::new(Code::MALFORMED, "this server does not know that hello")),
        }
    }

    /// Hands a room an input that has a reply, loading the room if need be.
    pub(crate) async fn ask(
        self: &Arc<Self>,
        code: RoomCode,
        input: impl Fn(Reply) -> Input,
    ) -> Result<Mailbox, Refusal> {
        for _ in 0..ATTEMPTS {
            let (reply, answer) = oneshot::channel();
            if let Some(mailbox) = self.deliver(code, input(reply)).await
                && let Ok(answer) = answer.await
            {
                return answer.map(|()| mailbox);
            }
        }
        Err(task::restarting())
    }

    pub(crate) fn check_password(&self, given: Option<&str>) -> Result<(), Refusal> {
        match (self.password, given.map(SecretHash::of)) {
            (Some(_), None) => Err(Refusal::new(Code::WRONG_PASSWORD, "this server needs a password")),
            (Some(password), Some(given)) if password != given => {
                Err(Refusal::new(Code::WRONG_PASSWORD, "that password is wrong"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn invitation(&self, code: RoomCode) -> Option<String> {
        self.public_url.as_ref().map(|url| format!("{}/r/{code}", url.as_str().trim_end_matches('/')))
    }

    pub(crate) fn random_bits(&self) -> u128 {
        (self.random_bits)()
    }

    pub(crate) fn room_count(&self) -> usize {
        self.rooms.len()
    }

    /// Each room finishes the command in hand, and then sends its clients away to come back later.
    pub(crate) async fn stop_rooms(&self) {
        self.free_rooms.close();
        let mailboxes: Vec<Mailbox> = self.rooms.iter().map(|room| room.value().clone()).collect();
        for mailbox in mailboxes {
            mailbox.send(Input::Stop).await.ok();
        }
    }

    async fn visit(self: &Arc<Self>, code: RoomCode, visitor: &Visitor) -> Result<Mailbox, Refusal> {
        self.ask(code, |reply| Input::Enter(Box::new(visitor.clone()), reply)).await
    }

    async fn room_of(&self, token: &Token) -> Result<Option<RoomCode>, Refusal> {
        Ok(self.store.room_of(SecretHash::of(token.secret_bytes())).await?)
    }

    async fn found(
        self: &Arc<Self>,
        token: &Token,
        visitor: &Visitor,
        address: Address,
    ) -> Result<Mailbox, Refusal> {
        let slot = self.addresses.take_room(address)?;
        let (code, (reply, answer)) = (RoomCode::from_bits(self.random_bits()), oneshot::channel());
        let (mailbox, inbox) = mpsc::channel(limits::MAILBOX_MESSAGES);
        mailbox.try_send(Input::Enter(Box::new(visitor.clone()), reply)).expect("a new mailbox is empty");
        match self.rooms.entry(code) {
            dashmap::Entry::Occupied(_) => return Err(task::restarting()),
            dashmap::Entry::Vacant(entry) => drop(entry.insert(mailbox.clone())),
        }
        self.spawn(code, inbox, Some((Box::new(visitor.hello.clone()), slot)));
        match answer.await.unwrap_or_else(|_| Err(task::restarting())) {
            // The same hello, sent twice, raced itself; the other copy made the room.
            Err(refusal) if refusal.code == Code::TOKEN_IN_USE => {
                self.visit(self.room_of(token).await?.ok_or(refusal)?, visitor).await
            }
            answer => answer.map(|()| mailbox),
        }
    }

    /// A new room gets its input before it starts, or it could refuse to open with nobody there to hear why.
    async fn deliver(self: &Arc<Self>, code: RoomCode, input: Input) -> Option<Mailbox> {
        let mailbox = match self.rooms.entry(code) {
            dashmap::Entry::Occupied(entry) => entry.get().clone(),
            dashmap::Entry::Vacant(entry) => {
                let (mailbox, inbox) = mpsc::channel(limits::MAILBOX_MESSAGES);
                mailbox.try_send(input).expect("a new mailbox is empty");
                drop(entry.insert(mailbox.clone()));
                self.spawn(code, inbox, None);
                return Some(mailbox);
            }
        };
        mailbox.send(input).await.ok().map(|()| mailbox)
    }

    fn spawn(
        self: &Arc<Self>,
        code: RoomCode,
        inbox: mpsc::Receiver<Input>,
        founder: Option<(Box<Hello>, Slot)>,
    ) {
        let mut tenancy = Tenancy { hall: self.clone(), code, inbox, refusal: None };
        let stay = async move { tenancy.stay(founder).await };
        tokio::spawn(stay.instrument(tracing::info_span!(parent: None, "room", %code)));
    }
}

/// A room's place in the map. It is given up on any exit, a panic included.
struct Tenancy {
    hall: Arc<Hall>,
    code: RoomCode,
    inbox: mpsc::Receiver<Input>,
    /// Why the room could not be opened.
    refusal: Option<Refusal>,
}

impl Tenancy {
    async fn stay(&mut self, founder: Option<(Box<Hello>, Slot)>) {
        self.refusal = self.open_and_run(founder).await.err();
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
        let stay = match hello {
            Some(hello) => task::found(self.hall.clone(), self.code, *hello, &mut self.inbox)?,
            None => Box::pin(task::load(self.hall.clone(), self.code, &mut self.inbox)).await?,
        };
        // Even a first commit that failed may have marked the room as loaded.
        let stayed = stay.await;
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
