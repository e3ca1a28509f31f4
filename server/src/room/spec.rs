//! Making a room from a specification. A hello, quick match or the server itself may write one.

use std::sync::Arc;

use carom_shared::game::Game;
use carom_shared::protocol::{Guest, Hello, Refusal};
use carom_shared::room::{
    Access, AiSeat, Booking, Charter, Event, PlayerId, RoomCode, RoomEvent, RoomState, Seating, Token,
};
use serde_json::Value;

use super::clients::{check_features, check_game};
use super::{Changes, Room, one, typed};
use crate::member::Member;
use crate::secret::SecretHash;

/// All that a new room is made from. It is checked as the room is made.
#[derive(Debug, Clone)]
pub(crate) struct RoomSpec {
    /// Which game.
    pub(crate) kind: String,
    pub(crate) seating: Seating,
    /// Chooses the room's policy: its host, absences, listing and clocks.
    pub(crate) access: Access,
    /// Present if the room is for one match of a tournament or the ladder.
    pub(crate) booking: Option<Booking>,
    /// None for the game's defaults.
    pub(crate) rules: Option<Value>,
    pub(crate) rated: bool,
    pub(crate) ai: Vec<AiSeat<Value>>,
    /// Seated in this order, after the AI.
    pub(crate) reservations: Vec<Reservation>,
    /// The client that asked for the room, if one did. No room is made that it could not follow.
    pub(crate) maker: Option<Arc<Hello>>,
}

/// A seat that is taken from the start. Its holder comes in with a `resume` hello and this token.
#[derive(Debug, Clone)]
pub(crate) struct Reservation {
    token: SecretHash,
    /// None for a maker who only watches, whose token finds the room but holds no seat.
    guest: Option<Guest>,
    member: Option<Member>,
}

impl Reservation {
    pub(crate) fn new(token: &Token, guest: Option<Guest>) -> Self {
        Self { token: SecretHash::of(token.secret_bytes()), guest, member: None }
    }

    /// A seat that no client's token holds.
    pub(crate) fn booked(booking: Booking, guest: Guest, member: Member) -> Self {
        Self { token: SecretHash::of_booking(booking, guest.seat), guest: Some(guest), member: Some(member) }
    }

    /// A member comes in by their key, with any token.
    pub(crate) fn for_member(self, member: Option<Member>) -> Self {
        Self { member, ..self }
    }
}

/// A room before its first event, and what must be committed to make it.
pub(crate) struct NewRoom<G: Game> {
    pub(crate) room: Room<G>,
    pub(crate) changes: Changes<G>,
    pub(crate) tokens: Vec<(SecretHash, Option<PlayerId>)>,
}

impl RoomSpec {
    /// `house` is what the operator's sheets gave for this game.
    pub(crate) fn build<G: Game>(
        &self,
        code: RoomCode,
        house: Option<&G::Rules>,
    ) -> Result<NewRoom<G>, Refusal> {
        // First, since a client of another release may ask for rules that this one cannot read.
        self.maker.iter().try_for_each(|hello| check_game::<G>(hello))?;
        let rules = G::furnish_rules(typed(self.rules.as_ref())?.unwrap_or_default(), house)?;
        self.maker
            .iter()
            .try_for_each(|hello| check_features(&G::needs(&rules).features, &hello.features))?;
        G::check_rules(&rules)?;
        G::check_seating(&rules, self.seating)?;
        let mut charter = Charter::new(code, G::KIND, self.seating, self.access);
        charter.booking = self.booking;
        let blank = RoomState::new(charter.clone(), rules.clone());
        let mut changes = one(RoomEvent::Created { charter, rules });

        // Each seat is given out in a draft that already holds the ones before it.
        let mut draft = Room::new(blank.clone());
        let mut add = |draft: &mut Room<G>, more: Changes<G>| {
            more.iter().for_each(|change| draft.apply(&Event::new(0, 0, None, change.clone())));
            changes.extend(more);
        };
        if self.rated {
            let declared = draft.declare_rated(None, true)?;
            add(&mut draft, declared);
        }
        for ai in &self.ai {
            draft.check_free(ai.seat)?;
            let seated = draft.seat_ai(&AiSeat::new(ai.seat, ai.level, typed(ai.setup.as_ref())?))?;
            add(&mut draft, seated);
        }
        let mut tokens =
            Vec::from_iter(self.booking.map(|booking| (SecretHash::of_booking(booking, None), None)));
        for Reservation { token, guest, member } in &self.reservations {
            let id = draft.id_for(*token, None);
            tokens.push((*token, guest.as_ref().map(|_| id)));
            let seated =
                guest.as_ref().map(|guest| draft.join(id, guest, member.as_ref(), None, None)).transpose()?;
            add(&mut draft, seated.unwrap_or_default());
        }
        Ok(NewRoom { room: Room::new(blank), changes, tokens })
    }
}
