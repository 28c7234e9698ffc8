//! Runs every case of `cases/`: the policy holds, streaming changes nothing, and any other change of behaviour is a
//! diff in `snapshots/`. `INSTA_UPDATE=always cargo test --test cases` records one.

mod events;
mod load;
mod reading;
mod soup;

use events::Timeline;
use load::{Case, case_files};
use reading::Reading;
use serde_json::Value as Json;
use toolxml_core::parser::Stream;
use toolxml_core::scan::Buffer;

fn read_whole<T>(case: &Case, look: impl Fn(&Reading) -> T) -> T {
    let buffer = Buffer::new(&case.input);
    let source = buffer.source();
    look(&Reading { parser: &case.parser, reply: case.parser.parse(&source, case.finish), source })
}

fn lines_when_whole(case: &Case) -> String {
    read_whole(case, |reading: &Reading| reading.lines())
}

/// The reply unit by unit: its lines, and the timeline of its events.
fn read_streamed(case: &Case) -> (String, Timeline) {
    let (mut stream, mut timeline) = (Stream::new(&case.parser), Timeline::default());
    for (at, &unit) in case.input.iter().enumerate() {
        stream.buffer.append(|units| units.push(unit));
        stream.advance(&case.parser);
        stream.events().1.for_each(|event| timeline.add(at, &event));
    }
    let (buffer, events, reply) = stream.finish(&case.parser, case.finish);
    for event in &events {
        timeline.add(case.input.len(), event);
    }
    (Reading { parser: &case.parser, source: buffer.source(), reply }.lines(), timeline)
}

fn lines_when_streamed(case: &Case) -> String {
    read_streamed(case).0
}

/// Equality as in JavaScript, where `1.0` is `1`.
fn same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Json::Object(a), Json::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same(a, b)))
        }
        _ => a == b,
    }
}

fn is_right(answer: &Json, reading: &Reading) -> bool {
    let (calls, expected) = (reading.calls(), answer["calls"].as_array().expect("a case has calls"));
    let are_first_calls = calls.len() <= expected.len() && calls.iter().zip(expected).all(|(a, b)| same(a, b));
    if answer["orRetry"] == true && reading.outcome() == "retry" {
        return are_first_calls;
    }
    are_first_calls
        && calls.len() == expected.len()
        && answer["outcome"] == reading.outcome()
        && answer["text"].as_str().is_none_or(|text| text == reading.text().trim())
}

/// Fails with the faults of all cases at once.
fn assert_no_case(fault_of: impl Fn(&Case) -> Option<String>) {
    let describe = |case: Case| Some(format!("{}: {}\n{}", case.id, case.answer["input"], fault_of(&case)?));
    let faults: Vec<_> = case_files().into_iter().flat_map(|file| file.cases).filter_map(describe).collect();
    assert!(faults.is_empty(), "{} cases fail\n\n{}", faults.len(), faults.join("\n\n"));
}

#[test]
fn every_case_gets_its_answer() {
    assert_no_case(|case| {
        let answer = &case.answer;
        let fault =
            || format!("expected: {} {}\nfound: {}", answer["outcome"], answer["calls"], lines_when_whole(case));
        (!read_whole(case, |reading| is_right(answer, reading))).then(fault)
    });
}

#[test]
fn every_case_reads_alike_when_streamed_by_single_units() {
    assert_no_case(|case| {
        let (whole, streamed) = (lines_when_whole(case), lines_when_streamed(case));
        (whole != streamed).then(|| format!("whole: {whole}\nstreamed: {streamed}"))
    });
}

#[test]
fn every_case_reads_as_recorded() {
    for file in case_files() {
        let entry = |case: &Case| format!("{}: {}\n  events{}", case.id, lines_when_whole(case), read_streamed(case).1);
        let entries: Vec<_> = file.cases.iter().map(entry).collect();
        insta::with_settings!({ snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(file.name, entries.join("\n"));
        });
    }
}
