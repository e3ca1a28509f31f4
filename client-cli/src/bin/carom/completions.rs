//! `carom completions`.

use clap::{Args, Command};
use clap_complete::Shell;

use crate::output;

/// Print a script that lets a shell complete commands and flags
#[derive(Debug, Args)]
#[command(after_help = "Examples:
  source <(carom completions bash)
  carom completions fish > ~/.config/fish/completions/carom.fish")]
pub(crate) struct Completions {
    /// Which shell
    shell: Shell,
}

impl Completions {
    pub(crate) fn run(self, mut command: Command) -> anyhow::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "carom", &mut script);
        output::write(&script)
    }
}
