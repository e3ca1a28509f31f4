//! A series' report, for people.

use carom_client::tools::Summary;

use crate::scoreboard::aligned;

pub(super) fn table(players: &[Summary<'_>]) -> String {
    let headings = ["", "Wins", "Win rate", "95% interval", "Average", "High run", "Fouls", "Passes"];
    let mut rows = vec![headings.map(String::from)];
    rows.extend(players.iter().map(
        |Summary { name, win_rate, win_rate_95: [low, high], average, totals }| {
            let passes: Vec<_> =
                totals.passes.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
            [
                name.clone(),
                totals.wins.to_string(),
                format!("{:.1}%", 100.0 * win_rate),
                format!("{:.1} to {:.1}%", 100.0 * low, 100.0 * high),
                format!("{average:.3}"),
                totals.high_run.to_string(),
                totals.fouls.to_string(),
                if passes.is_empty() { "0".to_owned() } else { passes.join(", ") },
            ]
        },
    ));
    let verdict = match players.iter().find(|player| player.win_rate_95[0] > 0.5) {
        Some(player) => format!("{} is stronger: its whole interval is above 50%.", player.name),
        None => "These matches do not show that either is stronger.".to_owned(),
    };
    format!("{}\n\n{verdict}", aligned(&rows))
}
