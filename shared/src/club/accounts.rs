//! Members, their keys, and what organisers do.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::tournament::Call;
use crate::base::{Key, MemberId, Tolerant, tolerant};
use crate::protocol::RoomSummary;

/// How a server runs its club.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ClubInfo {
    /// Whether signing up needs an invitation.
    pub invite_only: bool,
    /// Whether guests are kept from seats.
    pub members_only: bool,
    /// In how many innings a player should reach their handicap.
    pub handicap_innings: u32,
}

/// The answer to signing up or in.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SignedIn {
    /// The member's name, as it was first written.
    pub member: String,
    /// The new key. The page gets it in a cookie instead.
    pub key: Option<Key>,
}

/// A member as lists show them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct MemberSummary {
    /// The id by which rooms and matches name the member.
    pub id: MemberId,
    /// The member's name.
    pub name: String,
    /// For a bot account, the name of the member who owns it.
    pub owner: Option<String>,
    /// Whether the member is an organiser.
    pub organiser: bool,
    /// Whether the member has a screen open, and so can be challenged.
    pub online: bool,
    /// Whether the member is barred from chat. Only organisers and the member are told.
    pub muted: bool,
    /// Whether the member is banned. Only organisers are told.
    pub banned: bool,
    /// When the member signed up, in seconds since 1970, UTC.
    pub joined_unix_s: u64,
}

/// What concerns the signed-in member just now.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Account {
    /// Who is signed in.
    pub member: MemberSummary,
    /// The rooms in which the member has a seat. A `join` hello with their key returns to it.
    pub rooms: Vec<RoomSummary>,
    /// The open challenges that the member has received or sent.
    pub challenges: Vec<Challenge>,
    /// The rooms in which the member is wanted now.
    #[serde(default)]
    pub calls: Vec<Call>,
}

/// One member's invitation to another, to a room in which the first is waiting.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Challenge {
    /// Who sent it.
    pub from: String,
    /// Who is challenged.
    pub to: String,
    /// The room. Joining it accepts the challenge.
    pub room: Option<RoomSummary>,
    /// Whether it was declined. Only its sender still sees it then.
    pub declined: bool,
}

/// One of a member's keys, without its secret.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Device {
    /// The id by which the key can be ended.
    pub id: String,
    /// What the client called itself as it signed in.
    pub name: String,
    /// When it signed in, in seconds since 1970, UTC.
    pub made_unix_s: u64,
    /// When it was last used, to within ten minutes.
    pub used_unix_s: u64,
    /// Whether this is the key that is asking.
    pub current: bool,
}

/// A link that can be used once.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Link {
    /// What it does.
    #[serde(deserialize_with = "tolerant")]
    pub purpose: LinkPurpose,
    /// Whose password it sets, if that is its purpose.
    pub member: Option<String>,
    /// The link, which is given only as it is made. It is a path if the server has no public address.
    pub link: Option<String>,
    /// When it stops working, in seconds since 1970, UTC.
    pub expires_unix_s: u64,
}

/// What a one-time link does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LinkPurpose {
    /// It lets someone sign up.
    #[default]
    Invitation,
    /// It makes the first organiser.
    Organiser,
    /// It sets a new password for a member who has lost theirs.
    Password,
    /// A value from a later release, which this one does not know.
    #[serde(skip_deserializing)]
    #[schemars(skip)]
    Unknown,
}

impl Tolerant for LinkPurpose {
    const UNKNOWN: Self = Self::Unknown;
}

/// A line of the log of what organisers have done.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Act {
    /// When, in seconds since 1970, UTC.
    pub at_unix_s: u64,
    /// The organiser's name. The server's operator has none.
    pub by: Option<String>,
    /// What was done, as a stable word such as `ban`.
    pub act: String,
    /// The member or the room concerned, if any.
    pub subject: String,
    /// Any value that goes with it, such as the game and target of a handicap.
    pub detail: String,
}
