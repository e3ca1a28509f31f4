//! The terminal itself: taking it over, reading it, drawing on it and giving it back.

use std::io::{self, IsTerminal, Stdout};
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, ensure};
use carom_shared::steers_display;
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{
    self, DisableBracketedPaste, EnableBracketedPaste, Event, KeyCode, KeyModifiers,
};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::style::{Color, Modifier};
use ratatui::widgets::{Paragraph, Wrap};
use ratatui::{Frame, Terminal};
use tokio::sync::mpsc;

use super::help;
use super::keys::{Input, Key};
use super::words::{self, tr};
use crate::failure::Interrupted;
use crate::names::MEMBER_MARK;

const LEAST_COLUMNS: u16 = 80;
const LEAST_ROWS: u16 = 24;
const FRAME: Duration = Duration::from_millis(33);
/// Often enough for a clock of whole seconds.
const IDLE_FRAME: Duration = Duration::from_millis(250);
const NO_TERMINAL: &str = "this command draws a table and needs a terminal: run it in one, or use `ssh -t`";

static IS_OPEN: AtomicBool = AtomicBool::new(false);

/// While it is, a line of the log would land on the table.
pub(crate) fn is_open() -> bool {
    IS_OPEN.load(Ordering::SeqCst)
}

/// The player pressed Ctrl+C, which is no failure.
#[derive(Debug, thiserror::Error)]
#[error("quit")]
pub(super) struct Quit;

pub(super) struct Console {
    /// Its own drop prints to the terminal, and so panics after a hang-up.
    terminal: ManuallyDrop<Terminal<CrosstermBackend<Stdout>>>,
    events: mpsc::Receiver<io::Result<Event>>,
    signals: mpsc::Receiver<()>,
    has_colour: bool,
    shows_help: bool,
    /// A line to leave in the shell, since the screen goes with the command.
    pub(super) parting: Option<String>,
}

impl Console {
    pub(super) fn open() -> anyhow::Result<Self> {
        ensure!(io::stdout().is_terminal(), NO_TERMINAL);
        let signals = ending_signals().context("cannot listen for signals")?;
        let terminal = ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::stdout()))?);
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        terminal::enable_raw_mode().ok().context(NO_TERMINAL)?;
        IS_OPEN.store(true, Ordering::SeqCst);
        let (sender, events) = mpsc::channel(256);
        std::thread::spawn(move || while sender.blocking_send(event::read()).is_ok() {});
        let has_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let console = Self { terminal, events, signals, has_colour, shows_help: false, parting: None };
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            terminal::Clear(terminal::ClearType::All),
            EnableBracketedPaste
        )?;
        Ok(console)
    }

    pub(super) fn draw(&mut self, paint: impl FnOnce(&mut Frame<'_>)) -> anyhow::Result<()> {
        ensure!(is_open(), "another thread has failed");
        // Over a slow link, a held key must not queue up frames.
        if !self.events.is_empty() {
            return Ok(());
        }
        self.terminal.draw(|frame| {
            let area = frame.area();
            if area.width < LEAST_COLUMNS || area.height < LEAST_ROWS {
                let text = tr!(
                    "Make the window at least {LEAST_COLUMNS} x {LEAST_ROWS}.",
                    "창을 {LEAST_COLUMNS} x {LEAST_ROWS} 이상으로 키워 주세요."
                );
                frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
            } else if self.shows_help {
                help::draw(frame);
            } else {
                paint(frame);
            }
            make_safe(frame.buffer_mut(), self.has_colour);
        })?;
        Ok(())
    }

    /// The next input, or none when it is time to draw again. Cancel-safe.
    pub(super) async fn input(&mut self, is_moving: bool) -> anyhow::Result<Option<Input>> {
        let event = tokio::select! {
            biased;
            Some(()) = self.signals.recv() => return Err(Interrupted.into()),
            Some(event) = self.events.recv() => event.context("cannot read the terminal")?,
            () = tokio::time::sleep(if is_moving { FRAME } else { IDLE_FRAME }) => return Ok(None),
        };
        Ok(match event {
            Event::Key(key) if key.is_release() => None,
            Event::Key(key) if key.modifiers.contains(KeyModifiers::CONTROL) => match Key::of(key).code {
                KeyCode::Char('c') => return Err(Quit.into()),
                KeyCode::Char('h') => Some(Input::Key(KeyCode::Backspace.into())),
                _ => None,
            },
            Event::Key(_) if self.shows_help => {
                self.shows_help = false;
                None
            }
            Event::Key(key) => Some(Input::Key(key)),
            Event::Paste(text) => Some(Input::Paste(text)),
            _ => None,
        })
    }

    /// Takes an input that is not text being typed, and keeps the keys that every screen has.
    pub(super) fn command(&mut self, input: Option<Input>) -> Option<Key> {
        let Input::Key(key) = input? else { return None };
        let key = Key::of(key);
        match key.code {
            KeyCode::Char('?') => self.shows_help = true,
            KeyCode::Char('l') => words::set_korean(!words::is_korean()),
            _ => return Some(key),
        }
        None
    }

    pub(super) async fn key(&mut self, is_moving: bool) -> anyhow::Result<Option<Key>> {
        let input = self.input(is_moving).await?;
        Ok(self.command(input))
    }

    /// Shows `text` until `work` ends. None if the player gave up first.
    pub(super) async fn wait<T>(
        &mut self,
        text: &str,
        work: impl Future<Output = T>,
    ) -> anyhow::Result<Option<T>> {
        let mut work = std::pin::pin!(work);
        loop {
            self.draw(|frame| frame.render_widget(format!(" {text}"), frame.area()))?;
            tokio::select! {
                done = &mut work => return Ok(Some(done)),
                key = self.key(false) => {
                    if key?.is_some_and(|key| matches!(key.code, KeyCode::Esc | KeyCode::Char('q'))) {
                        return Ok(None);
                    }
                }
            }
        }
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        restore();
    }
}

/// Only once: leaving the screen again would move the cursor back over a panic's message.
fn restore() {
    if IS_OPEN.swap(false, Ordering::SeqCst) {
        // After a hang-up there is no terminal left to restore.
        let _ = terminal::disable_raw_mode();
        let _ = execute!(io::stdout(), DisableBracketedPaste, LeaveAlternateScreen, cursor::Show);
    }
}

/// Every cell passes here, so no screen can forget a rule.
fn make_safe(buffer: &mut Buffer, has_colour: bool) {
    for cell in &mut buffer.content {
        if cell.symbol().contains(steers_display) {
            let rest = cell.symbol().replace(steers_display, "");
            cell.set_symbol(if rest.is_empty() { " " } else { &rest });
        }
        // A guest can type a star that looks much the same, but cannot reverse it.
        if cell.symbol().starts_with(MEMBER_MARK) {
            cell.modifier.insert(Modifier::REVERSED);
        }
        if !has_colour {
            cell.set_fg(Color::Reset).set_bg(Color::Reset);
        }
    }
}

fn ending_signals() -> io::Result<mpsc::Receiver<()>> {
    let (sender, receiver) = mpsc::channel(1);
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::{SignalKind as Kind, signal};
        [Kind::interrupt(), Kind::terminate(), Kind::hangup(), Kind::quit()].map(signal)
    };
    #[cfg(windows)]
    let signals = [tokio::signal::windows::ctrl_break()];
    for signal in signals {
        let (mut signal, sender) = (signal?, sender.clone());
        tokio::spawn(async move { sender.send(signal.recv().await?).await.ok() });
    }
    Ok(receiver)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// No input makes `carom` panic, so this test runs itself in a terminal and does.
    #[tokio::test]
    async fn a_panic_restores_the_terminal() {
        if std::env::var_os("PANIC_ON_THE_CONSOLE").is_some() {
            let mut console = Console::open().unwrap();
            console.draw(|frame| frame.render_widget("chalking", frame.area())).unwrap();
            while console.key(false).await.unwrap().is_none() {}
            panic!("miscue");
        }
        let variables = [("PANIC_ON_THE_CONSOLE", "1"), ("RUST_BACKTRACE", "0")];
        let program = std::env::current_exe().unwrap();
        let mut terminal = carom_tests::Terminal::run(program, "--nocapture a_panic_restores", &variables);
        terminal.shows("chalking").await;
        assert!(!terminal.is_restored());
        terminal.press("x");
        assert_eq!(terminal.exit_code().await, 101);
        assert!(terminal.is_restored());
        terminal.shows("miscue").await;
    }
}
