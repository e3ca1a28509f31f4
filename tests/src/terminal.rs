//! A program in a real pseudo-terminal, and the screen that a person would see.

use std::ffi::OsStr;
use std::fmt;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{binary, poll};

/// A program in a pseudo-terminal that opens at 80 x 24. The program is killed when this is dropped.
pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    /// The screen, and every byte that made it.
    output: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
    reader: JoinHandle<()>,
    first_modes: String,
}

impl Terminal {
    /// Starts `carom` with these arguments, which are separated by spaces, and only these environment
    /// variables.
    pub fn carom(words: &str, variables: &[(&str, &str)]) -> Self {
        Self::run(binary("carom").as_std().get_program(), words, variables)
    }

    /// Starts any program with these arguments, and with no environment variables but these.
    pub fn run(program: impl AsRef<OsStr>, words: &str, variables: &[(&str, &str)]) -> Self {
        let pair = native_pty_system().openpty(size(80, 24)).expect("a pseudo-terminal");
        let mut command = CommandBuilder::new(program);
        command.args(words.split_whitespace());
        command.env_clear();
        // Otherwise it starts in the user's home folder, and some users have none.
        command.cwd(std::env::temp_dir());
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let first_modes = modes(&*pair.master);
        let child = pair.slave.spawn_command(command).expect("the program starts");
        let output = Arc::new(Mutex::new((vt100::Parser::new(cells(24), cells(80), 0), Vec::new())));
        let (mut source, sink) = (pair.master.try_clone_reader().expect("it can be read"), output.clone());
        let reader = std::thread::spawn(move || {
            let mut bytes = [0; 4096];
            while let Ok(count @ 1..) = source.read(&mut bytes) {
                let (parser, all) = &mut *sink.lock().expect("no test has panicked");
                parser.process(&bytes[..count]);
                all.extend(&bytes[..count]);
            }
        });
        let keyboard = pair.master.take_writer().expect("it can be written");
        Self { child, master: pair.master, keyboard, output, reader, first_modes }
    }

    /// Types these characters, which may include escape sequences for special keys.
    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).expect("the terminal takes keys");
    }

    /// Changes the terminal's size, as dragging its window would.
    pub fn resize(&self, columns: u16, rows: u16) {
        self.output.lock().expect("the reader is well").0.screen_mut().set_size(cells(rows), cells(columns));
        self.master.resize(size(columns, rows)).expect("the terminal can be resized");
    }

    /// Gives a copy of the screen as it is now.
    pub fn screen(&self) -> vt100::Screen {
        self.output.lock().expect("the reader is well").0.screen().clone()
    }

    /// Gives everything that the program has written, including its escape sequences.
    pub fn written(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().expect("the reader is well").1).into_owned()
    }

    /// Waits until the text is on the screen.
    pub async fn shows(&self, text: &str) {
        poll(&format!("{text:?} on the screen"), async || self.screen().contents().contains(text)).await;
    }

    /// Waits until the text is not on the screen.
    pub async fn hides(&self, text: &str) {
        poll(&format!("{text:?} to go"), async || !self.screen().contents().contains(text)).await;
    }

    /// Sends the program a signal, such as `TERM`.
    pub async fn signal(&self, name: &str) {
        crate::signal(self.child.process_id().expect("the program is running"), name).await;
    }

    /// Waits until the program has ended and all its output is on the screen, and gives its exit code.
    pub async fn exit_code(&mut self) -> u32 {
        poll("the program to end", async || self.reader.is_finished()).await;
        self.child.wait().expect("it can be waited for").exit_code()
    }

    /// Says whether the line's modes, the screen and the cursor are as a shell needs them.
    pub fn is_restored(&self) -> bool {
        let screen = self.screen();
        let is_taken = screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste();
        !is_taken && modes(&*self.master) == self.first_modes
    }
}

impl fmt::Debug for Terminal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.screen().contents())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{self:?}");
        }
        if let Ok(None) = self.child.try_wait() {
            let _ended_meanwhile = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { cols, rows, ..PtySize::default() }
}

fn cells(count: u16) -> NonZeroU16 {
    NonZeroU16::new(count).expect("a screen has cells")
}

fn modes(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().expect("a terminal has modes").local_flags)
}
