//! Plain HTTP.

use std::io;

use serde_json::Value;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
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

    /// Gives `ok` for a success, and otherwise the refusal's code, or the status if there is none.
    pub fn outcome(&self) -> String {
        if self.status < 300 {
            return "ok".to_owned();
        }
        let refusal: Value = serde_json::from_str(&self.body).unwrap_or_default();
        refusal["code"].as_str().map_or_else(|| self.status.to_string(), str::to_owned)
    }

    /// Asserts that it is a success, and gives its JSON, which is null if it has no body.
    #[track_caller]
    pub fn succeeded(&self) -> Value {
        assert_eq!(self.outcome(), "ok", "{self:?}");
        if self.body.is_empty() { Value::Null } else { self.json() }
    }

    /// Gives a header's value. `name` is in lower case.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }
}

/// Sends one request and gives its answer. `line` is a method and a path. It speaks HTTP/1.0, whose body
/// simply runs to the end of the stream.
pub async fn request(address: &str, line: &str, headers: &[&str]) -> Answer {
    request_with_body(address, line, headers, &Value::Null).await
}

/// The same with a body of JSON, unless that is null.
pub async fn request_with_body(address: &str, line: &str, headers: &[&str], body: &Value) -> Answer {
    try_request(address, line, headers, body).await.expect("the server answers")
}

/// The same for a server that may be down.
pub async fn try_request(address: &str, line: &str, headers: &[&str], body: &Value) -> io::Result<Answer> {
    exchange(TcpStream::connect(address).await?, address, line, headers, body).await
}

pub(crate) async fn exchange(
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
    address: &str,
    line: &str,
    headers: &[&str],
    body: &Value,
) -> io::Result<Answer> {
    let mut headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
    if !headers.contains("Host:") {
        headers += &format!("Host: {address}\r\n");
    }
    let body = if body.is_null() { String::new() } else { body.to_string() };
    if !body.is_empty() {
        headers += &format!("Content-Length: {}\r\n", body.len());
        headers += if headers.contains("Content-Type:") { "" } else { "Content-Type: application/json\r\n" };
    }
    stream.write_all(format!("{line} HTTP/1.0\r\n{headers}\r\n{body}").as_bytes()).await?;
    let mut text = String::new();
    expect("an HTTP answer", stream.read_to_string(&mut text)).await?;
    let (head, body) = text.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
    let status = head.split(' ').nth(1).and_then(|code| code.parse().ok());
    Ok(Answer {
        status: status.ok_or(io::ErrorKind::InvalidData)?,
        head: head.to_owned(),
        body: body.to_owned(),
    })
}
