//! Members who are written straight into the tables, since hashing a password takes longer than most tests.

use serde_json::{Value, json};

use super::rig::{Rig, with};
use crate::clock::now_unix_s;
use crate::club::folded;
use crate::secret::SecretHash;
use crate::store::sql;

fn key_of(member: u32) -> String {
    format!("{member:064x}")
}

/// `handicap` is a target in four-ball that an organiser has set. Without one, the member's strength is unknown.
pub(super) async fn enrol(rig: &Rig, member: u32, handicap: Option<u32>) {
    enrol_as(rig, member, &format!("M{member}"), handicap).await;
}

pub(super) async fn enrol_as(rig: &Rig, member: u32, name: &str, handicap: Option<u32>) {
    let (hash, now) = (hex::encode(SecretHash::of(key_of(member)).0), now_unix_s());
    let mut statements = vec![
        sql!(
            "INSERT INTO members VALUES ($1, $2, $3, $3, $3, '', NULL, 0, 0, 0, 0, 0)",
            member,
            name,
            folded(name)
        ),
        sql!("INSERT INTO member_keys VALUES ($1, $2, '', $3, $3)", hash, member, now),
    ];
    statements.extend(
        handicap
            .map(|target| sql!("INSERT INTO fixed_handicaps VALUES ($1, 'four-ball', $2)", member, target)),
    );
    rig.disk.store.tables.transact(statements).await.unwrap();
}

pub(super) fn as_member(hello: Value, member: u32) -> Value {
    with(hello, json!({"key": key_of(member)}))
}
