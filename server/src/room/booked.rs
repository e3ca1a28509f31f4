//! A room that is booked for one match of a tournament or the ladder. Its seats and terms are not its players' to
//! change.

use carom_shared::game::Game;
use carom_shared::protocol::{Code, Guest, Refusal};
use carom_shared::room::{Change, Departure, Phase, Player, PlayerId, PlayerKind, RoomCommand, RoomEvent};

use super::{Changes, Room};

impl<G: Game> Room<G> {
    pub(super) fn check_fits_booking(
        &self,
        player: &Player<G>,
        command: &RoomCommand<G>,
    ) -> Result<(), Refusal> {
        let is_waiting = self.state.phase == Phase::Waiting;
        let fits = match command {
            RoomCommand::Ready => self.state.phase != Phase::Finished,
            RoomCommand::Setup { setup } => *setup == player.setup,
            RoomCommand::Leave => !is_waiting,
            RoomCommand::Sit { .. } | RoomCommand::Unready | RoomCommand::Rematch => false,
            _ => true,
        };
        if fits || !self.state.charter.policy().is_booked {
            return Ok(());
        }
        let message = "this room is booked for one match, and its seats and targets cannot change";
        Err(Refusal::new(Code::NOT_ALLOWED, message)
            .with_korean("한 경기를 위해 배정된 방이라 자리와 목표 점수를 바꾸거나 다시 칠 수 없습니다."))
    }

    /// Once given out, the seats are nobody else's, even when they are left.
    pub(super) fn is_booked_up(&self) -> bool {
        let charter = &self.state.charter;
        charter.policy().is_booked && self.state.joined_count as usize >= charter.seating.seats().len()
    }

    /// Its seats wait for their players for as long as whoever booked it does.
    pub(super) fn awaits_booked_match(&self) -> bool {
        self.state.charter.policy().is_booked && self.state.phase == Phase::Waiting
    }

    /// Being ready is the stored sign that a player has come.
    pub(super) fn arrival(&self) -> Option<RoomEvent<G>> {
        let has_come = |player: &&Player<G>| !player.ready && self.is_connected(player.id);
        let player = self.state.players.iter().find(has_come).filter(|_| self.awaits_booked_match())?;
        Some(RoomEvent::Ready { player: player.id, ready: true })
    }

    /// A seat is booked before anyone knows whether the member or their program will come. This seats the player
    /// again as the other kind, if that is needed and may still be done.
    pub(crate) fn recast(&self, id: PlayerId, guest: &Guest) -> Result<Option<Changes<G>>, Refusal> {
        let kind = if guest.bot { PlayerKind::Bot } else { PlayerKind::Person };
        let mut player = self.player(id)?.clone();
        if player.kind == kind || !self.awaits_booked_match() || self.is_connected(id) {
            return Ok(None);
        }
        if self.state.charter.booking.is_some_and(|booking| !booking.bots) {
            return Err(Refusal::new(Code::NOT_ALLOWED, "this tournament does not let programs play")
                .with_korean("이 대회에는 프로그램이 참가할 수 없습니다."));
        }
        (player.id, player.kind, player.away_since_ms) = (self.state.joined_count, kind, None);
        let left = RoomEvent::Left { player: id, why: Departure::Left };
        Ok(Some([left, RoomEvent::Joined { player }].map(Change::Room).into()))
    }
}
