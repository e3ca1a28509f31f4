//! Seeded damage to an input: first to its structure, so that much still decodes, then to its bytes.

use carom_shared::Dice;
use carom_shared::protocol::Encoding;
use serde_json::{Value, json};

/// MessagePack's NaN, infinity, longest array, longest map and longest text, and JSON's oddities.
const SPLICES: [&[u8]; 9] = [
    b"\xcb\x7f\xf8\0\0\0\0\0\0",
    b"\xca\x7f\x80\0\0",
    b"\xdd\xff\xff\xff\xff",
    b"\xdf\xff\xff\xff\xff",
    b"\xdb\xff\xff\xff\xff",
    b"1e999",
    b"\\ud800",
    b"[[[[",
    b"\xff",
];

/// The ends of the sheets' ranges, and what else may turn up in a cell.
#[rustfmt::skip]
const CELLS: &[&str] = &[
    "", "0", "1", "-1", "-99", "-100", "100", "2000", "3600", "9900", "20000", "1000000", "3600000", "-3600000",
    "9223372036854775807", "1e127", "1e-128", "0.0005", "1.400", "\"1,400\"", "1\u{a0}000", "\u{2212}5", "50%",
    ".", "\"", "\"a\nb\"", "\u{feff}", "\u{1b}[2J", "합계",
];

pub(crate) fn pick<'a, T>(dice: &mut Dice, items: &'a [T]) -> &'a T {
    &items[dice.below(items.len() as u32) as usize]
}

pub(crate) fn damaged(dice: &mut Dice, encoding: Encoding, words: &[&str], original: &Value) -> Vec<u8> {
    let mut message = original.clone();
    for _ in 0..=dice.below(3) {
        let mut paths = Vec::new();
        collect_paths(&message, String::new(), &mut paths);
        let donor = message.pointer(pick::<String>(dice, &paths)).unwrap().clone();
        let part = message.pointer_mut(pick::<String>(dice, &paths)).unwrap();
        damage_part(dice, part, donor, words);
    }
    damage_bytes(dice, encoding.encode(&message))
}

/// Damages the cells and rows of a CSV file, and saves it in one of the ways that spreadsheets do.
pub(crate) fn damaged_sheet(dice: &mut Dice, original: &str) -> Vec<u8> {
    let mut rows: Vec<Vec<&str>> = original.lines().map(|line| line.split(',').collect()).collect();
    for _ in 0..=dice.below(2) {
        let (at, donor) = (dice.below(rows.len() as u32) as usize, pick(dice, &rows).clone());
        let column = dice.below(rows[at].len() as u32) as usize;
        match dice.below(8) {
            0 => rows.insert(at, donor),
            1 => rows[at] = vec![""],
            2 => rows[at].truncate(column + 1),
            3 => rows[at][column] = *pick(dice, &donor),
            _ => rows[at][column] = *pick(dice, CELLS),
        }
    }
    let (separator, line_end) = (*pick(dice, &[",", ";", "\t"]), *pick(dice, &["\n", "\r\n", "\r"]));
    let text = Vec::from_iter(rows.iter().map(|row| row.join(separator))).join(line_end);
    let bytes = match dice.below(4) {
        0 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        1 => format!("\u{feff}{text}").into_bytes(),
        _ => text.into_bytes(),
    };
    damage_bytes(dice, bytes)
}

fn damage_bytes(dice: &mut Dice, mut bytes: Vec<u8>) -> Vec<u8> {
    while dice.below(5) == 0 && !bytes.is_empty() {
        let at = dice.below(bytes.len() as u32) as usize;
        match dice.below(4) {
            0 => bytes.truncate(at),
            1 => bytes[at] ^= 1 << dice.below(8),
            2 => drop(bytes.remove(at)),
            _ => {
                let splice = *pick(dice, &SPLICES);
                bytes.splice(at..bytes.len().min(at + splice.len()), splice.iter().copied());
            }
        }
    }
    bytes
}

fn collect_paths(value: &Value, path: String, paths: &mut Vec<String>) {
    for (name, field) in value.as_object().into_iter().flatten() {
        collect_paths(field, format!("{path}/{name}"), paths);
    }
    for (index, item) in value.as_array().into_iter().flatten().enumerate() {
        collect_paths(item, format!("{path}/{index}"), paths);
    }
    paths.push(path);
}

fn damage_part(dice: &mut Dice, part: &mut Value, donor: Value, words: &[&str]) {
    match (dice.below(9), part) {
        (0, part) => *part = donor,
        (1, part) => *part = pick(dice, &[json!(null), json!([]), json!({}), json!(""), json!(-1)]).clone(),
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::Array(items)) if dice.below(2) == 0 => drop(items.pop()),
        (_, Value::Array(items)) => items.extend(items.clone()),
        (_, Value::Object(fields)) => fields.retain(|_, _| dice.below(4) > 0),
        (_, part @ Value::String(_)) => {
            *part = json!(pick(dice, words));
        }
        (_, part) if part.is_f64() => {
            *part = json!(pick(dice, &[-0.0, 1e-300, 0.5, 32.75, 635.0, 1e5, 1e300, f64::MAX]))
        }
        (8, part) => *part = json!(i64::MIN >> pick(dice, &[0, 11, 32, 48, 56])),
        (2..5, part) => *part = json!(dice.below(6)),
        (_, part) => {
            *part = json!((u64::MAX >> pick(dice, &[0, 1, 11, 32, 33, 48, 56])) - u64::from(dice.below(2)))
        }
    }
}
