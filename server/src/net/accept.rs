//! Accepting connections. `axum::serve` has no limit on their number or on a request that never ends.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tower_service::Service;

use super::AppState;
use crate::limits;

/// Serves `routes` until the server stops.
pub(crate) async fn accept(listener: TcpListener, routes: Router, state: Arc<AppState>) {
    let places = Arc::new(Semaphore::new(limits::HTTP_CONNECTIONS));
    let accepting = async {
        while let Ok(place) = places.clone().acquire_owned().await {
            let (stream, peer) = match listener.accept().await {
                Ok(accepted) => accepted,
                Err(error) => {
                    // Usually the limit on open files, which only time can cure.
                    tracing::warn!(%error, "a connection could not be accepted");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                    continue;
                }
            };
            let Some(slot) = state.node.addresses.take_connection(peer.ip()) else { continue };
            let routes = routes.clone();
            tokio::spawn(async move {
                let _held = (place, slot);
                if let Ok(Err(error)) =
                    tokio::time::timeout(limits::HTTP_CONNECTION_TIME, serve(stream, peer, routes)).await
                {
                    tracing::debug!(%error, %peer, "an HTTP connection failed");
                }
            });
        }
    };
    state.stopping.run_until_cancelled(accepting).await;
}

async fn serve(stream: TcpStream, peer: SocketAddr, routes: Router) -> anyhow::Result<()> {
    stream.set_nodelay(true)?;
    socket2::SockRef::from(&stream).set_send_buffer_size(limits::SEND_BUFFER_BYTES)?;
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        routes.clone().call(request)
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(limits::HTTP_HEAD_TIME)
        .max_buf_size(limits::HTTP_HEAD_BYTES);
    Ok(http.serve_connection(TokioIo::new(stream), service).with_upgrades().await?)
}
