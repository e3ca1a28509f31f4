//! The real registry and room tasks, with seeded chance and a disk that a test controls.

use std::cell::RefCell;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use carom_shared::Dice;
use carom_shared::game::Game;
use carom_shared::protocol::{Code, Encoding, FEATURES, Refusal};
use carom_shared::room::{RoomCode, Token};
use clap::Parser;
use futures_util::FutureExt;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::cable::Cable;
use super::client::{Client, Socket};
use super::disk::Disk;
use super::network::Network;
use super::shared_store::SharedStore;
use crate::config::Config;
use crate::net::SocketRelay;
use crate::node::Node;
use crate::outbox::Outbox;
use crate::server::HOUSEKEEPING_PERIOD;
use crate::store::{RoomStore, Stores};

static UNLIMITED: LazyLock<Config> =
    LazyLock::new(|| Config::parse_from(["carom-server", "--no-address-limits"]));

thread_local! {
    /// A test's tasks all run on its own thread.
    static DICE: RefCell<Dice> = RefCell::new(Dice::new(0));
}

fn random_bits() -> u128 {
    DICE.with_borrow_mut(|dice| u128::from(dice.bits()) << 64 | u128::from(dice.bits()))
}

pub(super) fn below(count: u32) -> u32 {
    DICE.with_borrow_mut(|dice| dice.below(count))
}

pub(super) async fn wait_ms(ms: u64) {
    tokio::time::sleep(Duration::from_millis(ms)).await;
}

pub(super) struct Rig {
    pub(super) disk: Arc<Disk>,
    config: Config,
    /// Present if it is one of several servers on the same disk, with the number of its machine.
    network: Option<(Arc<Network>, u32)>,
    server: Mutex<(Arc<Node>, Arc<Cable>)>,
}

impl Rig {
    pub(super) fn new() -> Self {
        Self::on(Stores::in_memory(), 0)
    }

    pub(super) fn on(store: Stores, seed: u64) -> Self {
        DICE.set(Dice::new(seed));
        Self::of(Disk::new(store), UNLIMITED.clone(), None)
    }

    /// With the limits on addresses.
    pub(super) fn with_flags(flags: &[&str]) -> Self {
        Self::of(
            Disk::new(Stores::in_memory()),
            Config::parse_from([&["carom-server"], flags].concat()),
            None,
        )
    }

    pub(super) fn cluster(nodes: u32, seed: u64) -> Vec<Self> {
        DICE.set(Dice::new(seed));
        let (disk, network) = (Disk::new(Stores::in_memory()), Arc::new(Network::default()));
        (0..nodes)
            .map(|machine| Self::of(disk.clone(), UNLIMITED.clone(), Some((network.clone(), machine))))
            .collect()
    }

    /// One server by itself, or a cluster of several.
    pub(super) fn several(nodes: u32, seed: u64) -> Vec<Self> {
        if nodes == 1 { vec![Self::on(Stores::in_memory(), seed)] } else { Self::cluster(nodes, seed) }
    }

    fn of(disk: Arc<Disk>, config: Config, network: Option<(Arc<Network>, u32)>) -> Self {
        Self { server: Mutex::new(boot(&disk, &config, network.as_ref())), disk, config, network }
    }

    pub(super) fn node(&self) -> Arc<Node> {
        self.server.lock().0.clone()
    }

    pub(super) fn cable(&self) -> Arc<Cable> {
        self.server.lock().1.clone()
    }

    /// Kills the server with no warning, and starts another on the same disk.
    pub(super) fn crash(&self) {
        let new = boot(&self.disk, &self.config, self.network.as_ref());
        std::mem::replace(&mut *self.server.lock(), new).1.cut.cancel();
    }

    /// Runs a request in the server's process, where a pause holds it up. None if the server is killed first.
    pub(super) async fn serve<T>(&self, request: impl Future<Output = T>) -> Option<T> {
        let cable = self.cable();
        cable.cut.run_until_cancelled(cable.process.clone().run(Box::pin(request))).await
    }

    pub(super) async fn open(&self, mut hello: Value, encoding: Encoding) -> Result<Socket, Refusal> {
        hello["protocol"] = json!(1);
        let ((node, cable), outbox) = (self.server.lock().clone(), Outbox::new(encoding));
        let hello = Encoding::Json.decode(hello.to_string().as_bytes())?;
        let admitting = node.admission.admit(hello, outbox.clone(), IpAddr::from(Ipv4Addr::LOCALHOST).into());
        let mailbox = cable.process.clone().run(Box::pin(admitting)).await?;
        Ok(Socket { outbox, mailbox, cable })
    }

    pub(super) async fn try_enter(&self, hello: Value) -> Result<Client, Code> {
        self.try_enter_game(hello).await
    }

    pub(super) async fn try_enter_game<G: Game>(&self, hello: Value) -> Result<Client<G>, Code> {
        let socket = self.open(hello, Encoding::MessagePack).await.map_err(|refusal| refusal.code)?;
        Client::welcomed(self.disk.clone(), socket, None).await
    }

    pub(super) async fn enter(&self, hello: Value) -> Client {
        self.try_enter(hello).await.unwrap()
    }

    /// A new socket for the holder of that token, who asks for what `old` has missed.
    pub(super) async fn resume(&self, old: &Client, who: u32) -> Client {
        let hello = with(resume(old.room(), who), json!({"after": old.state.seq}));
        let socket = self.open(hello, Encoding::Json).await.unwrap();
        Client::welcomed(self.disk.clone(), socket, Some(old.state.clone())).await.unwrap()
    }

    /// People with tokens 0, 1 and so on, in a waiting room.
    pub(super) async fn gather<const N: usize>(&self, options: Value) -> [Client; N] {
        let features = json!({"features": options.get("features").unwrap_or(&json!([]))});
        let mut clients = vec![self.enter(with(create(0), options)).await];
        for who in 1..N as u32 {
            clients.push(self.enter(with(join(clients[0].room(), who), features.clone())).await);
        }
        sync(&mut clients).await;
        clients.try_into().unwrap()
    }

    /// The same, at the first turn of a match.
    pub(super) async fn start<const N: usize>(&self, options: Value) -> [Client; N] {
        let mut clients = self.gather(options).await;
        for client in &mut clients {
            client.ask(json!({"type": "ready"})).await.unwrap();
        }
        sync(&mut clients).await;
        clients
    }
}

fn boot(disk: &Arc<Disk>, config: &Config, network: Option<&(Arc<Network>, u32)>) -> (Arc<Node>, Arc<Cable>) {
    let stores_on = |cable: &Arc<Cable>| Stores {
        rooms: cable.clone(),
        directory: cable.clone(),
        tables: cable.clone(),
        cluster: None,
        ..disk.store.clone()
    };
    let Some((network, machine)) = network else {
        let cable = Cable::new(disk.clone(), 0, 0);
        let node =
            Arc::new(Node::new(config, stores_on(&cable), Box::new(SocketRelay::default()), random_bits));
        let running = node.clone();
        start(&cable, async move { running.run().await });
        return (node, cable);
    };
    let caller = network.join(disk, *machine);
    let cable = caller.cable.clone();
    let store = SharedStore::new(cable.clone());
    // If the store is slow or failing, the node takes its lease as it would after losing one.
    store.membership.register().now_or_never();
    let stores =
        Stores { cluster: Some(store.membership.clone()), rooms: store.clone(), ..stores_on(&cable) };
    let node = Arc::new(Node::new(config, stores, Box::new(caller), random_bits));
    network.listen(&cable, &node);
    let running = node.clone();
    start(&cable, async move { running.run().await });
    start(&cable, async move {
        loop {
            tokio::time::sleep(HOUSEKEEPING_PERIOD).await;
            store.sweep_rooms(0).await.ok();
        }
    });
    (node, cable)
}

fn start(cable: &Cable, task: impl Future<Output = ()> + Send + 'static) {
    tokio::spawn(cable.cut.clone().run_until_cancelled_owned(cable.process.clone().run(Box::pin(task))));
}

pub(super) async fn sync(clients: &mut [Client]) {
    for client in clients {
        client.sync().await;
    }
}

pub(super) fn token(who: u32) -> Token {
    Token::from_bits(who.into())
}

pub(super) fn create(who: u32) -> Value {
    json!({"type": "create", "token": token(who), "player": {"name": format!("P{who}")}})
}

pub(super) fn join(room: RoomCode, who: u32) -> Value {
    with(create(who), json!({"type": "join", "room": room}))
}

pub(super) fn quick(who: u32, seating: &str) -> Value {
    with(create(who), json!({"type": "quick", "seating": seating}))
}

pub(super) fn resume(room: RoomCode, who: u32) -> Value {
    json!({"type": "resume", "room": room, "token": token(who)})
}

pub(super) fn watch(room: RoomCode) -> Value {
    json!({"type": "watch", "room": room})
}

pub(super) fn as_bot(mut hello: Value) -> Value {
    hello["player"]["bot"] = json!(true);
    hello
}

/// A hello without this is one of the first release.
pub(super) fn up_to_date(hello: Value) -> Value {
    with(hello, json!({"features": FEATURES}))
}

pub(super) fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

pub(super) fn clock_s(seconds: u16) -> Value {
    json!({"rules": {"clock_s": seconds}})
}
