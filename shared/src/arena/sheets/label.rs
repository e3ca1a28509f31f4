//! The names in the sheets.

use crate::room::Text;

/// A name in a sheet, by which a row of one sheet finds its row in another.
pub(in crate::arena) type Label = Text<64>;
