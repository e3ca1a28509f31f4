//! Whether a client can follow a room.

use carom_shared::game::Game;
use carom_shared::protocol::{Code, Hello, Refusal};

/// Refuses a client that expects another game, or that would replay these rules wrongly.
pub(crate) fn check_client<G: Game>(rules: &G::Rules, hello: &Hello) -> Result<(), Refusal> {
    check_game::<G>(hello)?;
    check_features(&G::needs(rules).features, &hello.features)
}

/// The part of that check which needs no rules.
pub(super) fn check_game<G: Game>(hello: &Hello) -> Result<(), Refusal> {
    if hello.kind.as_ref().is_some_and(|kind| kind != G::KIND) {
        return Err(Refusal::new(Code::WRONG_GAME, format!("this room holds another game: {}", G::KIND)));
    }
    if let Some(physics) = hello.physics.filter(|physics| *physics != G::PHYSICS) {
        return Err(Refusal::new(
            Code::PHYSICS_VERSION,
            format!(
                "the server has physics version {} and this client has {physics}; use the server's release",
                G::PHYSICS
            ),
        ));
    }
    Ok(())
}

pub(crate) fn check_features(needed: &[&str], listed: &[String]) -> Result<(), Refusal> {
    match needed.iter().find(|feature| !listed.iter().any(|listed| listed == *feature)) {
        Some(feature) => Err(Refusal::new(
            Code::PHYSICS_VERSION,
            format!(
                "this room needs the feature {feature}, which this client lacks; use the server's release"
            ),
        )),
        None => Ok(()),
    }
}
