//! `schemas OUT KIND...` writes the schemas from which the page's TypeScript types are made. Only the
//! type checker needs them, so building the page does not wait for this.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use carom_shared::game::Game;
use carom_shared::games::{WithGame, with_game};
use carom_shared::{club, schema};
use carom_web::facts::Facts;
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// All that the server says of its members.
type ClubAnswers = (
    club::ClubInfo,
    club::SignedIn,
    club::Account,
    club::Device,
    club::Link,
    club::Act,
    club::Profile,
    club::Ranked,
    club::Handicap,
    club::MatchChange,
    (club::Tournament, club::TournamentSummary, club::TournamentAct, club::Acted),
    (club::Resident, club::Ladder, club::LadderMatch),
);

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let out = PathBuf::from(words.next().ok_or("name the folder to write to")?);
    for kind in words {
        for (name, schema) in with_game(&kind, Schemas).ok_or("there is no game of that name")? {
            fs::write(out.join(&kind).join(format!("{name}.schema.json")), schema.to_string())?;
        }
    }
    let club = SchemaSettings::draft07().for_serialize().into_generator().root_schema_for::<ClubAnswers>();
    fs::write(out.join("club.schema.json"), club.to_value().to_string())?;
    let facts = SchemaSettings::draft07().for_serialize().into_generator().root_schema_for::<Facts>();
    Ok(fs::write(out.join("facts.schema.json"), facts.to_value().to_string())?)
}

struct Schemas;

impl WithGame for Schemas {
    type Output = [(&'static str, Value); 2];

    fn run<G: Game>(self) -> Self::Output {
        [("client", schema::from_client::<G>()), ("server", schema::from_server::<G>())]
    }
}
