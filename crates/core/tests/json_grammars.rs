//! The grammars beyond JSON: each text gives one reading, whole or a unit at a time.

use toolxml_core::scan::json::{Grammar, JsonReader, Style, read_json, write_json};
use toolxml_core::scan::{Buffer, MAX_DEPTH, Source, Value, utf16};

const TOKEN: &str = "<|\"|>";
const GEMMA: Grammar = Grammar::TokenQuoted(TOKEN);

fn written(source: &Source, value: &Value, style: Style) -> String {
    let mut text = Vec::new();
    write_json(&mut text, source, value, style);
    String::from_utf16_lossy(&text)
}

/// The value as JSON with the liberties taken, or the kind of error.
fn reading(text: &str, grammar: Grammar, is_streamed: bool) -> String {
    let (units, mut reader) = (utf16(text), JsonReader::new(0, grammar, MAX_DEPTH));
    let buffer = Buffer::new(&units);
    for end in (0..units.len()).filter(|_| is_streamed) {
        let _ = reader.outcome(&buffer.source().up_to(end).as_partial());
    }
    if let Err(error) = reader.outcome(&buffer.source()).unwrap() {
        return format!("{:?}", error.kind);
    }
    let json = written(&buffer.source(), &reader.take_value().unwrap(), Style::Json);
    reader.liberties.iter().fold(json, |text, (liberty, ..)| format!("{text} {liberty:?}"))
}

fn check(grammar: Grammar, rows: &[(&str, &str)]) {
    for (text, expected) in rows {
        let text = text.replace('§', TOKEN);
        for is_streamed in [false, true] {
            assert_eq!(reading(&text, grammar, is_streamed), *expected, "{text}");
        }
    }
}

#[test]
fn reads_strings_between_tokens() {
    check(
        GEMMA,
        &[
            (
                "{a:§x, \"y\"}\\n§,n:-2.5,ok:true,l:[§§,1],o:{§k k§:null}}",
                r#"{"a": "x, \"y\"}\\n", "n": -2.5, "ok": true, "l": ["", 1], "o": {"k k": null}}"#,
            ),
            ("{ a : §<|§ , \"b\": \"x\\ny\" }", r#"{"a": "<|", "b": "x\ny"}"#),
            ("{city:New York,unit:celsius}", r#"{"city": "New York", "unit": "celsius"} BareString BareString"#),
            ("{a:True,}", r#"{"a": true} PythonLiteral TrailingComma"#),
            ("{a:Hi there, note:x}", "UnquotedString"),
            ("{a:1 b:2}", "UnquotedString"),
            ("{a:x§,b:1}", "UnquotedString"),
            ("{a:§x,b:§y§}", "Unexpected"),
            ("{a:§x<|", "Ended"),
            ("{a:<|\"", "Ended"),
            ("{a:cels", "Ended"),
        ],
    );
}

#[test]
fn a_preview_never_shows_half_a_token() {
    let text = format!("{{a:{TOKEN}x<|y{TOKEN}}}");
    let (buffer, mut reader) = (Buffer::new(&utf16(&text)), JsonReader::new(0, GEMMA, MAX_DEPTH));
    let mut previews = Vec::new();
    for end in 0..text.len() {
        let source = buffer.source().up_to(end).as_partial();
        assert!(reader.resume(&source).is_err());
        previews.extend(reader.open_string(&source).map(String::from_utf16_lossy));
    }
    previews.dedup();
    assert_eq!(previews, ["", "x", "x<|y"]);
}

#[test]
fn writes_strings_between_tokens() {
    let buffer = Buffer::new(&utf16(r#"{"a": "x\ny", "b c": [1, "<escape>"]}"#));
    let source = buffer.source();
    let value = read_json(&source, source.all(), Grammar::Lenient, MAX_DEPTH).unwrap();
    let text = written(&source, &value, Style::TokenQuoted("<escape>"));
    assert_eq!(text, "{a:<escape>x\ny<escape>,<escape>b c<escape>:[1,\"<escape>\"]}");
    assert_eq!(reading(&text, Grammar::TokenQuoted("<escape>"), true), written(&source, &value, Style::Json));
}

#[test]
fn reads_python_calls() {
    check(
        Grammar::Python,
        &[
            (
                "a.b\\_c (d\\_e = -1_0, # why\n f=(.5, ('x'), (1,)),)",
                r#"{"name": "a.b\\_c", "arguments": {"d\\_e": -1_0, "f": [.5, "x", [1]]}}"#,
            ),
            (
                "[f(a=dict(b=true, c={'d': None}))]",
                r#"[{"name": "f", "arguments": {"a": {"b": true, "c": {"d": null}}}}]"#,
            ),
            ("f({'a': 1},)", r#"{"name": "f", "positional": {"a": 1}}"#),
            ("f({'a': 1}, b=2)", "Positional"),
            ("f('front')", "Positional"),
            ("f(a=1, [2])", "Positional"),
            ("f(a=b)", "Variable"),
            ("f(a=[b.c])", "Variable"),
            ("f(a=2 * 3)", "Expression"),
            ("f(a=1+2)", "Expression"),
            ("f(a=g(b=1))", "Expression"),
            ("f(a=f'{b}')", "Expression"),
            ("f(a=dict(b))", "Expression"),
            ("f(**a)", "Expression"),
            ("f(a=1 b=2)", "InvalidPython"),
            ("f(a='it's')", r#"{"name": "f", "arguments": {"a": "it's"}} BareQuote"#),
            ("f(a='its' x')", "InvalidPython"),
            ("f(a=Tru", "Ended"),
            ("f('a", "Ended"),
        ],
    );
}

#[test]
fn repairs_comments_and_python_forms_in_json() {
    check(
        Grammar::Repairing,
        &[
            ("{/* a */\"a\": \"x\" // b\n, # c\n}", r#"{"a": "x"} Comment Comment Comment TrailingComma"#),
            (r#"{"a": "<a href="//x">"}"#, r#"{"a": "<a href=\"//x\">"} BareQuote"#),
            (r#"[("a", "b"), ("c")]"#, r#"[["a", "b"], "c"] Tuple Tuple Parenthesis Parenthesis"#),
            ("[\"\"\"a \"b\"\nc\"\"\", \"\"]", r#"["a \"b\"\nc", ""] TripleQuotes"#),
            ("[1_000]", "[1_000] DigitSeparator"),
            ("[2024_01]", "Unexpected"),
            ("[#fff\n]", "Unexpected"),
            ("[1 /* a", "Ended"),
        ],
    );
}

#[test]
fn tells_a_windows_path_from_text_that_means_its_escapes() {
    let paths = [
        r"C:\temp\new.txt",
        r"c:\temp",
        r"D:\new",
        r"cd C:\temp && dir",
        r"copy a Z:\backup",
        r"G:\nice trip\table.csv",
        r"C:\new folder",
        r"src\test\foo.py",
        r".\tools",
        r"type F:\names.txt",
    ];
    for path in paths {
        assert_eq!(reading(&format!("\"{path}\""), Grammar::Repairing, false), "UnescapedPath", "{path}");
    }
    let texts = [
        r"Q:\nWhy?",
        r"Q:\nwhy",
        r"if x:\n\tgo()",
        r"if x:\nreturn",
        r"Plan C:\nrun it",
        r"a:\n  b: 1",
        r"x:\ty",
        r"C:\r\nD:",
        r"A:\tyes\nB:\tno\nC:\tmaybe",
        r"a.txt\nb.txt",
        r"dist\nerror.log",
        r"id\tname",
        r"C:\\temp\nnext",
    ];
    for text in texts.map(|text| format!("\"{text}\"")) {
        assert_eq!(reading(&text, Grammar::Repairing, false), text);
    }
    assert_eq!(reading(r#""C:\u0009emp""#, Grammar::Repairing, false), r#""C:\u0009emp""#);
}
