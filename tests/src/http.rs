//! Plain HTTP.

use serde_json::Value;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::expect;

/// A server's whole answer to an HTTP request.
#[derive(Debug)]
pub struct Answer {
    /// The status code, such as 200.
    pub status: u16,
    /// The status line and the headers.
    pub head: String,
    /// Everything after the headers, as text.
    pub body: String,
}

impl Answer {
    /// Parses the body as JSON, and panics if it is not.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// Sends one request and gives its answer. `line` is a method and a path. It speaks HTTP/1.0, whose body
/// simply runs to the end of the stream.
pub async fn request(address: &str, line: &str, headers: &[&str]) -> Answer {
    let mut headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    if !headers.contains("Host:") {
        headers += &format!("Host: {address}\r\n");
    }
    let mut stream = TcpStream::connect(address).await.expect("the server listens");
    stream.write_all(format!("{line} HTTP/1.0\r\n{headers}\r\n").as_bytes()).await.expect("the server reads");
    let mut text = String::new();
    expect("an HTTP answer", stream.read_to_string(&mut text)).await.expect("the answer is text");
    let (head, body) = text.split_once("\r\n\r\n").expect("the answer has a head");
    let status = head.split(' ').nth(1).and_then(|code| code.parse().ok()).expect("a status line");
    Answer { status, head: head.to_owned(), body: body.to_owned() }
}
