//! All the rooms in memory, and the way to each.

mod matchmaker;
mod relay;
mod tenancy;

use std::sync::Arc;

use carom_shared::protocol::{self, Code, Encoding, Entry, Refusal};
use carom_shared::room::{RoomCode, Token};
use dashmap::DashMap;
use tokio::sync::{Semaphore, mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use self::matchmaker::Ticket;
pub(crate) use self::relay::{ANSWER_HEADER, Errand, KNOCK_HEADER};
use self::tenancy::Tenancy;
use crate::addresses::{Address, Addresses};
use crate::config::Config;
use crate::limits;
use crate::link::Link;
use crate::meters::Meters;
use crate::secret::SecretHash;
use crate::sheets::HouseRules;
use crate::store::Store;
use crate::task::{self, Input, Mailbox, Visitor};
use crate::thinker::Thinker;

/// Tries for a room that is just leaving memory, or a code that is taken.
const ATTEMPTS: usize = 3;

#[derive(Debug)]
pub(crate) struct Hall {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) thinker: Thinker,
    pub(crate) meters: Meters,
    pub(crate) addresses: Addresses,
    pub(crate) house_rules: Vec<HouseRules>,
    rooms: DashMap<RoomCode, Mailbox>,
    free_rooms: Semaphore,
    /// Ends the relays to other nodes' rooms.
    stopping: CancellationToken,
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
            house_rules: config.sheets.clone(),
            rooms: DashMap::new(),
            free_rooms: Semaphore::new(config.max_rooms as usize),
            stopping: CancellationToken::new(),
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

    /// Runs an errand in a room: here, loading the room if need be, or at the node that owns it.
    pub(crate) async fn ask(
        self: &Arc<Self>,
        code: RoomCode,
        errand: &Errand,
        link: Option<&Link>,
    ) -> Result<Mailbox, Refusal> {
        for _ in 0..ATTEMPTS {
            if let Some(cluster) = self.store.cluster().filter(|_| !self.rooms.contains_key(&code))
                && let Some(peer) = cluster.locate(code).await?
                && let Some(mailbox) =
                    relay::run(peer, code, errand.clone(), link.cloned(), self.stopping.child_token()).await?
            {
                return Ok(mailbox);
            }
            if let Some(mailbox) = self.ask_here(code, errand, link).await? {
                return Ok(mailbox);
            }
        }
        Err(task::restarting())
    }

    /// None if the room left memory first, or is another node's.
    pub(crate) async fn ask_here(
        self: &Arc<Self>,
        code: RoomCode,
        errand: &Errand,
        link: Option<&Link>,
    ) -> Result<Option<Mailbox>, Refusal> {
        // Without a lease, what is in memory may be a stale copy.
        self.store.cluster().map(|cluster| cluster.node()).transpose()?;
        let (reply, answer) = oneshot::channel();
        let input = match (errand, link) {
            (Errand::Enter { hello, .. }, Some(link)) => {
                Input::Enter(Box::new(Visitor { hello: (**hello).clone(), link: link.clone() }), reply)
            }
            (Errand::Enter { .. }, None) => return Ok(None),
            (Errand::Order(order), _) => Input::Order(*order, reply),
            (Errand::Close, _) => Input::Close(reply),
        };
        let Some(mailbox) = self.deliver(code, input).await else { return Ok(None) };
        answer.await.ok().map(|answer| answer.map(|()| mailbox)).transpose()
    }

    /// Why the store cannot be used just now, if it cannot.
    pub(crate) fn trouble(&self) -> Option<String> {
        match self.store.cluster() {
            Some(cluster) => cluster.trouble().map(|error| error.0),
            None => self.meters.failure(),
        }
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
        self.stopping.cancel();
        self.evict_rooms().await;
    }

    /// The same, but rooms may be loaded again.
    pub(crate) async fn evict_rooms(&self) {
        let mailboxes: Vec<Mailbox> = self.rooms.iter().map(|room| room.value().clone()).collect();
        for mailbox in mailboxes {
            mailbox.send(Input::Stop).await.ok();
        }
    }

    async fn visit(self: &Arc<Self>, code: RoomCode, visitor: &Visitor) -> Result<Mailbox, Refusal> {
        let (hello, is_json) = (Box::new(visitor.hello.clone()), visitor.link.encoding() == Encoding::Json);
        self.ask(code, &Errand::Enter { hello, is_json }, Some(&visitor.link)).await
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
        Tenancy::spawn(self.clone(), code, inbox, Some((Box::new(visitor.hello.clone()), slot)));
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
                Tenancy::spawn(self.clone(), code, inbox, None);
                return Some(mailbox);
            }
        };
        mailbox.send(input).await.ok().map(|()| mailbox)
    }
}
