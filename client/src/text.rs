//! Text from outside, on its way to a terminal.

/// Replaces every character that could steer a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}
