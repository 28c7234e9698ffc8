//! Replies made of random pieces of markup from the table of dialects. `SEED` and `RUNS` make a longer search.

use std::rc::Rc;

use serde_json::Value as Json;
use toolxml_core::dialect::pieces;
use toolxml_core::parser::{Finish, Parser};
use toolxml_core::scan::utf16;

use crate::load::{Case, tool_spec};
use crate::{lines_when_streamed, lines_when_whole, read_whole};

const OTHER_PIECES: &str = "\n·\n· ·word·Use ·.·,·\"·'·{·}·[·]·(·)·<·>·=·`·```·\n```\n·<![CDATA[·]]>·<name>·</name>·<div>·</div>·<|x|>·{}·read_file";
/// What signs of a call are made of.
const SIGN_PIECES: &str = "\n· ·-·*·1.·:·<·>·[·]·(·)·{·`·\"·|·\\·工·call·name:·path·read_file·Thinking";

struct Soup {
    state: u64,
    /// Half of all picks are from a few pieces, so that openers meet their closers.
    favourites: Vec<String>,
    pieces: Vec<String>,
    parser: Rc<Parser>,
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

impl Soup {
    fn new() -> Self {
        let sets: Json = serde_json::from_str(include_str!("../../../../cases/tools.json")).unwrap();
        let tools: Vec<_> = sets["coding"].as_array().unwrap().iter().map(tool_spec).collect();
        let mut pieces = [pieces("read_file", "path"), pieces("git_status", "content")].concat();
        pieces.extend(OTHER_PIECES.split('·').cycle().take(pieces.len() / 2).map(String::from));
        pieces.extend(SIGN_PIECES.split('·').map(String::from));
        let parser = Rc::new(Parser::new(&tools, "{}").unwrap());
        Self { state: setting("SEED", 1), favourites: Vec::new(), pieces, parser }
    }

    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.state >> 33) as usize % bound
    }

    fn text(&mut self, most: usize) -> String {
        // The pieces of one dialect stand next to each other.
        let first = self.below(self.pieces.len());
        self.favourites = self.pieces.iter().cycle().skip(first).take(8).cloned().collect();
        let mut text = String::new();
        for _ in 0..=self.below(most) {
            let index = self.below(2 * self.pieces.len());
            text += self.pieces.get(index).unwrap_or(&self.favourites[index % 8]);
        }
        text
    }

    fn case(&mut self, text: &str) -> Case {
        let finish = [Finish::Unknown, Finish::Stop, Finish::Cut][self.below(3)];
        Case { id: String::new(), parser: Rc::clone(&self.parser), input: utf16(text), finish, answer: Json::Null }
    }
}

#[test]
fn any_soup_reads_alike_when_streamed() {
    let mut soup = Soup::new();
    for _ in 0..setting("RUNS", 1) * 20_000 {
        let text = soup.text(10);
        let case = soup.case(&text);
        assert_eq!(lines_when_whole(&case), lines_when_streamed(&case), "{text:?}, {:?}", case.finish);
    }
}

#[test]
fn a_bare_analysis_ends_alike_when_streamed() {
    let mut soup = Soup::new();
    for text in [
        "analysis to=-to=<think>a<|message|>",
        "analysis to=<read_file> to=functions.git_status {}",
        "analysis to=assistantcommentaryto=to=◁think▷</content>\n<|message|>to=<toolcall>",
        "analysis to=-to=<answer><function=read_file>\n<|message|><|constrain|>{}to=",
    ] {
        let case = soup.case(text);
        assert_eq!(lines_when_whole(&case), lines_when_streamed(&case), "{text:?}");
    }
}

/// Each piece is then the first and the last of some reply, where an offset is likeliest to go astray.
#[test]
fn every_short_run_of_signs_reads_alike_when_streamed() {
    let (mut soup, pieces) = (Soup::new(), SIGN_PIECES.split('·').chain([""]));
    let extend = |texts: Vec<String>, _| {
        texts.iter().flat_map(|text| pieces.clone().map(move |piece| format!("{text}{piece}"))).collect()
    };
    for text in (0..3).fold(vec![String::new()], extend) {
        let case = soup.case(&text);
        assert_eq!(lines_when_whole(&case), lines_when_streamed(&case), "{text:?}, {:?}", case.finish);
    }
}

/// A model that is stuck writes one stretch again and again. At this length, the budget that ends any parse is far
/// above this bound.
#[test]
fn a_repeated_soup_takes_linear_work() {
    const READINGS: usize = 8;
    let mut soup = Soup::new();
    for _ in 0..setting("RUNS", 1) * 2_000 {
        let (start, stretch) = (soup.text(3), soup.text(4));
        let case = soup.case(&format!("{start}{}", stretch.repeat(100)));
        let work = read_whole(&case, |reading| reading.reply.extra_work);
        assert!(work <= READINGS * case.input.len() + 1000, "{work} for {start:?} and 100 times {stretch:?}");
    }
}

#[test]
fn prose_after_a_call_is_read_once() {
    for stretch in ["{}", "a```tool_output'<b>"] {
        let case = Soup::new().case(&format!("<git_status></git_status> So {}", stretch.repeat(100)));
        let work = read_whole(&case, |reading| reading.reply.extra_work);
        assert!(work < case.input.len(), "{work} for {stretch}");
    }
}

#[test]
fn many_unclosed_values_cost_one_pass() {
    let reply = "<read_file>\n<path>a\n</read_file>\n".repeat(3_000);
    let case = Case { finish: Finish::Stop, ..Soup::new().case(&reply) };
    let (calls, work) = read_whole(&case, |reading| (reading.reply.calls.len(), reading.reply.extra_work));
    assert_eq!(calls, 3_000);
    assert!(work <= 4 * case.input.len(), "{work}");
}
