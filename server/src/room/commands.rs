//! Deciding what a command does.

use carom_shared::game::{Actor, Forfeit, Game, Moment};
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::{
    AbsenceChoice, Change, Command, Departure, Level, Phase, Player, PlayerId, PlayerKind, RoomCommand,
    RoomEvent,
};

use super::clients::check_features;
use super::gathering::is_gathering;
use super::seats::no_ai;
use super::{Changes, Room, of_game, one};

/// What the server or its operator can do to a room's players.
#[derive(Debug, Clone, Copy, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Order {
    Remove(PlayerId),
    Mute(PlayerId, bool),
    /// For one who holds up a booked match.
    Forfeit(PlayerId),
    /// Changes nothing. The answer shows that players can reach the room.
    Answer,
}

impl<G: Game> Room<G> {
    /// At least one change, or a refusal.
    pub(crate) fn decide(
        &self,
        moment: Moment,
        id: PlayerId,
        command: &Command<G>,
    ) -> Result<Changes<G>, Refusal> {
        let player = self.player(id)?;
        match command {
            Command::Room(command) => self.decide_for_player(moment, player, command),
            Command::Game(command) => {
                let is_person = player.kind == PlayerKind::Person && player.ai_level.is_none();
                self.game()?.decide(moment, Actor { seat: player.seat, is_person }, command).map(of_game)
            }
        }
    }

    pub(crate) fn obey(&self, moment: Moment, order: Order) -> Result<Changes<G>, Refusal> {
        Ok(match order {
            Order::Remove(id) => self.depart(moment, self.player(id)?, Forfeit::Removed, Departure::Removed),
            Order::Mute(id, muted) => one(RoomEvent::Muted { player: self.player(id)?.id, muted }),
            Order::Forfeit(id) => self.forfeit(moment, self.player(id)?, Forfeit::Gone)?,
            Order::Answer => Vec::new(),
        })
    }

    fn decide_for_player(
        &self,
        moment: Moment,
        player: &Player<G>,
        command: &RoomCommand<G>,
    ) -> Result<Changes<G>, Refusal> {
        self.check_fits_booking(player, command)?;
        let id = player.id;
        let event = match command {
            RoomCommand::Sit { seat } => {
                self.check_free(*seat)?;
                self.check_no_pair_is_parted()?;
                return self.on_new_terms(id, one(RoomEvent::Sat { player: id, seat: *seat }));
            }
            RoomCommand::Setup { setup } => {
                G::check_setup(&self.state.rules, setup)?;
                if *setup != player.setup && self.state.rated {
                    return self.on_new_terms(id, self.rated_setup(id, setup)?);
                }
                if *setup != player.setup {
                    let changes = self.on_new_terms(id, self.setup_with_friend(player, setup))?;
                    // A search that changes its target moves to that queue instead.
                    let checked = if is_gathering(&self.state) {
                        Ok(())
                    } else {
                        self.check_common_setup(id, player.member.is_some(), setup)
                    };
                    return checked.map(|()| changes);
                }
                RoomEvent::Setup { player: id, setup: setup.clone() }
            }
            RoomCommand::Rematch | RoomCommand::Ready if self.state.phase == Phase::Finished => {
                return Ok([RoomEvent::Reopened, RoomEvent::Ready { player: id, ready: true }]
                    .map(Change::Room)
                    .into());
            }
            RoomCommand::Rematch | RoomCommand::Ready => RoomEvent::Ready { player: id, ready: true },
            RoomCommand::Unready => RoomEvent::Ready { player: id, ready: false },
            RoomCommand::Resign => return self.forfeit(moment, player, Forfeit::Resigned),
            RoomCommand::Leave => return Ok(self.depart(moment, player, Forfeit::Resigned, Departure::Left)),
            _ if self.state.host == Some(id) => return self.decide_for_host(moment, id, command),
            _ => return Err(Refusal::new(Code::NOT_HOST, "only the host can do that")),
        };
        self.between_matches().map(|()| one(event))
    }

    /// Nobody plays on terms that they have not seen. So the other people are unready again, and are taken
    /// from an old result back to the waiting room, where the terms are shown.
    fn on_new_terms(&self, by: PlayerId, mut changes: Changes<G>) -> Result<Changes<G>, Refusal> {
        self.between_matches()?;
        if is_gathering(&self.state) {
            return Ok(changes);
        }
        let leaves = |id: PlayerId| {
            changes.contains(&Change::Room(RoomEvent::Left { player: id, why: Departure::Removed }))
        };
        let is_other = |it: &&Player<G>| it.id != by && it.kind == PlayerKind::Person && !leaves(it.id);
        let others: Vec<_> = self.state.players.iter().filter(is_other).collect();
        if self.state.phase == Phase::Finished && !others.is_empty() {
            changes.insert(0, Change::Room(RoomEvent::Reopened));
        }
        // A `rules` event does this by itself.
        if !changes.iter().any(|change| matches!(change, Change::Room(RoomEvent::Rules { .. }))) {
            let unready =
                |other: &Player<G>| Change::Room(RoomEvent::Ready { player: other.id, ready: false });
            changes.extend(others.into_iter().filter(|other| other.ready).map(unready));
        }
        Ok(changes)
    }

    fn decide_for_host(
        &self,
        moment: Moment,
        host: PlayerId,
        command: &RoomCommand<G>,
    ) -> Result<Changes<G>, Refusal> {
        let removed = |player: PlayerId| one(RoomEvent::Left { player, why: Departure::Removed });
        if let RoomCommand::Absence { player, choice } = command {
            return self.settle_absence(moment, self.player(*player)?, *choice);
        }
        self.between_matches()?;
        match command {
            RoomCommand::Rules { rules } => self.on_new_terms(host, self.change_rules(rules)?),
            RoomCommand::Remove { player } => self.on_new_terms(host, removed(self.player(*player)?.id)),
            RoomCommand::Rated { rated } if *rated == self.state.rated => {
                Ok(one(RoomEvent::Rated { rated: *rated }))
            }
            RoomCommand::Rated { rated } => self.on_new_terms(host, self.declare_rated(Some(host), *rated)?),
            RoomCommand::Lock { locked } => Ok(one(RoomEvent::Locked { locked: *locked })),
            RoomCommand::AddAi(ai) => match self.state.player_in(ai.seat) {
                Some(old) if old.kind == PlayerKind::Ai => {
                    self.on_new_terms(host, [removed(old.id), self.seat_ai(ai)?].concat())
                }
                _ => self.check_free(ai.seat).and_then(|()| self.seat_ai(ai)),
            },
            _ => Err(Refusal::new(Code::MALFORMED, "this server does not know that command")),
        }
    }

    fn change_rules(&self, rules: &G::Rules) -> Result<Changes<G>, Refusal> {
        let rules = &G::furnish_rules(rules.clone(), Some(&self.state.rules))?;
        G::check_rules(rules)?;
        G::check_seating(rules, self.state.charter.seating)?;
        self.state.rated.then(|| G::check_rated(rules)).transpose()?;
        self.check_all_can_follow(rules)?;
        let mut changes = one(RoomEvent::Rules { rules: rules.clone() });
        for player in &self.state.players {
            let setup = G::carry_setup(&self.state.rules, rules, &player.setup);
            if setup != player.setup {
                changes.push(Change::Room(RoomEvent::Setup { player: player.id, setup }));
            }
        }
        Ok(changes)
    }

    /// Everyone has what the present rules need, even a player who has not been back since a restart.
    fn check_all_can_follow(&self, rules: &G::Rules) -> Result<(), Refusal> {
        let (had, mut added) = (G::needs(&self.state.rules).features, G::needs(rules).features);
        added.retain(|feature| !had.contains(feature));
        match self.presences.iter().find(|presence| check_features(&added, &presence.features).is_err()) {
            Some(presence) => Err(Refusal::new(
                Code::PHYSICS_VERSION,
                format!(
                    "{} must update their client before these rules can be played",
                    self.player(presence.player)?.name
                ),
            )),
            None => Ok(()),
        }
    }

    fn settle_absence(
        &self,
        moment: Moment,
        absent: &Player<G>,
        choice: AbsenceChoice,
    ) -> Result<Changes<G>, Refusal> {
        self.game()?;
        // Their return may still be waiting for the store.
        if self.is_connected(absent.id)
            || absent.gone_at_ms().is_none_or(|gone_at_ms| gone_at_ms > moment.now_ms)
        {
            return Err(Refusal::new(Code::NOT_ALLOWED, "that player is here, or may still come back"));
        }
        match choice {
            AbsenceChoice::Ai if !G::HAS_AI => Err(no_ai()),
            AbsenceChoice::Ai => self
                .check_ai_may_play()
                .map(|()| one(RoomEvent::StandIn { player: absent.id, level: Level::default() })),
            AbsenceChoice::Forfeit => self.forfeit(moment, absent, Forfeit::Gone),
            _ => Ok(one(RoomEvent::Away { player: absent.id })),
        }
    }

    pub(super) fn forfeit(
        &self,
        moment: Moment,
        player: &Player<G>,
        cause: Forfeit,
    ) -> Result<Changes<G>, Refusal> {
        let changes = of_game(self.game()?.forfeit(moment, player.seat, cause));
        if changes.is_empty() {
            return Err(Refusal::new(Code::NOT_ALLOWED, "that player is already out of the match"));
        }
        Ok(changes)
    }

    fn depart(&self, moment: Moment, player: &Player<G>, cause: Forfeit, why: Departure) -> Changes<G> {
        let mut changes = self.forfeit(moment, player, cause).unwrap_or_default();
        changes.push(Change::Room(RoomEvent::Left { player: player.id, why }));
        changes
    }
}
