//! The rooms that the server makes for tournaments and the ladder. Every step may be repeated, on any node.

mod lookout;

use std::sync::Arc;

use carom_shared::carom::{Match, Rules, Setup};
use carom_shared::club::MemberId;
use carom_shared::game::Game;
use carom_shared::protocol::{Code, Guest, Refusal};
use carom_shared::room::{Access, AiSeat, Booking, Level, Name, RoomCode, Seating};
use serde_json::json;

pub(crate) use self::lookout::{Finding, Lookout};
use crate::mailbox::Request;
use crate::member::Member;
use crate::registry::Registry;
use crate::room::{Reservation, RoomSpec};
use crate::secret::SecretHash;
use crate::store::Directory;

#[derive(Debug, Clone)]
pub(crate) struct Bookings {
    pub(crate) registry: Arc<Registry>,
    pub(crate) directory: Arc<dyn Directory>,
}

/// The match that a room is to be made for.
#[derive(Debug)]
pub(crate) struct Bill {
    pub(crate) booking: Booking,
    pub(crate) rules: Rules,
    pub(crate) rated: bool,
    /// Two or four, in the order of their seats, each with a target.
    pub(crate) seats: Vec<(Sitter, u32)>,
}

#[derive(Debug)]
pub(crate) enum Sitter {
    Member { id: MemberId, name: Name, is_bot_account: bool },
    Ai(Level),
}

impl Bookings {
    /// Gives the booking's one room, which it makes if there is none.
    pub(crate) async fn open(&self, bill: &Bill) -> Result<RoomCode, Refusal> {
        if let Some(room) = self.room_of(bill.booking).await? {
            return Ok(room);
        }
        match self.registry.open(bill.spec(), None)?.stored().await {
            // Another node was quicker.
            Err(refusal) if refusal.code == Code::TOKEN_IN_USE => {
                self.room_of(bill.booking).await?.ok_or(refusal)
            }
            made => made,
        }
    }

    /// Ends the booking's room, if it has one.
    pub(crate) async fn close(&self, booking: Booking) -> Result<(), Refusal> {
        let Some(room) = self.room_of(booking).await? else { return Ok(()) };
        match self.registry.send(room, &Request::Close).await {
            Err(refusal) if refusal.code != Code::NO_SUCH_ROOM => Err(refusal),
            _ => Ok(()),
        }
    }

    async fn room_of(&self, booking: Booking) -> Result<Option<RoomCode>, Refusal> {
        Ok(self.directory.room_of(SecretHash::of_booking(booking, None)).await?)
    }
}

impl Bill {
    fn spec(&self) -> RoomSpec {
        let (mut ai, mut reservations) = (Vec::new(), Vec::new());
        for ((sitter, target), seat) in self.seats.iter().zip(0..) {
            let setup = Some(json!(Setup::new(*target)));
            match *sitter {
                Sitter::Ai(level) => ai.push(AiSeat::new(seat, level, setup)),
                Sitter::Member { id, ref name, is_bot_account } => {
                    let mut guest = Guest::new(name.clone());
                    (guest.bot, guest.seat, guest.setup) = (is_bot_account, Some(seat), setup);
                    // A mute is carried into the room as the member comes.
                    let member = Member {
                        id,
                        name: name.clone(),
                        is_bot_account,
                        is_organiser: false,
                        is_muted: false,
                    };
                    reservations.push(Reservation::booked(self.booking, guest, member));
                }
            }
        }
        RoomSpec {
            kind: Match::KIND.to_owned(),
            seating: if self.seats.len() == 4 { Seating::TwoVsTwo } else { Seating::Two },
            // The ladder's matches would crowd people's out of the lobby.
            access: if self.booking.tournament.is_some() { Access::Public } else { Access::Private },
            booking: Some(self.booking),
            rules: Some(json!(self.rules)),
            rated: self.rated,
            ai,
            reservations,
            maker: None,
        }
    }
}
