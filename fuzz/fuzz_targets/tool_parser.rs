//! `ToolParser`: a stream ends in the result of the whole text, and its text events join to the text.

#![no_main]

use toolxml_core::parser::{Event, Reply, Stream, Transcript};
use toolxml_core::tape::Tape;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let (settings, buffer) = toolxml_fuzz::input(data);
    let (source, (parser, finish)) = (buffer.source(), toolxml_fuzz::parser(settings));
    let mut stream = Stream::new(parser);
    let mut events = Vec::new();
    for chunk in source.units(source.all()).chunks(usize::from(settings >> 4) + 1) {
        stream.buffer.append(|units| units.extend_from_slice(chunk));
        stream.advance(parser);
        events.extend(stream.events().1);
    }
    let (_, last_events, streamed) = stream.finish(parser, finish);
    events.extend(last_events);

    let whole = parser.parse(&source, finish);
    let transcribe = |reply: &Reply| {
        let mut tape = Tape::default();
        Transcript::default().reply(&mut tape, parser, &source, reply);
        (tape.words, tape.extra)
    };
    assert_eq!(transcribe(&streamed), transcribe(&whole));

    let shown = events.iter().filter_map(|event| if let Event::Text(span) = event { Some(span) } else { None });
    assert!(shown.flat_map(|span| span.range()).eq(whole.text.iter().flat_map(|span| span.range())));
    let started = events.iter().filter(|event| matches!(event, Event::CallStart { .. })).count();
    let aborted = events.iter().filter(|event| matches!(event, Event::CallAbort { .. })).count();
    assert_eq!(started - aborted, whole.calls.len());
});
