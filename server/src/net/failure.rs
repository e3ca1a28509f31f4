//! A refusal as an HTTP response.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::IdError;

use crate::store::StoreError;

#[derive(Debug)]
pub(super) struct Failure(Refusal);

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let statuses = [
            (Code::WRONG_PASSWORD, StatusCode::UNAUTHORIZED),
            (Code::NOT_ALLOWED, StatusCode::FORBIDDEN),
            (Code::NO_SUCH_ROOM, StatusCode::NOT_FOUND),
            (Code::NO_SUCH_PLAYER, StatusCode::NOT_FOUND),
            (Code::NO_SUCH_RECORD, StatusCode::NOT_FOUND),
            (Code::WRONG_GAME, StatusCode::NOT_FOUND),
            (Code::TOO_FAST, StatusCode::TOO_MANY_REQUESTS),
            (Code::MALFORMED, StatusCode::BAD_REQUEST),
        ];
        let status = statuses.into_iter().find(|(code, _)| *code == self.0.code).map(|(_, status)| status);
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
