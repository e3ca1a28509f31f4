//! The routes by which a member is brought to a room: challenges, and the account that tells of them and of calls.

use std::sync::Arc;
use std::time::Duration;

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use carom_shared::club::Account;
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::RoomCode;
use serde::Deserialize;

use super::AppState;
use super::caller::{Body, SignedInAs, Viewer};
use super::failure::{Answer, Done};
use crate::limits::CALL_WAIT;
use crate::task::peek;

type App = State<Arc<AppState>>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Waiting {
    wait_ms: u64,
    /// Rooms' codes, parted by commas.
    known: String,
}

pub(super) async fn account(
    state: App,
    SignedInAs(holder): SignedInAs,
    Query(waiting): Query<Waiting>,
) -> Answer<Account> {
    let (node, member) = (&state.node, &holder.member);
    if waiting.wait_ms > 0 {
        let known = waiting.known.split(',').filter(|code| !code.is_empty()).map(str::parse);
        let known: Vec<RoomCode> = known.collect::<Result<_, _>>()?;
        let wait = Duration::from_millis(waiting.wait_ms).min(CALL_WAIT);
        let called = tokio::time::timeout(wait, node.director.await_call(member.id, &known));
        state.stopping.run_until_cancelled(called).await;
    }
    let mut account = node.club.account(member).await?;
    account.calls.extend(node.director.calls_to(member.id));
    Ok(Json(account))
}

#[derive(Deserialize)]
pub(super) struct Challenging {
    member: String,
    room: RoomCode,
}

/// Anyone may challenge a resident bot, and only a member may challenge anyone else.
pub(super) async fn challenge(state: App, Viewer(sender): Viewer, Body(request): Body<Challenging>) -> Done {
    let club = &state.node.club;
    match (club.lodger(&request.member).await?, sender) {
        (Some(bot), sender) => {
            let room = peek(&state.node.services, request.room, None).await?;
            let missing = || {
                Refusal::new(Code::NO_SUCH_ROOM, "there is no room of billiards with that code")
                    .with_korean("그 코드의 당구 방이 없습니다.")
            };
            club.challenge_bot(sender.as_ref(), &bot, &room.ok_or_else(missing)?).await?;
        }
        (None, Some(sender)) => club.challenge(&sender, &request.member, request.room).await?,
        (None, None) => {
            let message = "a guest can challenge only a bot that is online; sign in to challenge a member";
            let korean = "손님은 접속 중인 봇에게만 신청할 수 있습니다.";
            return Err(Refusal::new(Code::MEMBERS_ONLY, message).with_korean(korean).into());
        }
    }
    Ok(StatusCode::NO_CONTENT)
}

pub(super) async fn end_challenges(
    state: App,
    SignedInAs(holder): SignedInAs,
    Path(room): Path<String>,
) -> Done {
    state.node.club.end_challenges(&holder.member, room.parse()?).await?;
    Ok(StatusCode::NO_CONTENT)
}
