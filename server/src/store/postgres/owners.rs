//! Asking who owns rooms, and taking them. Each question is a room's code and the id of the node that asks.

use sqlx::query_as;

use super::questions::Statement;

/// The id, URL, knock and answer of another node.
pub(super) type Owner = (Option<(i64, String, String, String)>,);
/// Whether the room exists, and its new epoch if it was taken.
pub(super) type Claimed = (bool, Option<i64>);

pub(super) fn locate(questions: Vec<(String, i64)>) -> Statement<Owner> {
    let sql = "
        SELECT (SELECT (id, url, knock, answer) FROM rooms JOIN live_nodes ON id = owner WHERE code = a.room AND id <> a.node)
        FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY a (room, node, place) ORDER BY place";
    let (rooms, nodes): (Vec<_>, Vec<_>) = questions.into_iter().unzip();
    query_as(sql).bind(rooms).bind(nodes)
}

/// The owner is compared with what this statement first saw, or of two racing claims the second might not yet
/// know the first one's node as live. Rooms are locked in order, so that the two cannot deadlock.
pub(super) fn claim(questions: Vec<(String, i64)>) -> Statement<Claimed> {
    let sql = "
        WITH seen AS MATERIALIZED (
            SELECT place, node, code, owner
            FROM unnest($1::text[], $2::bigint[]) WITH ORDINALITY a (room, node, place) LEFT JOIN rooms ON code = room
        ), free AS (
            SELECT code, node FROM rooms JOIN seen USING (code)
            WHERE rooms.owner IS NOT DISTINCT FROM seen.owner
                AND NOT EXISTS (SELECT FROM live_nodes WHERE id = seen.owner AND id <> node)
            ORDER BY code FOR NO KEY UPDATE OF rooms
        ), taken AS (
            UPDATE rooms SET owner = node, epoch = epoch + 1 FROM free WHERE rooms.code = free.code
            RETURNING rooms.code, epoch
        )
        SELECT seen.code IS NOT NULL, epoch FROM seen LEFT JOIN taken USING (code) ORDER BY place";
    let (rooms, nodes): (Vec<_>, Vec<_>) = questions.into_iter().unzip();
    query_as(sql).bind(rooms).bind(nodes)
}
