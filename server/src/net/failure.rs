//! A refusal as an HTTP response.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::IdError;

use crate::store::StoreError;

#[derive(Debug)]
pub(super) struct Failure(Refusal);

pub(super) type Answer<T> = Result<Json<T>, Failure>;
pub(super) type Done = Result<StatusCode, Failure>;

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let statuses: [(_, &[Code]); 7] = [
            (
                StatusCode::UNAUTHORIZED,
                &[Code::WRONG_PASSWORD, Code::WRONG_KEY, Code::WRONG_SIGN_IN, Code::MEMBERS_ONLY],
            ),
            (
                StatusCode::FORBIDDEN,
                &[Code::NOT_ALLOWED, Code::BANNED, Code::INVITE_ONLY, Code::NOT_ORGANISER, Code::MUTED],
            ),
            (
                StatusCode::NOT_FOUND,
                &[
                    Code::NO_SUCH_ROOM,
                    Code::NO_SUCH_PLAYER,
                    Code::NO_SUCH_RECORD,
                    Code::WRONG_GAME,
                    Code::NO_SUCH_MEMBER,
                    Code::NO_SUCH_DEVICE,
                    Code::DEAD_LINK,
                    Code::NO_SUCH_TOURNAMENT,
                ],
            ),
            (
                StatusCode::CONFLICT,
                &[Code::NAME_TAKEN, Code::TOO_MANY_BOTS, Code::NOT_ONLINE, Code::DECLINED, Code::WRONG_PHASE],
            ),
            (StatusCode::TOO_MANY_REQUESTS, &[Code::TOO_FAST, Code::TOO_MANY_GUESSES]),
            (StatusCode::PAYLOAD_TOO_LARGE, &[Code::TOO_LARGE]),
            (
                StatusCode::BAD_REQUEST,
                &[Code::MALFORMED, Code::OUT_OF_RANGE, Code::BAD_NAME, Code::BAD_PASSWORD, Code::BAD_ENTRY],
            ),
        ];
        let status =
            statuses.into_iter().find(|(_, codes)| codes.contains(&self.0.code)).map(|(status, _)| status);
        let retry = self.0.retry_after_ms.map(|wait_ms| [(header::RETRY_AFTER, wait_ms.div_ceil(1000))]);
        (status.unwrap_or(StatusCode::SERVICE_UNAVAILABLE), retry, Json(self.0)).into_response()
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self(refusal)
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self(error.into())
    }
}

impl From<IdError> for Failure {
    fn from(error: IdError) -> Self {
        Self(Refusal::new(Code::MALFORMED, error.to_string()))
    }
}
