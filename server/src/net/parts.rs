//! A long answer, made a part at a time and only as fast as the client reads.

use std::sync::Arc;

use axum::body::Body;
use bytes::Bytes;
use futures_util::{StreamExt, stream};

use super::AppState;
use super::failure::Failure;

/// Some of an answer, and what the next part is made from if there is one.
pub(super) type Part<Rest> = (Bytes, Option<Rest>);

/// Each part is an errand. A failure after the first breaks the connection off, so that the client cannot take a
/// part for the whole.
pub(super) async fn in_parts<Rest, Making>(
    state: Arc<AppState>,
    beginning: impl Future<Output = Result<Part<Rest>, Failure>> + Send + 'static,
    next_part: impl Fn(Rest) -> Making + Send + 'static,
) -> Result<Body, Failure>
where
    Rest: Send + 'static,
    Making: Future<Output = Result<Part<Rest>, Failure>> + Send + 'static,
{
    let (first, rest) = state.errands.run(beginning).await?;
    if rest.is_none() {
        return Ok(first.into());
    }
    let later = stream::try_unfold(rest, move |rest| {
        let (state, making) = (state.clone(), rest.map(&next_part));
        async move {
            let Some(making) = making else { return Ok(None) };
            state.errands.run(making).await.map(Some).or(Err("the rest of an answer cannot be read"))
        }
    });
    Ok(Body::from_stream(stream::iter([Ok(first)]).chain(later)))
}
