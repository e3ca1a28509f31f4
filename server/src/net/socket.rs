//! One WebSocket: it carries frames both ways, slows a fast sender, and notices silence.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::sync::LazyLock;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use carom_shared::carom::Match;
use carom_shared::protocol::{
    Code, Encoding, MAX_MESSAGE_BYTES, PING_AFTER_MS, Refusal, SILENCE_MS, ServerMessage,
};
use futures_util::{SinkExt, StreamExt};
use governor::RateLimiter;
use governor::clock::Clock;
use tokio::time::{Instant, Sleep, timeout};
use tokio_tungstenite::tungstenite::protocol::CloseFrame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{CloseCode, Data};
use tokio_tungstenite::tungstenite::{self, Message};

use super::handshake::WebSocket;
use crate::limits;
use crate::mailbox::{Mailbox, hang_up, post};
use crate::outbox::Outbox;

const PING_AFTER: Duration = Duration::from_millis(PING_AFTER_MS);
const SILENCE: Duration = Duration::from_millis(SILENCE_MS);
/// Pings that fall due within this time go out together, since waking for one costs more than sending it.
const PING_STEP: Duration = Duration::from_millis(200);
/// How long a closing socket waits for the other end. Closing with unread input would reset the
/// connection, and the client might lose the reason.
const LINGER: Duration = Duration::from_secs(1);

/// Why a socket ends: what to tell the client, or none if it is past telling.
pub(super) type Ending = Option<Refusal>;

pub(super) struct Socket {
    socket: WebSocket,
    outbox: Outbox,
    /// The other end is a node that relays for a client.
    is_node: bool,
}

enum Work {
    CatchUp,
    /// A message's bytes, or none for a ping or pong.
    Heard(Option<Bytes>),
    Timer,
    End(Box<Ending>),
}

/// The room may still hold the outbox, which must not keep the connection open.
impl Drop for Socket {
    fn drop(&mut self) {
        self.outbox.hang_up();
    }
}

impl Socket {
    pub(super) fn new(socket: WebSocket, outbox: Outbox) -> Self {
        Self { socket, outbox, is_node: false }
    }

    pub(super) fn of_node(socket: WebSocket) -> Self {
        Self { socket, outbox: Outbox::new(Encoding::MessagePack), is_node: true }
    }

    pub(super) fn set_outbox(&mut self, outbox: Outbox) {
        self.outbox = outbox;
    }

    pub(super) fn outbox(&self) -> &Outbox {
        &self.outbox
    }

    pub(super) async fn first_frame(&mut self) -> Result<Bytes, Ending> {
        let late = |_| {
            Refusal::new(Code::TIMED_OUT, format!("no hello came within {} s", limits::HELLO_TIME.as_secs()))
                .retry_after(0)
        };
        timeout(limits::HELLO_TIME, self.next_frame()).await.map_err(late)?
    }

    async fn next_frame(&mut self) -> Result<Bytes, Ending> {
        loop {
            match self.socket.next().await {
                Some(Ok(Message::Text(_))) if self.outbox.encoding() != Encoding::Json => {
                    // Whoever typed this cannot read MessagePack, so the refusal goes out as JSON.
                    self.outbox = Outbox::new(Encoding::Json);
                    let message =
                        format!("to send JSON, ask for the subprotocol {}", Encoding::Json.subprotocol());
                    return Err(Some(Refusal::new(Code::MALFORMED, message)));
                }
                received => match payload(received)? {
                    Some(frame) => return Ok(frame),
                    None => tokio::time::sleep(Duration::from_millis(20)).await,
                },
            }
        }
    }

    /// Carries frames until either end is done, and closes. `count` counts a message against the client's
    /// address, and gives the time before which no other may be read.
    pub(super) fn stay(
        &mut self,
        entered: Result<Mailbox, Ending>,
        count: impl Fn() -> Option<Instant>,
    ) -> impl Future<Output = ()> {
        // What is large, and seldom or briefly needed, is boxed here and below, to keep each socket's task small.
        let entered = entered.map_err(Box::new);
        async move {
            let ending = match entered {
                Ok(room) => {
                    let ending = Box::new(self.carry(&room, count).await);
                    Box::pin(hang_up(&room, &self.outbox)).await;
                    ending
                }
                Err(ending) => ending,
            };
            Box::pin(self.close(*ending)).await;
        }
    }

    async fn carry(&mut self, room: &Mailbox, count: impl Fn() -> Option<Instant>) -> Ending {
        let pace = RateLimiter::direct(limits::MESSAGES.quota());
        let (mut heard_at, mut may_read, mut turn_at) = (Instant::now(), true, None);
        // It is set again only when it has gone off, or to slow the sender, and not for each message.
        let mut timer = pin!(tokio::time::sleep_until(ping_time(heard_at)));
        let data = if self.is_text() { Data::Text } else { Data::Binary };
        self.outbox.set_outlet(self.socket.get_ref().outlet(data));
        loop {
            if let Some(turn_at) = turn_at.filter(|turn_at| *turn_at > Instant::now()) {
                timer.as_mut().reset(turn_at);
                // It is not silent, only unread.
                heard_at = turn_at;
            } else if !may_read {
                match pace.check() {
                    Ok(()) => may_read = true,
                    Err(not_until) => {
                        timer.as_mut().reset(Instant::now() + not_until.wait_time_from(pace.clock().now()))
                    }
                }
            }
            let mut polls = 0_u32;
            let working = poll_fn(|cx| {
                polls = polls.saturating_add(1);
                self.poll_work(cx, may_read, timer.as_mut())
            });
            match working.await {
                Work::End(ending) => return *ending,
                Work::CatchUp if Box::pin(self.catch_up()).await => {}
                Work::CatchUp => return None,
                Work::Heard(frame) => {
                    (heard_at, may_read, turn_at) = (Instant::now(), false, count());
                    if let Some(frame) = frame {
                        post(room, &self.outbox, frame).await;
                    }
                    // A message may have been written to hundreds, so a burst lets the other sockets in between.
                    if polls == 1 {
                        tokio::task::yield_now().await;
                    }
                }
                Work::Timer => {
                    let now = Instant::now();
                    if now >= heard_at + SILENCE {
                        return Some(
                            Refusal::new(Code::TIMED_OUT, "the connection went silent").retry_after(0),
                        );
                    }
                    let mut next_at = ping_time(heard_at);
                    if now >= next_at {
                        self.socket.get_ref().ping();
                        next_at = ping_time(now).min(heard_at + SILENCE);
                    }
                    timer.as_mut().reset(next_at);
                }
            }
        }
    }

    /// Writes what the outbox has queued, and only then reads.
    fn poll_work(&mut self, cx: &mut Context<'_>, may_read: bool, timer: Pin<&mut Sleep>) -> Poll<Work> {
        loop {
            if self.socket.get_ref().poll_behind(cx).is_ready() {
                return Poll::Ready(Work::CatchUp);
            }
            match self.outbox.poll_next(cx) {
                Poll::Ready(Ok(frame)) => self.socket.get_ref().write(&frame),
                Poll::Ready(Err(reason)) => return Poll::Ready(Work::End(Box::new(Some(reason)))),
                Poll::Pending => break,
            }
        }
        if may_read && let Poll::Ready(received) = self.socket.poll_next_unpin(cx) {
            return Poll::Ready(
                payload(received).map_or_else(|ending| Work::End(Box::new(ending)), Work::Heard),
            );
        }
        timer.poll(cx).map(|()| Work::Timer)
    }

    /// Says why, in a message and in the close frame.
    pub(super) async fn say_goodbye(&mut self, reason: Refusal) {
        tracing::debug!(code = %reason.code, "closing a socket");
        metrics::counter!("carom_closes_total", "code" => reason.code.to_string()).increment(1);
        let code = match &reason {
            reason if reason.code == Code::TOO_LARGE => CloseCode::Size,
            reason if reason.code == Code::RESTARTING => CloseCode::Restart,
            reason if reason.retry_after_ms.is_some() => CloseCode::Again,
            _ => CloseCode::Normal,
        };
        let close = Message::Close(Some(CloseFrame { code, reason: reason.code.as_str().into() }));
        let closed = if self.is_node {
            Message::text(serde_json::json!(reason).to_string())
        } else {
            // This message is the same for every game.
            let frame = self.outbox.encoding().encode(&ServerMessage::<Match>::Closed(reason));
            if self.is_text() {
                Message::Text(frame.try_into().expect("JSON is UTF-8"))
            } else {
                frame.into()
            }
        };
        self.socket.get_ref().hold();
        let sending = async { self.socket.feed(closed).await.and(self.socket.send(close).await) };
        timeout(LINGER, sending).await.ok();
    }

    async fn close(&mut self, ending: Ending) {
        let has_unread_input = ending.as_ref().is_some_and(|reason| reason.code == Code::TOO_LARGE);
        match ending {
            Some(reason) => self.say_goodbye(reason).await,
            // It reads nothing, so the answers to its pings would only pile up.
            None if self.socket.get_ref().is_behind() => return,
            None => {}
        }
        if has_unread_input {
            tokio::time::sleep(LINGER).await;
        }
        // Reading on also sends the answer to a client's own close frame.
        timeout(LINGER, async { while let Some(Ok(_)) = self.socket.next().await {} }).await.ok();
    }

    /// A reader that takes nothing for this long is as good as gone.
    async fn catch_up(&mut self) -> bool {
        matches!(timeout(PING_AFTER, self.socket.flush()).await, Ok(Ok(())))
    }

    fn is_text(&self) -> bool {
        self.outbox.encoding() == Encoding::Json && !self.is_node
    }
}

/// On a step, and a little early, so that a client that sees pings need not send its own, which cost more.
fn ping_time(heard_at: Instant) -> Instant {
    static FIRST_STEP: LazyLock<Instant> = LazyLock::new(Instant::now);
    let latest = heard_at + PING_AFTER - PING_STEP;
    let past_ns = (latest - *FIRST_STEP).as_nanos() % PING_STEP.as_nanos();
    latest - Duration::from_nanos(past_ns as u64)
}

fn payload(received: Option<Result<Message, tungstenite::Error>>) -> Result<Option<Bytes>, Ending> {
    match received {
        Some(Ok(Message::Ping(_) | Message::Pong(_))) => Ok(None),
        Some(Ok(Message::Close(_))) | None => Err(None),
        Some(Ok(message)) => Ok(Some(message.into_data())),
        Some(Err(error)) => Err(match error {
            tungstenite::Error::Capacity(_) => Some(Refusal::new(
                Code::TOO_LARGE,
                format!("a message may hold at most {MAX_MESSAGE_BYTES} bytes"),
            )),
            tungstenite::Error::Utf8(_) => Some(Refusal::new(Code::MALFORMED, "a text frame must be UTF-8")),
            _ => None,
        }),
    }
}

#[cfg(test)]
mod tests {
    use carom_shared::Dice;
    use futures_util::FutureExt;
    use tokio::io::AsyncReadExt;
    use tokio::net::{TcpListener, TcpStream};
    use tokio::sync::mpsc;
    use tokio_tungstenite::WebSocketStream;
    use tokio_tungstenite::tungstenite::protocol::Role;

    use super::super::stream::Stream;
    use super::super::wire::Wire;
    use super::*;

    async fn connect() -> (WebSocketStream<TcpStream>, Socket) {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let near = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let far = listener.accept().await.unwrap().0;
        [&near, &far].into_iter().for_each(|tcp| tcp.set_nodelay(true).unwrap());
        socket2::SockRef::from(&far).set_send_buffer_size(limits::SEND_BUFFER_BYTES).unwrap();
        let client = WebSocketStream::from_raw_socket(near, Role::Client, None).await;
        let far = WebSocket::from_raw_socket(Wire::new(Stream::Plain(far)), Role::Server, None).await;
        (client, Socket::new(far, Outbox::new(Encoding::MessagePack)))
    }

    #[tokio::test]
    async fn a_client_that_has_stopped_reading_is_not_lingered_for() {
        let (_client, mut socket) = connect().await;
        assert!(socket.close(None).now_or_never().is_none());
        while !socket.socket.get_ref().is_behind() {
            socket.socket.get_ref().write(&[0; 60_000]);
        }
        assert!(socket.close(None).now_or_never().is_some());
    }

    /// Frames both smaller and larger than the kernel's buffer, written from another thread, between pongs.
    #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
    async fn frames_arrive_whole_and_in_order_whoever_writes_them() {
        let (mut client, mut socket) = connect().await;
        let (outbox, (room, _inbox)) = (socket.outbox().clone(), mpsc::channel(1));
        let serving = tokio::spawn(async move { socket.stay(Ok(room), || None).await });

        let mut dice = Dice::new(1);
        for round in 0..40_u8 {
            let frames: Vec<Bytes> = (0..=dice.below(20) as u8)
                .map(|index| {
                    let most_bytes = [125, 70_000, 400_000][dice.below(3) as usize];
                    vec![index; dice.below(most_bytes) as usize].into()
                })
                .collect();
            client.send(Message::Ping(vec![round].into())).await.unwrap();
            frames.iter().for_each(|frame| outbox.send(frame.clone()));
            let mut heard = Vec::new();
            while heard.len() <= frames.len() {
                heard.push(client.next().await.unwrap().unwrap());
            }
            heard.retain(|message| *message != Message::Pong(vec![round].into()));
            assert!(heard.into_iter().eq(frames.into_iter().map(Message::Binary)), "round {round}");
        }
        client.close(None).await.unwrap();
        assert!(matches!(client.next().await, Some(Ok(Message::Close(_)))));
        outbox.send(Bytes::new());
        serving.await.unwrap();
        let mut after_close = Vec::new();
        let reading = timeout(PING_AFTER, client.get_mut().read_to_end(&mut after_close));
        assert_eq!(reading.await.expect("the outbox keeps no connection open").unwrap(), 0);
    }

    #[test]
    fn pings_that_fall_due_together_go_together_and_before_the_clients_own() {
        let pinged_at = ping_time(Instant::now());
        for answer_time in [Duration::ZERO, PING_STEP / 2, PING_STEP - Duration::from_nanos(1)] {
            assert_eq!(ping_time(pinged_at + answer_time), pinged_at + PING_AFTER - PING_STEP);
        }
    }
}
