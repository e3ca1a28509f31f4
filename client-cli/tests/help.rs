//! The command describes itself. Its behaviour is tested from outside, in the `tests` package.

use std::process::Command;

fn carom(args: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_carom")).args(args).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_command_has_help_with_an_example_and_completes() {
    let (help, completions) = (carom(&["--help"]), carom(&["completions", "bash"]));
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<_> = listed.map_while(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(commands.contains(&"series"), "{help}");
    for command in commands.into_iter().filter(|command| !["help", ""].contains(command)) {
        let help = carom(&[command, "--help"]);
        let examples = help.split_once("\nExample").unwrap_or_default().1;
        assert!(examples.contains(&format!("carom {command}")), "{help}");
        assert!(completions.contains(&format!("carom,{command})")), "{command}");
    }
}

#[test]
fn a_closed_pipe_is_no_failure() {
    for args in [
        &["--help"][..],
        &["completions", "zsh"],
        &["series", "max", "max", "--matches", "1", "--no-cue-error"],
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_carom")).args(args).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}

#[test]
fn help_does_not_show_the_password() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    let output = command.args(["bots", "--help"]).env("CAROM_PASSWORD", "chalk-and-cue").output().unwrap();
    let help = String::from_utf8(output.stdout).unwrap();
    assert!(help.contains("CAROM_PASSWORD") && !help.contains("chalk-and-cue"), "{help}");
}
