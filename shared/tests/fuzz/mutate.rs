//! Seeded damage to a message: first to its structure, so that much still decodes, then to its bytes.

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

pub(crate) fn pick<'a, T>(dice: &mut Dice, items: &'a [T]) -> &'a T {
    &items[dice.below(items.len() as u32) as usize]
}

pub(crate) fn damaged(dice: &mut Dice, encoding: Encoding, original: &Value) -> Vec<u8> {
    let mut message = original.clone();
    for _ in 0..=dice.below(3) {
        let mut paths = Vec::new();
        collect_paths(&message, String::new(), &mut paths);
        let donor = message.pointer(pick::<String>(dice, &paths)).unwrap().clone();
        let part = message.pointer_mut(pick::<String>(dice, &paths)).unwrap();
        damage_part(dice, part, donor);
    }
    let mut bytes = encoding.encode(&message);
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

fn damage_part(dice: &mut Dice, part: &mut Value, donor: Value) {
    match (dice.below(8), part) {
        (0, part) => *part = donor,
        (1, part) => *part = pick(dice, &[json!(null), json!([]), json!({}), json!(""), json!(-1)]).clone(),
        (_, Value::Bool(flag)) => *flag = !*flag,
        (_, Value::Array(items)) if dice.below(2) == 0 => drop(items.pop()),
        (_, Value::Array(items)) => items.extend(items.clone()),
        (_, Value::Object(fields)) => fields.retain(|_, _| dice.below(4) > 0),
        (_, part @ Value::String(_)) => {
            let words =
                ["1", "4", "2v2", "three-cushion", "large", "yellow", "red2", "pass", "take-back", "가\n"];
            *part = json!(pick(dice, &words));
        }
        (_, part) if part.is_f64() => {
            *part = json!(pick(dice, &[-0.0, 1e-300, 32.75, 635.0, 1e300, f64::MAX]))
        }
        (2..5, part) => *part = json!(dice.below(6)),
        (_, part) => {
            *part = json!((u64::MAX >> pick(dice, &[0, 1, 11, 32, 33, 48, 56])) - u64::from(dice.below(2)))
        }
    }
}
