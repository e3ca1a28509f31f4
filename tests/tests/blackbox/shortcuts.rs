//! A client that is relayed moves to the node that owns its room, and nothing else changes for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use carom_client::{Client, Update, new_token};
use carom_shared::carom::{Match, Setup};
use carom_shared::protocol::{Create, Entry, Guest, Quick};
use carom_shared::room::{Change, Command, Phase, RoomCommand, RoomEvent, RoomState, Seating};
use carom_tests::{
    ENCODINGS, Encoding, Fate, Nginx, Postgres, Proxy, RawSeat, TestServer, Way, expect, poll,
};
use futures_util::future::join_all;
use serde_json::{Value, json};

fn guest() -> Guest {
    let mut guest = Guest::new("Mina".parse().unwrap());
    (guest.bot, guest.ready) = (true, true);
    guest
}

fn create(seating: Seating) -> Entry {
    let mut create = Create::new(new_token(), seating);
    create.player = Some(guest());
    Entry::Create(create)
}

async fn enter(url: &str, entry: Entry) -> Client<Match> {
    Client::enter(&url.parse().unwrap(), entry).await.unwrap()
}

async fn follow(client: &mut Client<Match>, is_there: impl Fn(&RoomState<Match>) -> bool) {
    while !is_there(client.state()) {
        expect("an update", client.next()).await.unwrap();
    }
}

async fn total(nodes: &[TestServer], series: &str) -> f64 {
    join_all(nodes.iter().map(|node| node.metric(series))).await.into_iter().map(Option::unwrap).sum()
}

/// Waits until each client has one socket, and its room's owner has that.
async fn wait_until_direct(nodes: &[TestServer], clients: usize) {
    poll("no relays", async || {
        total(nodes, "carom_sockets").await == clients as f64
            && total(nodes, "carom_relayed_sockets").await == 0.0
    })
    .await;
}

/// So that no client has to guess, which takes a random number of tries.
async fn teach_routes(balancer: &Nginx) {
    for route in 0..64 {
        carom_tests::request(&balancer.address, &format!("GET /ws?route={route}"), &[]).await;
    }
}

/// Sets its target and chats, again and again with no pause. It must hear each once, in order, and nothing of
/// its connection. Gives the number of outages.
async fn keep_busy(client: &mut Client<Match>) -> usize {
    let (me, mut outages) = (client.player().unwrap().id, 0);
    let (mut targets, mut lines) = (Vec::new(), Vec::new());
    for (target, line) in [(40, "one"), (50, "two"), (60, "three"), (70, "four")] {
        client.send(Command::Room(RoomCommand::Setup { setup: Setup::new(target) })).unwrap();
        client.chat(line.parse().unwrap());
        while client.awaits_answer() || (outages == 0 && lines.len() < targets.len()) {
            match expect("an update", client.next()).await.unwrap() {
                Update::Event { event, .. } => match event.change {
                    Change::Room(RoomEvent::Setup { player, setup }) if player == me => {
                        targets.push(setup.target)
                    }
                    _ => {}
                },
                Update::Chat { player, text, .. } => lines.extend((player == me).then(|| text.to_string())),
                Update::Reconnecting(_) => outages += 1,
                Update::Resumed { .. } if outages > 0 => {}
                Update::Spectators { .. } => {}
                other => panic!("{other:?}"),
            }
        }
    }
    assert_eq!(targets, [40, 50, 60, 70]);
    assert!(outages > 0 || lines == ["one", "two", "three", "four"], "{lines:?}");
    outages
}

#[tokio::test]
async fn joiners_and_spectators_reach_the_owner_and_do_so_again_after_a_failover() {
    let postgres = Postgres::start().await;
    let [leaver, heirs @ ..]: [_; 3] = postgres.nodes().await;
    let mut nodes = Vec::from(heirs);
    nodes.push(leaver);
    let balancer = Nginx::start(&nodes, 60).await;
    teach_routes(&balancer).await;
    let (url, mut clients) = (format!("http://{}", balancer.address), Vec::new());
    for _ in 0..6 {
        let maker = enter(&url, create(Seating::TwoVsTwo)).await;
        let room = maker.state().charter.code;
        let mut joiner = enter(&url, Entry::Join { room, token: new_token(), player: guest() }).await;
        assert_eq!(keep_busy(&mut joiner).await, 0);
        let others = [Entry::Watch { room }, Entry::Watch { room }];
        clients.extend([maker, joiner].into_iter().chain(join_all(others.map(|it| enter(&url, it))).await));
    }
    wait_until_direct(&nodes, clients.len()).await;
    assert!(total(&nodes, "carom_relays_total").await > 0.0);

    let leaver = nodes.pop().unwrap();
    assert!(leaver.metric("carom_rooms").await > Some(0.0));
    leaver.stop().await;
    for maker in clients.iter_mut().step_by(4) {
        keep_busy(maker).await;
    }
    wait_until_direct(&nodes, clients.len()).await;
    assert_eq!(total(&nodes, "carom_rooms").await, 6.0);
}

#[tokio::test]
async fn a_search_takes_its_shortcut_when_the_match_starts() {
    let postgres = Postgres::start().await;
    let nodes: [_; 2] = postgres.nodes().await;
    let balancer = Nginx::start(&nodes, 60).await;
    teach_routes(&balancer).await;
    let quick = || Entry::Quick(Quick::new(new_token(), Seating::TwoVsTwo, guest()));
    let (url, mut clients) = (format!("http://{}", balancer.address), Vec::new());
    for _ in 0..3 {
        clients.push(enter(&url, quick()).await);
    }
    for client in &mut clients {
        client.chat("hi".parse().unwrap());
        while !matches!(expect("chat", client.next()).await.unwrap(), Update::Chat { .. }) {}
    }
    assert!(total(&nodes, "carom_relayed_sockets").await > 0.0);
    assert_eq!(total(&nodes, "carom_welcomes_total").await, 3.0);

    clients.push(enter(&url, quick()).await);
    for client in &mut clients {
        follow(client, |state| state.phase == Phase::Playing).await;
    }
    wait_until_direct(&nodes, 4).await;
}

#[tokio::test]
async fn only_a_relayed_client_that_asks_is_told_a_route_and_a_stale_one_is_dropped() {
    let postgres = Postgres::start().await;
    let [owner, other] = postgres.nodes().await;
    let maker = RawSeat::enter(&owner, Encoding::Json, json!({ "type": "create" })).await;
    let after_welcome = async |node: &TestServer, encoding, shortcuts: bool| {
        let watch = json!({ "type": "watch", "room": maker.room(), "shortcuts": shortcuts });
        RawSeat::enter(node, encoding, watch).await.socket.ask(json!({ "type": "ping" })).await
    };
    owner.get("/ws?route=7", &[]).await;
    for encoding in ENCODINGS {
        assert_eq!(after_welcome(&other, encoding, true).await, json!({ "type": "shortcut", "route": 7 }));
        assert_eq!(after_welcome(&other, encoding, false).await["type"], "pong");
        assert_eq!(after_welcome(&owner, encoding, true).await["type"], "pong");
    }
    other.get("/ws?route=7", &[]).await;
    let guess = after_welcome(&other, Encoding::Json, true).await;
    assert!(guess["route"].is_u64() && guess["route"] != 7, "{guess}");
}

/// Joins through a balancer that ignores routes, and that always relays. `meddle` gets the number of hellos so far.
async fn join_by_the_wrong_node(
    nodes: &[TestServer; 2],
    mut meddle: impl FnMut(usize, Way, &Value) -> Fate + Send + 'static,
) -> (Client<Match>, Arc<AtomicUsize>, impl Sized) {
    let maker = enter(&nodes[0].url(), create(Seating::TwoVsTwo)).await;
    let hellos = Arc::new(AtomicUsize::new(0));
    let counted = hellos.clone();
    let proxy = Proxy::start(&nodes[1], move |way, message| {
        counted.fetch_add(message["protocol"].is_u64().into(), Ordering::Relaxed);
        meddle(counted.load(Ordering::Relaxed), way, message)
    })
    .await;
    let join = Entry::Join { room: maker.state().charter.code, token: new_token(), player: guest() };
    (enter(&proxy.url, join).await, hellos, (maker, proxy))
}

#[tokio::test]
async fn shortcuts_that_lead_nowhere_are_given_up_and_lose_nothing() {
    let postgres = Postgres::start().await;
    let nodes = postgres.nodes().await;
    let refusal = json!({ "type": "closed", "code": "too-fast", "message": "", "retry_after_ms": 1 });
    // What befalls the first shortcut, how many hellos there are in all, and how many outages.
    for (mishap, all_hellos, outages) in [("nothing", 4, 0), ("a refusal", 2, 0), ("a lost welcome", 3, 1)] {
        let refusal = refusal.clone();
        let meddle = move |hellos, way, message: &Value| match (mishap, hellos, way) {
            ("a refusal", 2, Way::ToServer) if message["protocol"] == 1 => Fate::Answer(refusal.clone()),
            ("a lost welcome", 2, Way::ToClient) if message["type"] == "welcome" => Fate::Cut,
            _ => Fate::Pass,
        };
        let (mut client, hellos, _kept) = join_by_the_wrong_node(&nodes, meddle).await;
        let mut heard_outages = keep_busy(&mut client).await;
        poll("the last hello", async || hellos.load(Ordering::Relaxed) >= all_hellos).await;
        for _ in 0..20 {
            client.send(Command::Room(RoomCommand::Setup { setup: Setup::new(30) })).unwrap();
            while client.awaits_answer() {
                let update = expect("an answer", client.next()).await.unwrap();
                heard_outages += usize::from(matches!(update, Update::Reconnecting(_)));
            }
        }
        assert_eq!((hellos.load(Ordering::Relaxed), heard_outages), (all_hellos, outages), "{mishap}");
    }
}

#[tokio::test]
async fn the_hello_of_a_shortcut_that_was_given_up_does_not_cost_the_seat_when_it_arrives_late() {
    let postgres = Postgres::start().await;
    let nodes = postgres.nodes().await;
    let (keep, mut kept) = tokio::sync::mpsc::unbounded_channel();
    let meddle = move |hellos, _, message: &Value| {
        let is_kept = hellos == 2 && message["protocol"] == 1 && keep.send(message.clone()).is_ok();
        if is_kept { Fate::Cut } else { Fate::Pass }
    };
    let (mut client, _, _others) = join_by_the_wrong_node(&nodes, meddle).await;
    let resumed = async |client: &mut Client<Match>| {
        while !matches!(expect("a resume", client.next()).await.unwrap(), Update::Resumed { .. }) {}
    };
    resumed(&mut client).await;
    let _stray = nodes[0].greet(kept.recv().await.unwrap(), &[]).await;
    resumed(&mut client).await;
    assert_eq!(keep_busy(&mut client).await, 0);
}
