//! What happens with no command: starts, ends, absences, clocks and the AI's turns.

use carom_shared::game::{Entrant, Forfeit, Game, Lineup, Moment};
use carom_shared::room::{
    Departure, Level, Phase, Player, PlayerId, PlayerKind, RecordId, RoomEvent, RoomState, Seat,
};

use super::gathering::is_gathering;
use super::{Changes, Presence, Room, of_game, one};
use crate::limits::AWAY_DELAY_MS;

/// With a person seated, the AI waits this long before it shoots, so that they can see the table.
const AI_PAUSE_MS: u64 = 1_200;

/// A seat that the server is to play.
#[derive(Debug, Clone, Copy)]
pub(crate) struct AiTurn {
    pub(crate) player: PlayerId,
    pub(crate) seat: Seat,
    pub(crate) level: Level,
    pub(crate) from_ms: u64,
}

impl<G: Game> Room<G> {
    /// The first thing that is due. Commit it and ask again, until there is none.
    pub(crate) fn due(&self, moment: Moment) -> Option<Changes<G>> {
        if self.state.must_end() {
            return self.state.game().map(|game| one(RoomEvent::Ended { outcome: game.outcome() }));
        }
        let now_ms = moment.now_ms;
        let of_room =
            self.misfit(now_ms).or_else(|| self.presence_change(now_ms)).or_else(|| self.host_change(now_ms));
        match (of_room, self.state.game()) {
            (Some(event), _) => Some(one(event)),
            (None, Some(game)) => self.due_in_play(moment, game),
            (None, None) => {
                self.arrival().or_else(|| self.lapsed_seat(now_ms)).or_else(|| self.start(moment)).map(one)
            }
        }
    }

    /// The next time at which something may be due. Only a roll call's can have passed.
    pub(crate) fn deadline_ms(&self, now_ms: u64) -> Option<u64> {
        let away_ms = self.presences.iter().filter_map(|presence| self.away_at_ms(presence));
        let gone_ms = self.state.players.iter().filter_map(Player::gone_at_ms);
        let game_ms = self.state.game().and_then(|game| game.next_look_ms(now_ms));
        let ai_ms = self.ai_turn().map(|turn| turn.from_ms);
        let roll_ms = self.presences.iter().filter_map(|presence| presence.roll.due_at_ms());
        away_ms
            .chain(gone_ms)
            .chain(game_ms)
            .chain(ai_ms)
            .chain(self.lingering_half().map(|(_, until_ms)| until_ms))
            .filter(|at_ms| *at_ms > now_ms)
            .chain(roll_ms)
            .min()
    }

    pub(crate) fn ai_turn(&self) -> Option<AiTurn> {
        let game = self.state.game()?;
        let has_person = self.state.players.iter().any(|player| player.kind == PlayerKind::Person);
        let pause_ms = if has_person { AI_PAUSE_MS } else { 0 };
        self.state.players.iter().find_map(|player| {
            let level = player.ai_level?;
            Some(AiTurn {
                player: player.id,
                seat: player.seat,
                level,
                from_ms: game.awaits_from_ms(player.seat)? + pause_ms,
            })
        })
    }

    fn away_at_ms(&self, presence: &Presence) -> Option<u64> {
        let is_announced = self.state.player(presence.player)?.away_since_ms.is_some();
        presence.lost_at_ms.filter(|_| !is_announced).map(|lost_at_ms| lost_at_ms + AWAY_DELAY_MS)
    }

    fn presence_change(&self, now_ms: u64) -> Option<RoomEvent<G>> {
        self.presences.iter().find_map(|presence| {
            let player = presence.player;
            if presence.lost_at_ms.is_none() && self.state.player(player)?.away_since_ms.is_some() {
                return Some(RoomEvent::Back { player });
            }
            (self.away_at_ms(presence)? <= now_ms).then_some(RoomEvent::Away { player })
        })
    }

    /// A host keeps the role through the grace period, and after it if nobody is there to take over.
    fn host_change(&self, now_ms: u64) -> Option<RoomEvent<G>> {
        let host = self.state.host.and_then(|id| self.state.player(id));
        if !self.state.charter.policy().has_host || host.is_some_and(|host| !is_gone(host, now_ms)) {
            return None;
        }
        let player = self.present_people().map(|player| player.id).min().or(host.map(|host| host.id));
        (player != self.state.host).then_some(RoomEvent::Host { player })
    }

    /// Between matches, the seat of someone who is gone is freed. Some rooms do not keep a rematch waiting
    /// even that long.
    fn lapsed_seat(&self, now_ms: u64) -> Option<RoomEvent<G>> {
        let frees_at_once = !self.state.charter.policy().keeps_waiting_seats
            && self.state.phase == Phase::Waiting
            && !is_gathering(&self.state);
        let has_lapsed =
            |player: &&Player<G>| is_gone(player, now_ms) || frees_at_once && player.away_since_ms.is_some();
        self.state
            .players
            .iter()
            .find(has_lapsed)
            .filter(|_| !self.awaits_booked_match())
            .map(|player| RoomEvent::Left { player: player.id, why: Departure::Gone })
    }

    fn start(&self, moment: Moment) -> Option<RoomEvent<G>> {
        let (state, seating) = (&self.state, self.state.charter.seating);
        let is_here =
            |presence: &Presence| presence.lost_at_ms.is_none() && presence.roll.due_at_ms().is_none();
        let all_set = is_set_to_start(state) && self.presences.iter().all(is_here);
        all_set.then(|| {
            let number = state.play.as_ref().map_or(0, |play| play.lineup.number + 1);
            let entrant = |player: &Player<G>| {
                let mut entrant =
                    Entrant::new(player.id, player.name.clone(), player.kind, player.setup.clone());
                entrant.member = player.member;
                entrant
            };
            let entrants = state.players.iter().map(entrant).collect();
            let mut lineup = Lineup::new(
                number,
                RecordId::from_bits(moment.random_bits),
                seating,
                state.rules.clone(),
                entrants,
            );
            lineup.rated = state.rated;
            RoomEvent::Started { game: Box::new(G::start(&lineup, moment.now_ms)), lineup: Box::new(lineup) }
        })
    }

    fn due_in_play(&self, moment: Moment, game: &G) -> Option<Changes<G>> {
        let mut gone = self
            .state
            .players
            .iter()
            .filter(|player| is_gone(player, moment.now_ms) && player.ai_level.is_none());
        let forfeit = gone.find_map(|player| {
            self.nobody_can_choose().then(|| self.forfeit(moment, player, Forfeit::Gone).ok())?
        });
        let events = || match game.next_look_ms(moment.now_ms) {
            Some(deadline_ms) if deadline_ms <= moment.now_ms => game.wake(moment),
            _ if self.all_have_seen() => game.hurry(moment),
            _ => Vec::new(),
        };
        forfeit.or_else(|| Some(of_game(events()))).filter(|changes| !changes.is_empty())
    }

    /// In a room with no host, or with only bots left waiting, an absence is a forfeit. If everyone is away,
    /// the match is kept.
    fn nobody_can_choose(&self) -> bool {
        let someone_waits = self.presences.iter().any(|presence| presence.lost_at_ms.is_none());
        !self.state.charter.policy().has_host || someone_waits && self.present_people().next().is_none()
    }

    fn all_have_seen(&self) -> bool {
        let is_person = |presence: &&Presence| {
            self.state.player(presence.player).is_some_and(|p| p.kind == PlayerKind::Person)
        };
        let watching =
            self.presences.iter().filter(is_person).filter(|presence| presence.lost_at_ms.is_none());
        watching
            .map(|presence| presence.seen_seq)
            .min()
            .is_some_and(|seen_seq| seen_seq >= self.last_game_seq)
    }

    fn present_people(&self) -> impl Iterator<Item = &Player<G>> {
        self.state
            .players
            .iter()
            .filter(|player| player.kind == PlayerKind::Person && player.away_since_ms.is_none())
    }
}

/// Every seat is taken and ready, though someone may not be connected.
pub(crate) fn is_set_to_start<G: Game>(state: &RoomState<G>) -> bool {
    let ready = state.players.iter().filter(|player| player.ready).count();
    state.phase == Phase::Waiting && ready == state.charter.seating.seats().len()
}

/// Away past the grace period, whether or not the AI stands in.
fn is_gone<G: Game>(player: &Player<G>, now_ms: u64) -> bool {
    player.away_since_ms.is_some() && player.gone_at_ms().is_none_or(|gone_at_ms| gone_at_ms <= now_ms)
}
