//! Reads `{ dialect, tools, reply }` from standard input, and prints the calls that `tool-parser` finds and its time.

use std::error::Error;
use std::hint::black_box;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use openai_protocol::common::Tool;
use serde_json::{Value, json};
use tool_parser::parsers::{QwenParser, QwenXmlParser};
use tool_parser::{ToolCall, ToolParser};

/// As in `bench/measure.ts`: a round is ten batches of a millisecond, and its time is the median.
const BATCH: Duration = Duration::from_millis(1);
const BATCHES: usize = 10;

/// The crate's parsers are `async` and never wait, so no runtime is counted against them.
fn parse(parser: &dyn ToolParser, reply: &str, tools: &[Tool]) -> Vec<ToolCall> {
    match parser.parse_complete_with_tools(reply, tools).as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(Ok((_, calls))) => calls,
        other => panic!("tool-parser gave {other:?}"),
    }
}

fn microseconds(run: impl Fn()) -> f64 {
    let time = |calls: u32| {
        let start = Instant::now();
        (0..calls).for_each(|_| run());
        start.elapsed()
    };
    // The first call fills the caches of the crate's regular expressions.
    run();
    let calls = (0..32).map(|power| 1 << power).find(|&calls| time(calls) >= BATCH).unwrap_or(1);
    let mut times: Vec<_> = (0..BATCHES).map(|_| time(calls)).collect();
    times.sort();
    times[BATCHES / 2].as_secs_f64() * 1e6 / f64::from(calls)
}

fn main() -> Result<(), Box<dyn Error>> {
    let input: Value = serde_json::from_reader(std::io::stdin().lock())?;
    let parser: Box<dyn ToolParser> = match input["dialect"].as_str() {
        Some("hermes") => Box::new(QwenParser::new()),
        Some("qwen3-coder") => Box::new(QwenXmlParser::new()),
        _ => return Err("the dialect must be hermes or qwen3-coder".into()),
    };
    let tools: Vec<Tool> = serde_json::from_value(input["tools"].clone())?;
    let reply = input["reply"].as_str().ok_or("the reply must be a string")?;
    let calls: Vec<_> = parse(&*parser, reply, &tools).into_iter().map(|call| call.function).collect();
    let time = microseconds(|| drop(black_box(parse(&*parser, black_box(reply), &tools))));
    println!("{}", json!({ "calls": calls, "microseconds": time }));
    Ok(())
}
