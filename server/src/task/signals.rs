//! Passing a player's signals, such as live aim, to the others in the room.

use carom_shared::game::Game;
use carom_shared::protocol::ServerMessage;
use carom_shared::room::PlayerId;
use serde::{Deserialize, Deserializer, de};

use super::audience::Frames;
use super::room_task::RoomTask;
use crate::outbox::Outbox;

/// `ClientMessage::Signal` alone, which serde reads without first copying it to find its type.
#[derive(Deserialize)]
struct SignalMessage<S> {
    #[serde(rename = "type", deserialize_with = "signal_type")]
    _type: (),
    signal: S,
}

/// An enum would take a number too, which means another message to the room.
fn signal_type<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    let is_signal = <&str>::deserialize(deserializer)? == "signal";
    is_signal.then_some(()).ok_or_else(|| de::Error::custom("it is no signal"))
}

impl<G: Game> RoomTask<G> {
    /// Those that follow take the sender's bypass. One that comes just after its turn has ended is no error.
    pub(super) fn pass_signal(&mut self, sender: &Outbox, player: PlayerId, signal: G::Signal) {
        let state = self.room.state();
        let Some((seat, game)) = state.player(player).map(|player| player.seat).zip(state.game()) else {
            return;
        };
        if !game.allows_signal(seat, &signal) {
            return;
        }
        let (game, readers, encoding) = (game.clone(), self.audience.others(sender), sender.encoding());
        offer::<G>(&readers, player, signal);
        self.audience.open_bypass(sender, move |frame| match encoding.decode(frame) {
            Ok(SignalMessage { signal, .. }) if game.allows_signal(seat, &signal) => {
                offer::<G>(&readers, player, signal);
                true
            }
            _ => false,
        });
    }
}

fn offer<G: Game>(readers: &[Outbox], player: PlayerId, signal: G::Signal) {
    let message = ServerMessage::<G>::Signal { player, signal };
    let mut frames = Frames::new(&message, None);
    readers.iter().for_each(|reader| reader.offer_signal(frames.get(reader.encoding())));
}

#[cfg(test)]
mod tests {
    use carom_shared::Dice;
    use carom_shared::carom::{Match, Signal};
    use carom_shared::protocol::{ClientMessage, Encoding};
    use serde_json::json;

    use super::*;

    /// Says whether the bypass took it.
    fn check_is_read_alike(encoding: Encoding, frame: &[u8]) -> bool {
        let Ok(SignalMessage::<Signal> { signal, .. }) = encoding.decode(frame) else { return false };
        let read_by_room = encoding.decode::<ClientMessage<Match>>(frame).ok();
        assert_eq!(read_by_room, Some(ClientMessage::Signal { signal }), "{frame:?}");
        true
    }

    #[test]
    fn the_bypass_takes_only_what_the_room_would_read_as_the_same_signal() {
        let aim = json!({ "type": "aim", "shot": { "aim_mdeg": 1234, "power_permille": 500 } });
        let mut dice = Dice::new(1);
        for encoding in [Encoding::MessagePack, Encoding::Json] {
            let frame_of = |kind| encoding.encode(&json!({ "type": kind, "signal": aim }));
            for kind in [json!(0), json!("ping"), json!({ "signal": null }), json!(null)] {
                assert!(!check_is_read_alike(encoding, &frame_of(kind)));
            }
            let whole = frame_of(json!("signal"));
            assert!(check_is_read_alike(encoding, &whole));
            let damaged = (0..5000).filter(|_| {
                let mut frame = whole.clone();
                frame[dice.below(whole.len() as u32) as usize] = dice.below(256) as u8;
                check_is_read_alike(encoding, &frame)
            });
            assert!((50..4950).contains(&damaged.count()), "some damage is harmless, and some is not");
        }
    }
}
