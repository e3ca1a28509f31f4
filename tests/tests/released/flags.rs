//! The flags of `carom-server` and of every `carom` command, as their `--help` gives them.

use carom_tests::{Carom, binary};
use serde_json::{Map, Value, json};

use crate::release::{Release, assert_kept, losses, planted};

pub(crate) const FILE: &str = "flags.json";

/// Maps each command to its flags and arguments.
pub(crate) async fn describe() -> Value {
    let mut commands = json!({ "carom-server": describe_command(&help("carom-server", &[]).await) });
    let overview = help("carom", &[]).await;
    commands["carom"] = describe_command(&overview);
    let (_, list) = overview.split_once("Commands:\n").unwrap();
    let entries = list.lines().take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    for name in entries.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help") {
        commands[format!("carom {name}")] = describe_command(&help("carom", &[name]).await);
    }
    commands
}

async fn help(program: &str, words: &[&str]) -> String {
    let output = binary(program).args(words).arg("--help").output().await.unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn describe_command(help: &str) -> Value {
    let (_, usage) = help.split_once("Usage: ").unwrap();
    let (usage, sections) = usage.split_once('\n').unwrap();
    let mut entries: Vec<String> = Vec::new();
    for line in sections.lines().take_while(|line| !line.starts_with("Example")) {
        let text = line.trim_start();
        match (line.len() - text.len(), entries.last_mut()) {
            (2 | 6, _) if text.starts_with(['-', '<', '[']) => entries.push(text.to_owned()),
            (7.., Some(entry)) => *entry += &format!("\n{text}"),
            _ => {}
        }
    }
    // As a string, so that one more is a change and no mere addition.
    let required = usage.split(' ').filter(|word| word.starts_with(['<', '-']));
    let required: Vec<_> = required.map(|word| if word.starts_with('<') { "VALUE" } else { word }).collect();
    let (mut command, mut arguments) = (json!({ "requires": required.join(" ") }), 0);
    for entry in entries {
        let head = entry.split('\n').next().unwrap().split("  ").next().unwrap();
        if head.starts_with('-') {
            for name in head.split([',', ' ']).filter(|word| word.starts_with('-')) {
                command[name] = describe_flag(&entry, head.contains('<'));
            }
        } else {
            arguments += 1;
            command[format!("argument {arguments}")] = describe_flag(&entry, true);
        }
    }
    command
}

fn describe_flag(entry: &str, takes_value: bool) -> Value {
    let one_line = entry.replace('\n', " ");
    let note = |name: &str| Some(one_line.split_once(&format!("[{name}: "))?.1.split_once(']')?.0);
    let mut flag = json!({ "takes_value": takes_value });
    // A default of several words is a description, which may be reworded.
    if let Some(default) = note("default").filter(|default| !default.contains(' ')) {
        flag["default"] = json!(default);
    }
    if let Some(variable) = note("env") {
        flag["variable"] = json!(variable.trim_end_matches('='));
    }
    let explained = entry.lines().filter_map(|line| line.strip_prefix("- ")?.split(':').next());
    let values = note("possible values").into_iter().flat_map(|list| list.split(", ")).chain(explained);
    let values: Map<_, _> = values.map(|value| (value.to_owned(), json!(true))).collect();
    if !values.is_empty() {
        flag["values"] = values.into();
    }
    flag
}

#[tokio::test]
async fn every_released_flag_is_kept() {
    assert_kept(FILE, &describe().await);
}

#[tokio::test]
async fn released_flags_that_the_help_hides_are_kept() {
    for words in ["create --clock 30", "bots --clock 30", "series --clock 30", "series --cue-error"] {
        Carom::new(words).arg("--help").run().await.succeeded();
    }
    Carom::new("create --no-such-flag 30 --help").run().await.failed(2, "--no-such-flag");
}

#[tokio::test]
async fn a_planted_break_in_the_flags_is_named() {
    let (released, today) = (Release::first().json(FILE), describe().await);
    for (pointer, value, complaint) in [
        ("/carom verify", None, "carom verify is gone"),
        ("/carom verify/argument 1", None, "carom verify argument 1 is gone"),
        ("/carom-server/--keep-days", None, "carom-server --keep-days is gone"),
        ("/carom-server/--listen/variable", None, "carom-server --listen variable is gone"),
        ("/carom bot/--level/values/max", None, "carom bot --level values max is gone"),
        ("/carom bot/--json/takes_value", Some(json!(true)), "--json takes_value was false and is now true"),
        ("/carom-server/--max-rooms/default", Some(json!("9")), r#"default was "5000" and is now "9""#),
        ("/carom create/requires", Some(json!("--seats VALUE")), r#"carom create requires was """#),
    ] {
        let found = losses(&released, &planted(&today, pointer, value));
        assert!(matches!(&found[..], [only] if only.contains(complaint)), "{pointer}: {found:?}");
    }
    assert_eq!(losses(&released, &planted(&today, "/carom bot/--new", Some(json!({})))), [""; 0]);
}
