//! The command describes itself. Its behaviour is tested from outside, in the `tests` package.

use std::process::Command;

#[test]
fn every_command_has_help() {
    for command in ["create", "bot", "bots", "verify", "simulate", "solve"] {
        let output = Command::new(env!("CARGO_BIN_EXE_carom")).args([command, "--help"]).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert!(String::from_utf8(output.stdout).unwrap().contains(&format!("Usage: carom {command} ")));
    }
}

#[test]
fn help_does_not_show_the_password() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    let output = command.args(["bots", "--help"]).env("CAROM_PASSWORD", "chalk-and-cue").output().unwrap();
    let help = String::from_utf8(output.stdout).unwrap();
    assert!(help.contains("CAROM_PASSWORD") && !help.contains("chalk-and-cue"), "{help}");
}
