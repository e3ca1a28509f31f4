//! A player or spectator on a bad network, who always comes back in the end.

use std::sync::Arc;
use std::time::Duration;

use carom_shared::game::Game;
use carom_shared::protocol::{Code, Encoding};
use carom_shared::room::{Phase, RoomState};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use super::games::Played;
use super::rooms::World;
use super::running::{one_in, pick};
use crate::tests::client::{Client, Message, Socket};
use crate::tests::rig::{as_bot, below, join, resume, up_to_date, watch, with};

const ANSWER_TIME: Duration = Duration::from_secs(10);

pub(super) struct Guest<G: Game> {
    world: Arc<World>,
    who: u32,
    is_bot: bool,
    is_spectator: bool,
    encoding: Encoding,
    has_seat: bool,
    known: Option<RoomState<G>>,
    /// A refused number is never used again, so that the auditor can tell commands apart.
    last_n: u64,
    unanswered: Option<Value>,
}

impl<G: Played> Guest<G> {
    pub(super) fn new(world: Arc<World>, who: u32, is_bot: bool, is_spectator: bool) -> Self {
        let encoding = if one_in(4) { Encoding::Json } else { Encoding::MessagePack };
        Self {
            world,
            who,
            is_bot,
            is_spectator,
            encoding,
            has_seat: false,
            known: None,
            last_n: 0,
            unanswered: None,
        }
    }

    pub(super) async fn live(mut self, founding: Option<Value>) {
        loop {
            if let Some(mut client) = self.connect(founding.as_ref()).await {
                self.play(&mut client).await;
                self.close_late(client.socket);
                self.known = Some(client.state).filter(|_| !one_in(8));
            }
            let away_ms = if one_in(25) { 70_000 } else { pick(&[0, 100, 1_000, 5_000]) };
            sleep(self.world.hastened(away_ms)).await;
        }
    }

    async fn connect(&mut self, founding: Option<&Value>) -> Option<Client<G>> {
        let hello = match self.world.room.get() {
            None => founding?.clone(),
            Some(room) if self.is_spectator => watch(*room),
            Some(room) if self.has_seat => resume(*room, self.who),
            Some(room) => join(*room, self.who),
        };
        let is_joining = hello["type"] == "join";
        let hello = up_to_date(if self.is_bot { as_bot(hello) } else { hello });
        let hello = with(hello, json!({"after": self.known.as_ref().map(|state| state.seq)}));
        // A client of the first release does not give the time.
        let hello = with(
            hello,
            json!({"after_ms": self.known.as_ref().filter(|_| one_in(2)).map(|state| state.at_ms)}),
        );
        let socket = match timeout(ANSWER_TIME, self.world.any_node().open(hello, self.encoding))
            .await
            .ok()?
        {
            Ok(socket) => socket,
            // Whoever has lost a seat joins again once the match is over.
            Err(refusal) if [Code::WRONG_TOKEN, Code::ROOM_FULL].contains(&refusal.code) => {
                self.has_seat = false;
                return None;
            }
            Err(refusal)
                if refusal.code == Code::NO_SUCH_ROOM
                    && self.is_spectator
                    && self.world.may_be_deserted::<G>() =>
            {
                return None;
            }
            // Those in a quick room have changed their target, which a newcomer by its code must share.
            Err(refusal) if is_joining && refusal.message.contains("played to one target") => return None,
            Err(refusal) if refusal.code == Code::TOKEN_IN_USE => {
                self.has_seat = true;
                return None;
            }
            Err(refusal) => {
                assert!(refusal.retry_after_ms.is_some(), "a guest is locked out: {refusal}");
                return None;
            }
        };
        if one_in(10) {
            self.world.count("lost welcomes", 1);
            self.close_late(socket);
            return None;
        }
        let client = Client::welcomed(self.world.disk.clone(), socket, self.known.take()).await.ok()?;
        self.world.count(if client.got_snapshot { "snapshots" } else { "resumes by number" }, 1);
        self.world.room.get_or_init(|| client.room());
        self.has_seat = true;
        Some(client)
    }

    /// Returns when the connection is lost.
    async fn play(&mut self, client: &mut Client<G>) {
        loop {
            let act_at = Instant::now() + self.world.hastened(200 + u64::from(below(2_000)));
            while let Ok(message) = timeout_at(act_at, client.hear()).await {
                match message {
                    Ok(message) => self.note(client, &message),
                    Err(_) => return,
                }
            }
            if client.socket.cable.is_cut() {
                return;
            }
            self.act(client);
            if one_in(if self.unanswered.is_some() { 12 } else { 100 }) {
                return self.world.count("drops", 1);
            }
        }
    }

    fn note(&mut self, client: &Client<G>, message: &Message<G>) {
        let answered_n = match message {
            Message::Event(event) => event.by.filter(|by| Some(by.player) == client.id).map(|by| by.n),
            Message::Refused { n: Some(n), .. } => {
                self.world.count("refusals", 1);
                *self.world.unrefused.lock().get_mut(&(client.id.unwrap(), *n)).unwrap() -= 1;
                Some(*n)
            }
            Message::Repeat { n } => {
                self.world.count("repeats", 1);
                assert!(*n <= client.me().unwrap().last_n, "a new command was taken for a repeat");
                Some(*n)
            }
            _ => None,
        };
        self.unanswered.take_if(|_| answered_n == Some(self.last_n));
    }

    fn act(&mut self, client: &Client<G>) {
        let Some(id) = client.id else { return };
        if self.unanswered.is_none()
            && let Some(body) = self.choose(client)
        {
            self.last_n += 1;
            self.unanswered = Some(with(body, json!({"type": "command", "n": self.last_n})));
        }
        if let Some(command) = &self.unanswered {
            for _ in 0..pick(&[1, 1, 1, 2]) {
                *self.world.unrefused.lock().entry((id, self.last_n)).or_default() += 1;
                self.send_late(&client.socket, command.clone());
            }
        }
        if !self.is_bot && client.state.game().is_some_and(|game| game.is_animating(client.state.at_ms)) {
            self.send_late(&client.socket, json!({"type": "seen", "seq": client.state.seq}));
        }
    }

    fn choose(&self, client: &Client<G>) -> Option<Value> {
        let (state, me) = (&client.state, client.me()?);
        let of_room = |command: Value| Some(json!({"room": command}));
        // Whoever quick match has moved goes back to the room that is being audited.
        let is_astray = self.world.room.get() != Some(&client.room());
        assert!(!is_astray || state.charter.policy().is_matchmade);
        if is_astray || one_in(400) {
            return of_room(json!({"type": "leave"}));
        }
        if state.phase != Phase::Playing {
            return match below(12) {
                0 => of_room(json!({"type": "sit", "seat": below(4)})),
                1 => of_room(json!({"type": "setup", "setup": G::any_setup(&state.rules)})),
                _ if me.ready => None,
                _ => of_room(json!({"type": "rematch"})),
            };
        }
        let away = state.players.iter().find(|player| player.away_since_ms.is_some());
        if let Some(away) = away.filter(|_| state.host == client.id && one_in(8)) {
            return of_room(
                json!({"type": "absence", "player": away.id, "choice": pick(&["wait", "forfeit"])}),
            );
        }
        let command = state.game()?.any_command(me.seat)?;
        if one_in(G::COMMANDS_BEFORE_RESIGNING) {
            return of_room(json!({"type": "resign"}));
        }
        self.world.count(G::MOVES, 1);
        Some(json!({"game": command}))
    }

    /// Long enough, at times, for a later socket to overtake this one.
    fn crossing_time(&self) -> Duration {
        self.world.hastened(pick(&[0, 1, 1, 20, 20, 20, 300, 4_000]))
    }

    fn send_late(&self, socket: &Socket, message: Value) {
        let (socket, time) = (socket.clone(), self.crossing_time());
        tokio::spawn(async move {
            sleep(time).await;
            socket.send(&message).await;
        });
    }

    fn close_late(&self, socket: Socket) {
        let time = self.crossing_time();
        tokio::spawn(async move {
            sleep(time).await;
            socket.close().await;
        });
    }
}
