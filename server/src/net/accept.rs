//! Accepting connections. `axum::serve` has no limit on their number or on a request that never ends.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use futures_util::TryFutureExt;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tower_service::Service;

use super::AppState;
use super::headers::with_safeguards;
use super::redirect::refusing_routes;
use super::stream::Stream;
use crate::limits;

/// Serves `routes` until the server stops, over `tls` if there is any.
pub(crate) async fn accept(
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    routes: Router,
    state: Arc<AppState>,
) {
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
            let (tls, routes) = (tls.clone(), routes.clone());
            tokio::spawn(async move {
                let _held = (place, slot);
                if let Ok(Err(error)) =
                    timeout(limits::HTTP_CONNECTION_TIME, serve(stream, peer, tls, routes)).await
                {
                    tracing::debug!(%error, %peer, "an HTTP connection failed");
                }
            });
        }
    };
    state.stopping.run_until_cancelled(accepting).await;
}

async fn serve(
    tcp: TcpStream,
    peer: SocketAddr,
    tls: Option<TlsAcceptor>,
    routes: Router,
) -> anyhow::Result<()> {
    tcp.set_nodelay(true)?;
    socket2::SockRef::from(&tcp).set_send_buffer_size(limits::SEND_BUFFER_BYTES)?;
    let Some(tls) = tls else { return serve_http(Stream::Plain(tcp), peer, routes).await };
    match timeout(limits::HANDSHAKE_TIME, Box::pin(Stream::shake_hands(tcp, &tls))).await?? {
        Some(stream @ Stream::Tls(_)) => serve_http(stream, peer, routes).await,
        Some(stream @ Stream::Plain(_)) => serve_http(stream, peer, refusing_routes()).await,
        None => Ok(()),
    }
}

async fn serve_http(stream: Stream, peer: SocketAddr, routes: Router) -> anyhow::Result<()> {
    let is_tls = stream.is_tls();
    let service = service_fn(move |mut request: hyper::Request<_>| {
        request.extensions_mut().insert(ConnectInfo(peer));
        routes.clone().call(request).map_ok(move |response| with_safeguards(response, is_tls))
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(limits::HTTP_HEAD_TIME)
        .max_buf_size(limits::HTTP_HEAD_BYTES);
    Ok(http.serve_connection(TokioIo::new(stream), service).with_upgrades().await?)
}
