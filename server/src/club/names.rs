//! When two names are too alike for both to be members' names.

use carom_shared::protocol::{Code, Refusal};
use carom_shared::room::Name;
use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_width::UnicodeWidthChar;

/// The forms of a name, of which no two members share any.
#[derive(Debug, PartialEq)]
pub(super) struct Likeness {
    pub(super) folded: String,
    /// UTS 39's skeleton. Folding first would hide that `I` looks like `l`, and not folding that `A` is `a`.
    pub(super) skeleton: String,
    pub(super) folded_skeleton: String,
}

impl Likeness {
    pub(super) fn of(name: &str) -> Self {
        let folded = folded(name);
        Self { skeleton: skeleton(name), folded_skeleton: skeleton(&folded), folded }
    }
}

/// The form by which a member is looked up.
pub(crate) fn folded(name: &str) -> String {
    name.trim().nfd().default_case_fold().nfc().filter(|c| *c != '\0').collect()
}

fn skeleton(name: &str) -> String {
    let drawn: String = name.nfkc().filter(|c| is_drawn(*c)).collect();
    folded(&unicode_security::skeleton(&drawn).collect::<String>())
}

fn is_drawn(c: char) -> bool {
    let is_filler = matches!(c, '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{2800}')
        || matches!(c, '\u{180b}'..='\u{180f}' | '\u{fe00}'..='\u{fe0f}' | '\u{e0100}'..='\u{e01ef}');
    // Marks and a syllable's later parts take no room of their own.
    let joins_another = is_combining_mark(c) || matches!(c, '\u{1161}'..='\u{11ff}');
    !is_filler && !c.is_whitespace() && (joins_another || c.width() > Some(0))
}

/// Checks a name that someone asks for.
pub(super) fn checked(typed: &str) -> Result<Name, Refusal> {
    let name = Name::typed(typed)
        .map_err(|error| Refusal::new(Code::BAD_NAME, format!("that name cannot be used: {error}")))?;
    // A browser would take such a name in an address for a folder.
    if name.as_str().chars().all(|c| c == '.') {
        return Err(Refusal::new(Code::BAD_NAME, "a name must have more than dots in it"));
    }
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clash(a: &str, b: &str) -> bool {
        let (a, b) = (Likeness::of(a), Likeness::of(b));
        a.folded == b.folded || a.skeleton == b.skeleton || a.folded_skeleton == b.folded_skeleton
    }

    #[test]
    fn names_that_read_the_same_clash() {
        for (a, b) in [
            ("Mina", "MINA"),
            ("Straße", "STRASSE"),
            ("민수", "\u{1106}\u{1175}\u{11ab}\u{1109}\u{116e}"),
            ("Ian", "lan"),
            ("paul", "pau1"),
            ("Anna", "\u{410}nna"),
            ("anna", "\u{410}NNA"),
            ("Kim", "Kirn"),
            ("Kim", "\u{ff2b}im"),
            ("Kim", "K\u{200b}im\u{fe0f}"),
            ("Kim", "Kim\u{3164}"),
            ("김 민수", "김민수"),
        ] {
            assert!(clash(a, b), "{a} and {b}");
        }
    }

    #[test]
    fn names_that_read_differently_do_not() {
        for (a, b) in
            [("민수", "민주"), ("민수", "미수"), ("Rene", "René"), ("bot2", "bot3"), ("Mina", "Minho")]
        {
            assert!(!clash(a, b), "{a} and {b}");
        }
    }
}
