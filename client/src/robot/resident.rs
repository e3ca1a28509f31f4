//! Staying online, to be challenged and to play on the ladder.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use carom_shared::carom::Match;
use carom_shared::club::{Account, Call, Residence};
use carom_shared::game::Game;
use carom_shared::protocol::{Code, Entry, Refusal};
use carom_shared::room::{Charter, RoomCode};
use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::json;
use tokio::time::{Instant, timeout};

use super::booked::Visit;
use super::challenge::challenger;
use super::crew::{Crew, Halt};
use super::in_order::InOrder;
use super::player::{LEAVING_LIMIT, Robot};
use crate::{Client, Club, Error, Server, printable};

/// Only a tournament's call ends this wait early, so it is how long a challenger may have to wait.
const CALL_WAIT: Duration = Duration::from_secs(1);
/// A residence lasts 45 s.
const RENEWAL: Duration = Duration::from_secs(15);
/// Before a call to a room that has failed is answered again.
const RETRY_WAIT: Duration = Duration::from_secs(5);

impl Robot {
    /// Keeps the bot account whose key the server has online, on these terms, and answers its calls. `terms.free`
    /// is how many matches it plays at once. It first returns to any seats that the account holds.
    ///
    /// Once the server has answered, it waits out any outage. It ends only by its [`Stopper`](crate::Stopper), by
    /// an error of the crew's, or when the key or the terms are refused.
    pub async fn stay<C: Crew<Match>>(&self, terms: &Residence, crew: &C) -> Result<(), C::Error> {
        let server = self.server.clone().with_patience(Duration::MAX);
        let (club, mut bots) = (Club::of(&server), vec![crew.bot()?]);
        let Some(account) = self.stopper.unless_finishing(bot_account(&server)).await else { return Ok(()) };
        let account = account?;
        let (mut diary, mut visits) = (Diary::new(terms), FuturesUnordered::new());
        let residing = async {
            let mut errands = diary.seats_of(&account);
            let mut looking = Box::pin(diary.look(&server));
            loop {
                for errand in errands.drain(..) {
                    let bot = bots.pop().map_or_else(|| crew.bot(), Ok)?;
                    visits.push(self.attend(&server, errand, bot, terms, crew));
                }
                tokio::select! {
                    calls = &mut looking => {
                        errands = diary.take(calls?);
                        looking = Box::pin(diary.look(&server));
                    }
                    Some((room, visit)) = visits.next() => bots.extend(diary.close(room, visit)?),
                }
            }
        };
        let resided: Option<Result<(), C::Error>> = self.stopper.unless_finishing(residing).await;
        let telling = diary.telling.clone();
        let ending = telling.ask(async move { club.end_residence().await });
        let departing = async { drop(timeout(LEAVING_LIMIT, ending).await) };
        let finishing = pin!(async {
            resided.transpose()?;
            while let Some((room, visit)) = visits.next().await {
                diary.close(room, visit)?;
            }
            Ok(())
        });
        tokio::join!(departing, self.stopper.unless_stopped(finishing)).1.unwrap_or(Ok(()))
    }

    async fn attend<C: Crew<Match>>(
        &self,
        server: &Server,
        Errand { room, may_be_challenge }: Errand,
        bot: C::Bot,
        terms: &Residence,
        crew: &C,
    ) -> (RoomCode, Visit<C>) {
        let setup = if may_be_challenge { challengers_setup(server, room).await } else { None };
        let visit = match self.answer(server, room, setup).await {
            Ok(client) if client.state().charter.policy().is_booked => {
                self.play_booked(client, bot, crew).await
            }
            Ok(client) => self.play_challenger(client, bot, terms, crew).await,
            Err(error) => Visit::refused(bot, error),
        };
        (room, visit)
    }
}

/// It is checked first, or the robot would take a person's seats.
async fn bot_account(server: &Server) -> Result<Account, Error> {
    let club = Club::of(server);
    let account = server.persist(None, || club.account()).await?;
    let name = printable(&account.member.name);
    if account.member.owner.is_none() {
        let message = format!("only a bot account can stay online, and this is the key of {name}, a person");
        return Err(Error::Refused(Refusal::new(Code::NOT_ALLOWED, message)));
    }
    tracing::info!("{name} is signed in at {server}, and stays until it is stopped");
    Ok(account)
}

/// The bot looks before it sits down, because a change of its target would make the challenger unready.
async fn challengers_setup(server: &Server, room: RoomCode) -> Option<serde_json::Value> {
    let client = Client::<Match>::enter(server, Entry::Watch { room }).await.ok()?;
    let challenger = challenger(&client).filter(|_| !client.state().charter.policy().is_booked)?;
    Some(json!(challenger.setup))
}

struct Errand {
    room: RoomCode,
    may_be_challenge: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Stay {
    Present,
    /// The call may outlast the visit, and is not answered twice.
    Done,
    Failed {
        retry_at: Instant,
    },
}

/// The rooms that the bot is in or has just left, and what it has told the server.
struct Diary {
    terms: Residence,
    rooms: BTreeMap<RoomCode, Stay>,
    calls: Vec<RoomCode>,
    /// How many places it last said were free, and when.
    told: Option<(u32, Instant)>,
    /// A renewal that came after the residence's end would leave a stopped bot listed.
    telling: InOrder,
}

impl Diary {
    fn new(terms: &Residence) -> Self {
        Self {
            terms: terms.clone(),
            rooms: BTreeMap::new(),
            calls: Vec::new(),
            told: None,
            telling: InOrder::default(),
        }
    }

    fn free(&self) -> u32 {
        let taken = self.rooms.values().filter(|stay| **stay == Stay::Present).count();
        self.terms.free.saturating_sub(taken as u32)
    }

    /// The seats that an earlier run left.
    fn seats_of(&mut self, account: &Account) -> Vec<Errand> {
        let is_own = |charter: &&Charter| charter.kind == Match::KIND;
        let seats = account.rooms.iter().map(|room| &room.charter).filter(is_own);
        seats.map(|charter| self.open(charter.code, false)).collect()
    }

    /// The calls to answer. A tournament does not ask whether the bot is free, and would give a walkover.
    fn take(&mut self, calls: Vec<Call>) -> Vec<Errand> {
        // The server takes a place for each call, whatever comes of it.
        if calls.iter().any(|call| !self.calls.contains(&call.room)) {
            self.told = None;
        }
        self.calls = calls.iter().map(|call| call.room).collect();
        self.rooms.retain(|room, stay| match stay {
            Stay::Present => true,
            Stay::Done => self.calls.contains(room),
            Stay::Failed { retry_at } => *retry_at > Instant::now(),
        });
        let answer = |call: Call| {
            let is_due =
                !self.rooms.contains_key(&call.room) && (call.tournament.is_some() || self.free() > 0);
            is_due.then(|| self.open(call.room, call.tournament.is_none()))
        };
        calls.into_iter().filter_map(answer).collect()
    }

    fn open(&mut self, room: RoomCode, may_be_challenge: bool) -> Errand {
        self.rooms.insert(room, Stay::Present);
        Errand { room, may_be_challenge }
    }

    fn close<C: Crew<Match>>(&mut self, room: RoomCode, visit: Visit<C>) -> Result<Option<C::Bot>, C::Error> {
        let stay = match visit.result {
            Ok(()) => Stay::Done,
            Err(Halt::Crew(error)) => return Err(error),
            Err(Halt::Room(error)) => {
                tracing::warn!("Room {room}: {error}");
                // Another program has the seat, or the host wants the bot gone.
                let is_final = |refusal: &Refusal| [Code::REPLACED, Code::REMOVED].contains(&refusal.code);
                match error {
                    Error::Refused(refusal) if is_final(&refusal) => Stay::Done,
                    _ => Stay::Failed { retry_at: Instant::now() + RETRY_WAIT },
                }
            }
        };
        self.rooms.insert(room, stay);
        Ok(visit.bot)
    }

    /// Renews the residence if that is due, and then waits a moment for calls.
    fn look<'a>(&mut self, server: &'a Server) -> impl Future<Output = Result<Vec<Call>, Error>> + use<'a> {
        let (mut terms, known, telling) = (self.terms.clone(), self.calls.clone(), self.telling.clone());
        terms.free = self.free();
        let is_due = self.told.is_none_or(|(free, at)| free != terms.free || at.elapsed() >= RENEWAL);
        if is_due {
            self.told = Some((terms.free, Instant::now()));
        }
        async move {
            let (club, is_due) = (Club::of(server), AtomicBool::new(is_due));
            let attempt = || async {
                // After a failure it is due in any case, since the residence may have run out.
                if is_due.swap(true, Ordering::Relaxed) {
                    let (club, terms) = (club.clone(), terms.clone());
                    telling.ask(async move { club.reside(&terms).await }).await?;
                }
                club.await_call(&known, CALL_WAIT).await
            };
            Ok(server.persist(None, attempt).await?.calls)
        }
    }
}
