//! How `carom bot` tells its matches when it plays one at a time.

use std::cell::{Cell, RefCell};

use carom_client::{Bot, Client, Crew, Server, Update};
use carom_shared::game::{Check, Game};
use carom_shared::room::{Name, RoomCode, Token};

use super::seat::{self, Narrator};

pub(super) struct Telling<'a, B, N> {
    server: &'a Server,
    as_json: bool,
    /// It is given how many bots it has made before, and says by what means the next one plays.
    new_bot: &'a dyn Fn(u64) -> anyhow::Result<(B, String)>,
    bot_count: Cell<u64>,
    means: RefCell<String>,
    place: RefCell<Option<Place>>,
    narrator: RefCell<N>,
    mismatches: Cell<u64>,
    /// Those before this match.
    earlier_mismatches: Cell<u64>,
}

struct Place {
    token: Option<Token>,
    name: Name,
    room: RoomCode,
}

impl<'a, B, N> Telling<'a, B, N> {
    pub(super) fn new<G: Game>(
        server: &'a Server,
        as_json: bool,
        new_bot: &'a dyn Fn(u64) -> anyhow::Result<(B, String)>,
    ) -> Self
    where
        N: Narrator<G>,
    {
        let (bot_count, means, place, mismatches, earlier_mismatches) = Default::default();
        let narrator = RefCell::new(N::new(as_json));
        Self { server, as_json, new_bot, bot_count, means, place, narrator, mismatches, earlier_mismatches }
    }

    /// A mismatch comes first, since it may be the cause of any other failure.
    pub(super) fn judge(&self, played: anyhow::Result<()>) -> anyhow::Result<()> {
        seat::ensure_agreement(self.mismatches.get())?;
        played.map_err(|error| match &*self.place.borrow() {
            Some(Place { name, .. }) if error.is::<carom_client::Error>() => {
                error.context(format!("{name} had to stop"))
            }
            _ => error,
        })
    }
}

impl<G: Game, B: Bot<G>, N: Narrator<G>> Crew<G> for Telling<'_, B, N> {
    type Bot = B;
    type Error = anyhow::Error;

    fn bot(&self) -> anyhow::Result<B> {
        let (bot, means) = (self.new_bot)(self.bot_count.replace(self.bot_count.get() + 1))?;
        self.means.replace(means);
        Ok(bot)
    }

    fn seated(&self, client: &Client<G>) {
        self.narrator.replace(N::new(self.as_json));
        self.earlier_mismatches.set(self.mismatches.get());
        let (charter, Some(me)) = (&client.state().charter, client.player()) else { return };
        let place = Place { token: client.token(), name: me.name.clone(), room: charter.code };
        if self.place.replace(Some(place)).is_none_or(|earlier| earlier.token != client.token()) {
            let doing = if charter.policy().is_matchmade {
                "searching for other bots".to_owned()
            } else {
                format!("ready in room {}", charter.code)
            };
            tracing::info!("{} is {doing}, with {}", me.name, self.means.borrow());
        }
    }

    fn update(&self, client: &Client<G>, update: &Update<G>) -> anyhow::Result<()> {
        if let Some(Place { name, room, .. }) = &mut *self.place.borrow_mut() {
            let earlier_room = std::mem::replace(room, client.state().charter.code);
            seat::log_trouble(name, update, Some(*room).filter(|room| *room != earlier_room));
        }
        let differs = matches!(update, Update::Event { check: Check::Differs(_), .. });
        self.mismatches.update(|count| count + u64::from(differs));
        self.narrator.borrow_mut().update(client.state(), update)
    }

    async fn ended(&self, client: &Client<G>) -> anyhow::Result<()> {
        seat::log_replay_link(client);
        let mut narrator = self.narrator.replace(N::new(self.as_json));
        let skipped = narrator.catch_up(self.server, client.state()).await?;
        self.mismatches.update(|count| count + skipped);
        narrator.end(client.state(), self.mismatches.get() - self.earlier_mismatches.get())
    }
}
