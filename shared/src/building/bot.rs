//! The building game's bot. It builds a hut and a mast on its seat's own plot, and then pulls the mast down.

use super::messages::BuildCommand;
use super::piece::Piece;
use super::site::Site;
use crate::room::Seat;

const PLOT_WIDTH_M: f64 = 8.0;
const MAST_POLES: u8 = 6;

const HUT: [(&str, [f64; 3], f64); 10] = [
    ("stone-floor", [-1.0, 0.5, 0.0], 0.0),
    ("stone-floor", [1.0, 0.5, 0.0], 0.0),
    ("wood-wall", [-2.0, 2.0, 0.0], 90.0),
    ("wood-wall", [2.0, 2.0, 0.0], 90.0),
    ("wood-wall", [-1.0, 2.0, -1.0], 0.0),
    ("wood-wall", [1.0, 2.0, -1.0], 0.0),
    ("wood-wall", [-1.0, 2.0, 1.0], 0.0),
    ("hardwood-beam-4", [0.0, 3.0, 1.0], 0.0),
    ("thatch-roof-45", [-1.0, 4.0, 0.0], 0.0),
    ("thatch-roof-45", [1.0, 4.0, 0.0], 180.0),
];

/// Gives the next step of the plan for a seat that has made `moves` moves. A step that is not allowed,
/// because someone else has got in its way, is skipped.
pub(super) fn command(
    site: &Site,
    seat: Seat,
    moves: usize,
    is_allowed: impl Fn(&BuildCommand) -> bool,
) -> BuildCommand {
    let plot_x_m = (f64::from(seat) - 1.5) * PLOT_WIDTH_M;
    let mast = (0..MAST_POLES).map(|index| ("wood-pole-2", [3.0, 1.0 + 2.0 * f64::from(index), 0.0], 0.0));
    let plan: Vec<Piece> = HUT
        .into_iter()
        .chain(mast)
        .filter_map(|(kind, [x, y, z], yaw)| {
            Some(Piece::new(kind.parse().ok()?, [x + plot_x_m, y, z - 4.0], yaw))
        })
        .collect();
    let foot = site.pieces().find(|(_, piece, _)| Some(piece) == plan.get(HUT.len()));
    plan.iter()
        .map(|piece| BuildCommand::Place { pieces: vec![*piece] })
        .chain(foot.map(|(id, ..)| BuildCommand::Remove { id }))
        .skip(moves)
        .find(is_allowed)
        .unwrap_or(BuildCommand::Done { done: true })
}
