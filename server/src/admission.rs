//! From a hello to a room: whether the client may come in, and which room it means.

use std::sync::Arc;

use carom_shared::protocol::{Code, Create, Entry, Hello, Password, Quick, Refusal};
use carom_shared::room::{Access, RoomCode, Token};

use crate::addresses::{Address, Addresses, Slot};
use crate::club::Club;
use crate::mailbox::{Mailbox, Request, Visitor, restarting};
use crate::matchmaker::Matchmaker;
use crate::member::Member;
use crate::outbox::Outbox;
use crate::registry::Registry;
use crate::room::{Reservation, RoomSpec};
use crate::secret::SecretHash;
use crate::store::Directory;

const MOVES_FOLLOWED: usize = 4;

#[derive(Debug)]
pub(crate) struct Admission {
    pub(crate) password: Option<SecretHash>,
    pub(crate) addresses: Arc<Addresses>,
    pub(crate) club: Arc<Club>,
    pub(crate) directory: Arc<dyn Directory>,
    pub(crate) matchmaker: Arc<Matchmaker>,
    pub(crate) registry: Arc<Registry>,
}

impl Admission {
    /// Takes a client to the room that its hello asks for. The welcome arrives in its outbox.
    pub(crate) async fn admit(
        &self,
        hello: Arc<Hello>,
        outbox: Outbox,
        address: Address,
    ) -> Result<Mailbox, Refusal> {
        let mut hello = Arc::unwrap_or_clone(hello);
        let member = match self.addresses.note_hello(address) {
            Ok(()) => self.identify(&mut hello, &outbox).await?,
            Err(too_fast) => Some(self.called_member(&mut hello, &outbox, address).await?.ok_or(too_fast)?),
        };
        let visitor =
            &Visitor { hello: Arc::new(hello), outbox, address: Some(address), carried: None, member };
        match &visitor.hello.entry {
            Entry::Join { room, .. } | Entry::Resume { room, .. } | Entry::Watch { room } => {
                self.follow(*room, visitor, self.enter(*room, visitor).await).await
            }
            Entry::Create(create) => self.create(create, visitor, address).await,
            Entry::Quick(quick) => self.search(quick, visitor, address).await,
            _ => Err(Refusal::new(Code::MALFORMED, "this server does not know that hello")),
        }
    }

    /// The server itself sets the pace of calls, and a walkover must not follow from a limit. So beyond its address's
    /// hellos, a member's answer to a call counts as a request, as any other use of a key does.
    async fn called_member(
        &self,
        hello: &mut Hello,
        outbox: &Outbox,
        address: Address,
    ) -> Result<Option<Member>, Refusal> {
        let (&Entry::Join { room, .. }, Some(_)) = (&hello.entry, &hello.key) else { return Ok(None) };
        self.addresses.note_request(address)?;
        let Some(member) = self.identify(hello, outbox).await? else { return Ok(None) };
        Ok(self.club.has_booked_seat(&member, room).await?.then_some(member))
    }

    /// Takes the key out of the hello, so that it goes no further than this node.
    async fn identify(&self, hello: &mut Hello, outbox: &Outbox) -> Result<Option<Member>, Refusal> {
        let guest = match &mut hello.entry {
            Entry::Join { player, .. } | Entry::Quick(Quick { player, .. }) => Some(player),
            Entry::Create(create) => create.player.as_mut(),
            _ => None,
        };
        if let Some(key) = hello.key.take() {
            let member = self.club.member_at(outbox, &key).await?;
            guest.into_iter().for_each(|guest| member.dress(guest));
            return Ok(Some(member));
        }
        self.check_password(hello.password.as_ref().map(Password::secret))?;
        if guest.is_some() && self.club.info.members_only {
            return Err(Refusal::new(
                Code::MEMBERS_ONLY,
                "only members can sit down here; sign in, or watch",
            ));
        }
        Ok(None)
    }

    /// Serves what another node has admitted, and relayed to this one as the room's owner.
    pub(crate) async fn serve_relayed(&self, room: RoomCode, request: &Request) -> Result<Mailbox, Refusal> {
        let served =
            self.registry.send_here(room, request).await.and_then(|room| room.ok_or_else(restarting));
        match request {
            // A node of the first release does not follow a search by itself.
            Request::Enter(visitor) if visitor.address.is_none() => self.follow(room, visitor, served).await,
            _ => served,
        }
    }

    pub(crate) fn check_password(&self, given: Option<&str>) -> Result<(), Refusal> {
        match (self.password, given.map(SecretHash::of_password)) {
            (Some(_), None) => Err(Refusal::new(Code::WRONG_PASSWORD, "this server needs a password")),
            (Some(password), Some(given)) if password != given => {
                Err(Refusal::new(Code::WRONG_PASSWORD, "that password is wrong"))
            }
            _ => Ok(()),
        }
    }

    /// Quick match moves people, and their clients may know only the first room's code.
    async fn follow(
        &self,
        mut room: RoomCode,
        visitor: &Visitor,
        entered: Result<Mailbox, Refusal>,
    ) -> Result<Mailbox, Refusal> {
        let may_have_moved =
            |refusal: &Refusal| [Code::WRONG_TOKEN, Code::NO_SUCH_ROOM].contains(&refusal.code);
        let refusal = match entered {
            Err(refusal) if may_have_moved(&refusal) => refusal,
            entered => return entered,
        };
        for _ in 0..MOVES_FOLLOWED {
            let trace = match &visitor.hello.entry {
                Entry::Resume { token, .. } => SecretHash::of(token.secret_bytes()),
                Entry::Watch { .. } => SecretHash::signpost(room),
                _ => break,
            };
            match self.directory.room_of(trace).await?.filter(|onward| *onward != room) {
                Some(onward) => room = onward,
                None => break,
            }
            match self.enter(room, visitor).await {
                Err(again) if may_have_moved(&again) || again.code == Code::WRONG_GAME => {}
                entered => return entered,
            }
        }
        Err(refusal)
    }

    /// A search that is sent again returns to its seat, if it still has one.
    async fn search(&self, quick: &Quick, visitor: &Visitor, address: Address) -> Result<Mailbox, Refusal> {
        if let Some(room) = self.room_of(&quick.token).await? {
            match self.enter(room, visitor).await {
                Err(refusal)
                    if [Code::ROOM_FULL, Code::NO_SUCH_ROOM, Code::WRONG_GAME, Code::TOKEN_IN_USE]
                        .contains(&refusal.code) => {}
                entered => return entered,
            }
        }
        // The place is only tried. A search holds none, and its match takes one as it starts.
        drop(self.take_room(address)?);
        self.matchmaker.seat(visitor).await
    }

    /// A hello that is sent again returns to its token's room, so a room is made at most once.
    async fn create(&self, create: &Create, visitor: &Visitor, address: Address) -> Result<Mailbox, Refusal> {
        let room = match self.room_of(&create.token).await? {
            Some(room) => room,
            None => match self.make_room(create, visitor, address).await {
                // Two copies of the hello raced, and the other won.
                Err(refusal) if refusal.code == Code::TOKEN_IN_USE => {
                    self.room_of(&create.token).await?.ok_or(refusal)?
                }
                made => made?,
            },
        };
        self.enter(room, visitor).await
    }

    async fn make_room(
        &self,
        create: &Create,
        visitor: &Visitor,
        address: Address,
    ) -> Result<RoomCode, Refusal> {
        let spec = RoomSpec {
            kind: visitor.hello.new_room_kind().to_owned(),
            seating: create.seating,
            access: if create.public { Access::Public } else { Access::Private },
            booking: None,
            rules: create.rules.clone(),
            rated: create.rated,
            ai: create.ai.clone(),
            reservations: vec![
                Reservation::new(&create.token, create.player.clone()).for_member(visitor.member.clone()),
            ],
            maker: Some(visitor.hello.clone()),
        };
        self.registry.open(spec, Some(self.take_room(address)?))?.stored().await
    }

    fn take_room(&self, address: Address) -> Result<Slot, Refusal> {
        self.addresses.check_stored(address)?;
        self.addresses.take_room(address)
    }

    async fn room_of(&self, token: &Token) -> Result<Option<RoomCode>, Refusal> {
        Ok(self.directory.room_of(SecretHash::of(token.secret_bytes())).await?)
    }

    async fn enter(&self, room: RoomCode, visitor: &Visitor) -> Result<Mailbox, Refusal> {
        self.registry.send(room, &Request::Enter(visitor.clone())).await
    }
}
