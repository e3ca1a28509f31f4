//! Requests that must reach the server one after another.

use std::sync::Arc;

use tokio::sync::Mutex;

use crate::Error;

/// A request that has begun is carried through even if nobody waits for it, or the next might overtake it.
#[derive(Debug, Clone, Default)]
pub(super) struct InOrder(Arc<Mutex<()>>);

impl InOrder {
    pub(super) async fn ask(
        &self,
        request: impl Future<Output = Result<(), Error>> + Send + 'static,
    ) -> Result<(), Error> {
        let turn = self.0.clone().lock_owned().await;
        let asking = tokio::spawn(async move {
            let _turn = turn;
            request.await
        });
        asking.await.unwrap_or(Err(Error::Stopped))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tokio::sync::mpsc;

    use super::*;

    #[tokio::test]
    async fn an_abandoned_request_ends_before_the_next_begins() {
        let (in_order, (server, mut served)) = (InOrder::default(), mpsc::unbounded_channel());
        let request = |method: &'static str, delays: u32| {
            let server = server.clone();
            async move {
                for _ in 0..delays {
                    tokio::task::yield_now().await;
                }
                server.send(method).map_err(|_| Error::Stopped)
            }
        };
        assert!(in_order.ask(request("PUT", 10)).now_or_never().is_none());
        in_order.ask(request("DELETE", 0)).await.unwrap();
        assert_eq!([served.try_recv(), served.try_recv()], [Ok("PUT"), Ok("DELETE")]);
    }
}
