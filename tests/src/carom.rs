//! The real `carom` command.

use std::ffi::OsStr;
use std::process::Stdio;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdout, Command};

use crate::{binary, expect, program};

/// A client program that is about to be run, with its input and output piped to the test.
#[derive(Debug)]
pub struct Carom(Command);

impl Carom {
    /// Prepares `carom` with these arguments, which are separated by spaces.
    pub fn new(words: &str) -> Self {
        Self::of(binary("carom"), words)
    }

    /// Prepares one of the client library's examples.
    pub fn example(name: &str) -> Self {
        Self::of(binary(&format!("examples/{name}")), "")
    }

    /// Prepares a Python program, with the packages that `scripts/test` installs.
    pub fn python(words: &str) -> Self {
        let cache = std::env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
        let cache = cache.map_or_else(|| std::env::home_dir().expect("a home").join(".cache"), Into::into);
        let python = cache.join("carom/python/bin/python");
        assert!(python.exists(), "{} is missing: run scripts/test", python.display());
        Self::of(program(&python), words)
    }

    fn of(mut command: Command, words: &str) -> Self {
        command.args(words.split_whitespace());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        Self(command)
    }

    /// Prepares `carom` to use the server at `url`. `words` may end in a flag whose value [`Carom::arg`]
    /// adds.
    pub fn at(url: &str, words: &str) -> Self {
        let (command, flags) = words.split_once(' ').unwrap_or((words, ""));
        Self::new(&format!("{command} --server {url} {flags}"))
    }

    /// Adds one argument, which may contain spaces.
    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.0.arg(arg);
        self
    }

    /// Sets an environment variable for the program.
    pub fn env(mut self, variable: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(variable, value);
        self
    }

    /// Starts the program, so that the test can talk to it while it runs.
    pub fn spawn(mut self) -> Running {
        let mut child = self.0.spawn().expect("carom starts");
        Running { stdout: child.stdout.take().map(BufReader::new), child }
    }

    /// Runs the program to its end, with nothing on standard input.
    pub async fn run(self) -> Finished {
        self.spawn().finish().await
    }

    /// Runs the program to its end, with this on standard input.
    pub async fn feed(self, input: impl AsRef<[u8]>) -> Finished {
        let mut running = self.spawn();
        let mut stdin = running.child.stdin.take().expect("piped");
        let write = async move { stdin.write_all(input.as_ref()).await.expect("carom reads its input") };
        tokio::join!(write, running.finish()).1
    }
}

/// A client program that has been started. It is killed when this is dropped.
#[derive(Debug)]
pub struct Running {
    child: Child,
    stdout: Option<BufReader<ChildStdout>>,
}

impl Running {
    /// Gives the id of the program's process.
    pub fn pid(&self) -> u32 {
        self.child.id().expect("carom is running")
    }

    /// Sends the program a signal, such as `INT`.
    pub async fn signal(&self, name: &str) {
        crate::signal(self.pid(), name).await;
    }

    /// Writes to the program's standard input, and leaves it open.
    pub async fn write(&mut self, text: &str) {
        let stdin = self.child.stdin.as_mut().expect("piped");
        stdin.write_all(text.as_bytes()).await.expect("carom reads its input");
    }

    /// Waits for the next line of output, and gives it with its newline. It is empty at the end of the
    /// output.
    pub async fn read_line(&mut self) -> String {
        let (stdout, mut line) = (self.stdout.as_mut().expect("still open"), String::new());
        expect("a line from carom", stdout.read_line(&mut line)).await.expect("the output is text");
        line
    }

    /// Waits for the next line of output, and panics unless it is JSON.
    pub async fn read_json(&mut self) -> Value {
        parse(&self.read_line().await)
    }

    /// Stops reading the program's output, as `head` does when it has had enough.
    pub fn close_stdout(&mut self) {
        self.stdout = None;
    }

    /// Closes standard input, and gives the output that has not been read yet.
    pub async fn finish(self) -> Finished {
        let mut stdout = String::new();
        let read = async {
            if let Some(mut pipe) = self.stdout {
                pipe.read_to_string(&mut stdout).await.expect("the output is text");
            }
        };
        let ((), output) =
            expect("carom to end", async { tokio::join!(read, self.child.wait_with_output()) }).await;
        let output = output.expect("carom can be waited for");
        let stderr = String::from_utf8(output.stderr).expect("the log is text");
        Finished { code: output.status.code(), stdout, stderr }
    }
}

/// How a program ended, and what it wrote.
#[derive(Debug)]
pub struct Finished {
    /// The exit code, or `None` if a signal ended the program.
    pub code: Option<i32>,
    /// The standard output that the test had not already read.
    pub stdout: String,
    /// Everything that the program wrote to standard error.
    pub stderr: String,
}

impl Finished {
    /// Asserts that the program exited with 0, and shows its log if it did not.
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.stderr);
        self
    }

    /// Asserts that the program exited with `code`, and that its log contains `cause`.
    #[track_caller]
    pub fn failed(self, code: i32, cause: &str) -> Self {
        assert_eq!(self.code, Some(code), "{self:?}");
        assert!(self.stderr.contains(cause), "expected {cause:?} in: {}", self.stderr);
        self
    }

    /// Parses each line of the output as JSON, and panics if one is not.
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout.lines().map(parse).collect()
    }
}

fn parse(line: &str) -> Value {
    serde_json::from_str(line).unwrap_or_else(|error| panic!("{error}: {line:?}"))
}
