//! An engine's process: lines in, lines out, and an end that does not depend on its goodwill.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use carom_client::tools::{Fault, MAX_ANSWER_BYTES};

use crate::keyring::SECRET_VARIABLES;

pub(super) struct Process {
    family: Family,
    requests: SyncSender<String>,
    /// Closed when the engine's output is. It holds one line, so endless output waits in its pipe.
    lines: Receiver<Result<Vec<u8>, Fault>>,
}

impl Process {
    pub(super) fn start(command: &str) -> io::Result<Self> {
        let mut family = Family::start(command)?;
        let mut stdin = family.engine.stdin.take().expect("piped");
        let stdout = family.engine.stdout.take().expect("piped");
        let ((requests, unsent), (outbox, lines)) = (sync_channel::<String>(1), sync_channel(1));
        // On a thread, because an engine that does not read would block the writer for ever.
        thread::spawn(move || unsent.iter().try_for_each(|request| stdin.write_all(request.as_bytes())));
        thread::spawn(move || pass_lines(stdout, &outbox));
        Ok(Self { family, requests, lines })
    }

    /// After a fault, the process is out of step and must not be asked again.
    pub(super) fn ask(&mut self, request: String, limit: Duration) -> Result<Vec<u8>, Fault> {
        if let Ok(line) = self.lines.try_recv() {
            return Err(Fault::babble("a line that nothing asked for", &line?));
        }
        // An engine that takes no input shows as silent or dead below.
        let _taken_or_not = self.requests.try_send(request + "\n");
        match self.lines.recv_timeout(limit) {
            Ok(line) => line,
            Err(RecvTimeoutError::Timeout) => Err(Fault::Late(limit)),
            Err(RecvTimeoutError::Disconnected) => Err(Fault::Crashed(self.last_words())),
        }
    }

    /// A process closes its output a moment before its status can be read.
    fn last_words(&mut self) -> String {
        let status = self.status_within(Duration::from_secs(1));
        status.map_or("it closed its output".to_owned(), |status| status.to_string())
    }

    /// None if it is still running after `limit`.
    pub(super) fn status_within(&mut self, limit: Duration) -> Option<ExitStatus> {
        let began = Instant::now();
        loop {
            let status = self.family.engine.try_wait().ok()?;
            if status.is_some() || began.elapsed() >= limit {
                return status;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}

fn pass_lines(stdout: ChildStdout, outbox: &SyncSender<Result<Vec<u8>, Fault>>) -> Option<()> {
    let mut reader = BufReader::new(stdout);
    // Blank lines count towards the line after them, so that they too have an end.
    let mut room_bytes = MAX_ANSWER_BYTES;
    loop {
        let mut line = Vec::new();
        match reader.by_ref().take(room_bytes as u64 + 1).read_until(b'\n', &mut line).ok()? {
            0 => return None,
            bytes if bytes > room_bytes => return outbox.send(Err(Fault::TooLong)).ok(),
            bytes if line.trim_ascii().is_empty() => room_bytes -= bytes,
            _ => {
                room_bytes = MAX_ANSWER_BYTES;
                outbox.send(Ok(line)).ok()?;
            }
        }
    }
}

/// The engine and all that it starts. They are ended when this is dropped.
struct Family {
    engine: Child,
    /// Leads their process group, and kills it when its own input closes. The system closes that
    /// however this program ends, so not even SIGKILL leaves an engine behind.
    keeper: Option<Child>,
}

impl Family {
    #[cfg(unix)]
    fn start(command: &str) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let keeper = shell("read -r _; kill -s KILL 0").process_group(0).spawn()?;
        let engine = shell(command).process_group(keeper.id().cast_signed()).spawn()?;
        Ok(Self { engine, keeper: Some(keeper) })
    }

    #[cfg(not(unix))]
    fn start(command: &str) -> io::Result<Self> {
        Ok(Self { engine: shell(command).spawn()?, keeper: None })
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        // Waiting closes the keeper's input first.
        let _ended = self.keeper.as_mut().map(Child::wait);
        let _ended = self.engine.kill().and_then(|()| self.engine.wait());
    }
}

fn shell(line: &str) -> Command {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(shell);
    command.args([flag, line]).stdin(Stdio::piped()).stdout(Stdio::piped());
    for secret in SECRET_VARIABLES {
        command.env_remove(secret);
    }
    command
}
