//! A building written down, and whether it would stand.

use serde::{Deserialize, Serialize};

use super::{Hold, MAX_PIECES, Piece, Rock, Site, SiteError};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Blueprint {
    #[serde(default)]
    pub rocks: Vec<Rock>,
    /// In the order of placing.
    pub pieces: Vec<Piece>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What the piece has, or what it had when it fell.
    pub support: f64,
    pub stands: bool,
    #[serde(flatten)]
    pub hold: Hold,
}

impl Blueprint {
    /// Places the pieces in order, letting the site settle after each. A piece's id is its index.
    pub fn verdicts(&self) -> Result<Vec<Verdict>, SiteError> {
        if self.pieces.len() > MAX_PIECES {
            return Err(SiteError::TooManyPieces);
        }
        let (mut site, mut verdicts) = (Site::new(&self.rocks)?, Vec::new());
        for (index, piece) in self.pieces.iter().enumerate() {
            site.place(*piece).map_err(|error| SiteError::In("pieces", index, Box::new(error)))?;
            verdicts.extend(site.settle());
        }
        verdicts.extend(site.pieces().filter_map(|(id, ..)| Some((id, site.verdict(id)?))));
        verdicts.sort_by_key(|(id, _)| *id);
        Ok(verdicts.into_iter().map(|(_, verdict)| verdict).collect())
    }
}

impl Site {
    /// What would become of a piece placed now. None if it cannot be placed, or is there already.
    pub fn forecast(&self, piece: Piece) -> Option<Verdict> {
        let mut site = self.clone();
        let id = site.place(self.admit(&[piece]).ok()?.pop()?).ok()?;
        let fall = site.settle().into_iter().find(|(fallen, _)| *fallen == id);
        fall.map(|(_, verdict)| verdict).or_else(|| site.verdict(id))
    }
}
