//! Checking what an organiser chooses and writes.

use std::ops::RangeInclusive;

use carom_shared::carom::{Match, Rules};
use carom_shared::club::{Seeding, TournamentFormat, TournamentTerms};
use carom_shared::game::Game;
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::{Seating, Text};
use serde_json::json;

use crate::room::typed;

const NAME_CHARS: usize = 60;
const REASON_CHARS: usize = 200;

/// The terms as they are stored, with every option of the rules written out.
pub(crate) fn checked_terms(mut terms: TournamentTerms) -> Result<TournamentTerms, Refusal> {
    let name = Text::<NAME_CHARS>::typed(&terms.name).map_err(|error| {
        let korean = format!("대회 이름은 보이는 글자로 1~{NAME_CHARS}자여야 합니다.");
        Refusal::out_of_range(format!("that name cannot be used: {error}")).with_korean(korean)
    })?;
    if terms.format == TournamentFormat::Unknown || terms.seeding == Seeding::Unknown {
        let message = "format must be round-robin, knock-out or groups, and seeding strength, entry or lot";
        return Err(Refusal::new(Code::MALFORMED, message));
    }
    within(("no_show_s", "대기 시간(초)"), terms.no_show_s, 1..=86_400)?;
    within(("advance", "조별 진출 인원"), terms.advance, 1..=8)?;
    within(("groups", "조 수"), terms.groups.unwrap_or(1), 1..=64)?;
    let rules: Rules = typed(Some(&terms.rules).filter(|rules| !rules.is_null()))?.unwrap_or_default();
    rules.check_for(if terms.pairs { Seating::TwoVsTwo } else { Seating::Two })?;
    terms.target.map(|target| rules.game.check_target(target)).transpose()?;
    if terms.rated {
        Match::check_rated(&rules)?;
        if terms.target.is_none() || terms.bots {
            let korean = "레이팅 대회는 모두 같은 점수로 치며, 봇은 참가할 수 없습니다.";
            return Err(
                Refusal::out_of_range("a rated tournament needs one target, and no bots").with_korean(korean)
            );
        }
    }
    (terms.name, terms.rules) = (name.to_string(), json!(rules));
    Ok(terms)
}

fn within((field, korean): (&str, &str), value: u32, range: RangeInclusive<u32>) -> Result<(), Refusal> {
    let (least, most) = (range.start(), range.end());
    if range.contains(&value) {
        return Ok(());
    }
    Err(Refusal::out_of_range(format!("{field} must be from {least} to {most}"))
        .with_korean(format!("{korean}: {least}부터 {most}까지여야 합니다.")))
}

pub(super) fn checked_reason(reason: &str, is_needed: bool) -> Result<String, Refusal> {
    if reason.trim().is_empty() && !is_needed {
        return Ok(String::new());
    }
    Text::<REASON_CHARS>::typed(reason).map(|reason| reason.to_string()).map_err(|error| {
        let korean = format!("사유를 한 줄로, 1~{REASON_CHARS}자로 적으세요. 모두에게 보입니다.");
        Refusal::out_of_range(format!("give a reason, which everyone will see: {error}")).with_korean(korean)
    })
}

pub(super) fn refusal(code: Code, english: &str, korean: &str) -> Refusal {
    Refusal::new(code, english).with_korean(korean)
}
