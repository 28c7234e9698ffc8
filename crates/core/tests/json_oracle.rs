//! Holds the JSON reader against `serde_json`: both JSON grammars read valid JSON to the same value, and what the
//! repairing one reads without taking a liberty is valid JSON.
//!
//! Known differences: the reader keeps lone surrogates and numbers past `f64`, as JavaScript
//! does, and takes Unicode spaces between tokens. By rule 7, the repairing one refuses `"\frac"` and `"C:\temp"`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value as Json;
use toolxml_core::scan::json::{Grammar, JsonErrorKind, JsonReader, read_json};
use toolxml_core::scan::{Buffer, MAX_DEPTH, Source, Text, Value, utf16};

fn to_json(source: &Source, value: &Value) -> Json {
    let string = |text: &Text| String::from_utf16_lossy(text.units(source));
    match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number, _) => (*number).into(),
        Value::String(text) => string(text).into(),
        Value::Array(items) => items.iter().map(|item| to_json(source, item)).collect(),
        Value::Object(members, _) => members.iter().map(|m| (string(&m.key), to_json(source, &m.value))).collect(),
    }
}

/// `serde_json` tells `1` from `1.0`. JavaScript does not.
fn with_floats(json: Json) -> Json {
    match json {
        Json::Number(number) => number.as_f64().into(),
        Json::Array(items) => items.into_iter().map(with_floats).collect(),
        Json::Object(members) => members.into_iter().map(|(key, value)| (key, with_floats(value))).collect(),
        other => other,
    }
}

fn oracle(text: &str) -> Option<Json> {
    serde_json::from_str(text).ok().map(with_floats)
}

/// Whether the repairing grammar refuses a string for a letter's escape that may be meant as written.
fn has_two_readings(text: &str, source: &Source) -> bool {
    let Ok(Err(error)) = JsonReader::new(0, Grammar::Repairing, MAX_DEPTH).resume(source) else { return false };
    matches!(error.kind, JsonErrorKind::WordEscape | JsonErrorKind::UnescapedPath)
        && [r"\b", r"\f", r"\n", r"\r", r"\t"].iter().any(|escape| text.contains(escape))
}

/// Valid JSON in its many spellings. Numbers are short, so that `serde_json` rounds them exactly.
fn json_text() -> impl Strategy<Value = String> {
    const STRING: &str = r#""([a'<,:{}\[\] é木🌲]|\\["\\/bfnrt]|\\u00[0-9a-fA-F]{2}|\\ud83c\\udf32){0,6}""#;
    const NUMBER: &str = r"-?(0|[1-9][0-9]{0,6})(\.[0-9]{1,4})?([eE][+-]?0?[0-9])?";
    const SPACE: &str = "[ \t\r\n]{0,2}";
    prop_oneof!["null|true|false", NUMBER, STRING].prop_recursive(4, 24, 4, |value| {
        let item = (SPACE, value, SPACE).prop_map(|(before, value, after)| format!("{before}{value}{after}")).boxed();
        let member = (SPACE, STRING, item.clone()).prop_map(|(space, key, item)| format!("{space}{key}{space}:{item}"));
        prop_oneof![
            prop::collection::vec(item, 0..4).prop_map(|items| format!("[{}]", items.join(","))),
            prop::collection::vec(member, 0..4).prop_map(|members| format!("{{{}}}", members.join(","))),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(std::env::var("SEED").map_or(2, |seed| seed.parse().unwrap())),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn valid_json_reads_alike(text in json_text()) {
        let buffer = Buffer::new(&utf16(&text));
        let (source, expected) = (buffer.source(), oracle(&text));
        prop_assert!(expected.is_some());
        for grammar in [Grammar::Lenient, Grammar::Repairing] {
            prop_assume!(grammar == Grammar::Lenient || !has_two_readings(&text, &source));
            let value = read_json(&source, source.all(), grammar, MAX_DEPTH);
            prop_assert_eq!(&value.map(|value| to_json(&source, &value)), &expected, "{:?}", grammar);
        }
    }

    #[test]
    fn damaged_json_is_refused_or_its_liberty_is_recorded(
        text in json_text(),
        place in any::<prop::sample::Index>(),
        removed in 0..2_usize,
        inserted in r#"[\[\]{},:"'\\.+\-0a\n]?"#,
    ) {
        let mut characters: Vec<char> = text.chars().collect();
        let at = place.index(characters.len());
        characters.splice(at..at + removed, inserted.chars());
        let text: String = characters.into_iter().collect();
        let is_known_difference = serde_json::from_str::<Json>(&text)
            .is_err_and(|error| ["surrogate", "hex escape", "out of range"].iter().any(|cause| error.to_string().contains(cause)));
        prop_assume!(!is_known_difference);

        let buffer = Buffer::new(&utf16(&text));
        let (source, mut reader) = (buffer.source(), JsonReader::new(0, Grammar::Repairing, MAX_DEPTH));
        prop_assume!(!has_two_readings(&text, &source));
        let value = reader.resume(&source).unwrap().ok();
        let is_strict = reader.liberties.is_empty() && source.skip_space(reader.position()) == Ok(source.len());
        prop_assert_eq!(value.is_some() && is_strict, oracle(&text).is_some(), "{}", text);
    }
}
