//! Compares two JSON Schemas by the values that they allow, whatever their wording and their types' names.

use serde_json::{Map, Value, json};

/// Marks a released enum whose decoder takes any value that it does not know as `Unknown`.
pub(super) const OPEN: &str = "x-open";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sender {
    /// Today's server must accept whatever a released client sends.
    Client,
    /// A released client must be able to decode whatever today's server sends.
    Server,
}

/// One form that a value may take: a schema with a single type, and no reference or choice at its top.
type Form = Map<String, Value>;

pub(super) fn breaks(sender: Sender, released: &Value, today: &Value) -> Vec<String> {
    let mut breaks = Comparison { sender, released, today }.values("", released, today);
    breaks.sort();
    breaks.dedup();
    breaks
}

/// Holds the two whole schemas, in which references are looked up.
struct Comparison<'a> {
    sender: Sender,
    released: &'a Value,
    today: &'a Value,
}

impl Comparison<'_> {
    fn values(&self, path: &str, released: &Value, today: &Value) -> Vec<String> {
        let (released, today) = (forms(self.released, released), forms(self.today, today));
        let at = |form: &Form| tag(form).map_or(path.to_owned(), |tag| format!("{path}/{tag}"));
        // Several forms may share a name, as events of the room and of the game do. The closest one counts.
        let pairs: Vec<Vec<_>> = (released.iter())
            .map(|old| {
                today.iter().map(|new| (name(old) == name(new)).then(|| self.forms(&at(old), old, new)))
            })
            .map(Iterator::collect)
            .collect();
        let mut breaks = Vec::new();
        for (old, row) in released.iter().zip(&pairs) {
            let closest = row.iter().flatten().min_by_key(|breaks| distance(path, breaks));
            breaks.extend(
                closest.cloned().unwrap_or_else(|| vec![format!("{path} can no longer be {}", name(old))]),
            );
        }
        if self.sender == Sender::Server {
            for (index, new) in today.iter().enumerate() {
                let is_tolerated =
                    released.iter().any(|old| old.contains_key(OPEN) && old["type"] == new["type"]);
                match pairs.iter().filter_map(|row| row[index].as_ref()).min_by_key(|it| distance(path, it)) {
                    Some(closest) => breaks.extend(closest.clone()),
                    None if is_tolerated => {}
                    None => {
                        breaks.push(format!("{path} can now be {}, which a release cannot decode", name(new)))
                    }
                }
            }
        }
        breaks
    }

    fn forms(&self, path: &str, old: &Form, new: &Form) -> Vec<String> {
        let mut breaks = self.limits(path, old, new);
        breaks.extend(self.fields(path, old, new));
        for keyword in ["items", "additionalProperties", "patternProperties"] {
            let (olds, news) = (elements(old, keyword), elements(new, keyword));
            if olds.len() != news.len() {
                breaks.push(format!("{path} has changed its {keyword}"));
            }
            for (old, new) in olds.into_iter().zip(news) {
                breaks.extend(self.values(&format!("{path}[]"), old, new));
            }
        }
        breaks
    }

    fn fields(&self, path: &str, old: &Form, new: &Form) -> Vec<String> {
        let mut breaks = Vec::new();
        for (field, schema) in fields(old) {
            let path = format!("{path}.{field}");
            match new.get("properties").and_then(|fields| fields.get(field)) {
                Some(today) => breaks.extend(self.values(&path, schema, today)),
                None => breaks.push(format!("{path} is gone")),
            }
        }
        let is_closed = |form: &Form| form.get("additionalProperties") == Some(&json!(false));
        for (field, _) in fields(new) {
            let complaint = match (self.sender, requires(old, field), requires(new, field)) {
                (Sender::Client, false, true) => "is now required",
                (Sender::Server, true, false) => "may now be absent",
                (Sender::Server, false, true) if is_closed(old) && fields(old).all(|(it, _)| it != field) => {
                    "is always sent, and a release refuses unknown fields there"
                }
                _ => continue,
            };
            breaks.push(format!("{path}.{field} {complaint}"));
        }
        if self.sender == Sender::Client && is_closed(new) && !is_closed(old) {
            breaks.push(format!("{path} now refuses unknown fields"));
        }
        breaks
    }

    /// What a client sends may be allowed more room, and what a server sends may take less.
    fn limits(&self, path: &str, old: &Form, new: &Form) -> Vec<String> {
        let (narrow, wide) = if self.sender == Sender::Client { (old, new) } else { (new, old) };
        let number = |form: &Form, keyword: &str| form.get(keyword).and_then(Value::as_f64);
        let is_kept = |keyword: &&str| match *keyword {
            "minimum" | "minItems" | "minLength" => number(wide, keyword) <= number(narrow, keyword),
            "maximum" | "maxItems" | "maxLength" => {
                number(wide, keyword).is_none_or(|most| number(narrow, keyword).is_some_and(|it| it <= most))
            }
            // An object's default grows with its fields, which have defaults of their own.
            "default" => old.get("default").is_none_or(|it| it.is_object() || Some(it) == new.get("default")),
            _ => old.get(*keyword) == new.get(*keyword),
        };
        let shown =
            |form: &Form, keyword: &str| form.get(keyword).map_or("none".to_owned(), Value::to_string);
        "format pattern default minimum maximum minItems maxItems minLength maxLength"
            .split(' ')
            .filter(|keyword| !is_kept(keyword))
            .map(|keyword| {
                format!("{path} had {keyword} {} and now has {}", shown(old, keyword), shown(new, keyword))
            })
            .collect()
    }
}

/// A form that has lost one of its own fields is further off than one with any number of deeper changes.
fn distance(path: &str, breaks: &[String]) -> (usize, usize) {
    let is_own_field = |it: &&String| it.ends_with(" is gone") && it[path.len()..].matches('.').count() == 1;
    (breaks.iter().filter(is_own_field).count(), breaks.len())
}

/// Every form that `schema` allows.
fn forms(root: &Value, schema: &Value) -> Vec<Form> {
    let Some(mut own) = schema.as_object().cloned() else {
        return if schema == true { vec![Form::new()] } else { Vec::new() };
    };
    own.remove("definitions");
    let mut take = |keyword: &str| match own.remove(keyword) {
        Some(Value::Array(list)) => list,
        single => Vec::from_iter(single),
    };
    // A form takes one option from each of these.
    let mut choices: Vec<Vec<Form>> = take("allOf").iter().map(|part| forms(root, part)).collect();
    for reference in take("$ref") {
        choices.push(forms(root, root.pointer(&reference.as_str().unwrap()[1..]).unwrap()));
    }
    for keyword in ["oneOf", "anyOf"] {
        choices.push(take(keyword).iter().flat_map(|option| forms(root, option)).collect());
    }
    for (keyword, single) in [("type", "type"), ("enum", "const")] {
        choices
            .push(take(keyword).into_iter().map(|it| Form::from_iter([(single.to_owned(), it)])).collect());
    }
    choices.iter().filter(|options| !options.is_empty()).fold(vec![own], |forms, options| {
        forms.iter().flat_map(|form| options.iter().map(|option| merged(form, option))).collect()
    })
}

fn merged(form: &Form, other: &Form) -> Form {
    let mut form = form.clone();
    for (keyword, value) in other.clone() {
        match (form.get_mut(&keyword), value) {
            (Some(Value::Object(fields)), Value::Object(more)) => fields.extend(more),
            (Some(Value::Array(required)), Value::Array(more)) => required.extend(more),
            (_, value) => drop(form.insert(keyword, value)),
        }
    }
    form
}

/// What tells a form from the others of its value: its constant, its tag or its type.
fn name(form: &Form) -> String {
    match (form.get("const"), tag(form), form.get("type")) {
        (Some(constant), ..) => constant.to_string(),
        (_, Some(tag), _) => format!("of type \"{tag}\""),
        (.., Some(Value::String(kind))) => kind.clone(),
        _ => "anything".to_owned(),
    }
}

fn tag(form: &Form) -> Option<&str> {
    form.get("properties")?.get("type")?.get("const")?.as_str()
}

fn fields(form: &Form) -> impl Iterator<Item = (&String, &Value)> {
    form.get("properties").and_then(Value::as_object).into_iter().flatten()
}

fn requires(form: &Form, field: &str) -> bool {
    form.get("required").and_then(Value::as_array).is_some_and(|required| required.contains(&json!(field)))
}

/// The schemas of a list's, a tuple's or a map's elements.
fn elements<'a>(form: &'a Form, keyword: &str) -> Vec<&'a Value> {
    match form.get(keyword) {
        Some(Value::Object(patterns)) if keyword == "patternProperties" => patterns.values().collect(),
        Some(Value::Array(tuple)) => tuple.iter().collect(),
        Some(schema @ Value::Object(_)) => vec![schema],
        _ => Vec::new(),
    }
}
