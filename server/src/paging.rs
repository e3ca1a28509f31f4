//! The cursors by which a list is read a page at a time.

use carom_shared::protocol::{Code, Refusal};

use crate::limits::PAGE_ITEMS;

/// The cursor of the page after this one, if this one is full.
pub(crate) fn next_page<T, Cursor>(rows: &[T], cursor: impl FnOnce(&T) -> Cursor) -> Option<Cursor> {
    rows.get(PAGE_ITEMS - 1).map(cursor)
}

/// In a numbered list with the newest first, the number that a page's rows are below.
pub(crate) fn number_before(after: Option<&str>) -> Result<u64, Refusal> {
    after.map_or(Ok(u64::MAX), str::parse).map_err(|_| bad_cursor())
}

pub(crate) fn bad_cursor() -> Refusal {
    Refusal::new(Code::MALFORMED, "`after` must be the `next` of an earlier page")
}
