//! Reading stored rooms, and their latest events.

use sqlx::query_as;

use super::questions::Statement;

/// A room's kind, which is none if there is no such room, and its snapshot, later events and tokens.
pub(super) type WholeRoom = (Option<String>, Option<Vec<u8>>, Vec<Vec<u8>>, Vec<([u8; 32], Option<i64>)>);
pub(super) type Events = (Vec<Vec<u8>>,);

pub(super) fn whole_rooms(rooms: Vec<String>) -> Statement<WholeRoom> {
    let sql = "
        SELECT (SELECT kind FROM listings WHERE room = a.code), state,
            ARRAY(SELECT body FROM events WHERE room = a.code AND seq > coalesce(s.seq, 0) ORDER BY seq),
            ARRAY(SELECT (hash, player) FROM tokens WHERE room = a.code)
        FROM unnest($1::text[]) WITH ORDINALITY a (code, place) LEFT JOIN snapshots s ON s.room = a.code
        ORDER BY place";
    query_as(sql).bind(rooms)
}

pub(super) fn events_after(questions: Vec<(String, i64)>) -> Statement<Events> {
    let sql = "
        SELECT ARRAY(SELECT body FROM events WHERE room = a.code AND seq > a.after ORDER BY seq)
        FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY a (code, after, place) ORDER BY place";
    let (rooms, seqs): (Vec<_>, Vec<_>) = questions.into_iter().unzip();
    query_as(sql).bind(rooms).bind(seqs)
}
