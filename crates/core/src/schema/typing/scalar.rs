//! Strings, numbers, booleans and null, and the `enum` and bounds of any value.

use super::{Site, Typer, stretch};
use crate::issue::{Code, Issue};
use crate::scan::coerce_primitive;
use crate::scan::json::json_number;
use crate::scan::{
    MAX_EXACT_INTEGER, Span, Text, Value, decode_entities, loses_digits, read_number, utf16, without_separators,
};
use crate::schema::choices::Choices;
use crate::schema::names::ends_in_word;
use crate::schema::node::{Kind, Shape};
use crate::schema::placeholder::placeholder;
use crate::vocabulary::{CONTENT_WORDS, NULL_WORDS, PATH_WORDS};

impl<'a> Typer<'a> {
    pub(super) fn spells_null(&self, span: Span) -> bool {
        is_null_word(self.source.units(self.source.trim(span)))
    }

    /// Rule 4. Backticks, a fence or `<value>` around a string may be its own, so they stay. No path has backticks.
    pub(super) fn check_wrapping(&mut self, text: &Text, site: Site) {
        let units = text.units(&self.source);
        let is_named = |words: &[&str]| words.iter().any(|word| ends_in_word(site.name, word));
        let is_in = |open: &str, close: &str| {
            let (open, close) = (utf16(open), utf16(close));
            let inside = units
                .strip_suffix(&[0x0A])
                .unwrap_or(units)
                .strip_prefix(&open[..])
                .and_then(|rest| rest.strip_suffix(&close[..]));
            inside.is_some_and(|inside| !inside.is_empty() && !inside.windows(close.len()).any(|part| part == close))
        };
        let code = match units.first() {
            Some(0x60 | 0x3C) if units.contains(&0x0A) && !is_in("```", "\n```") => return,
            Some(0x60) if is_in("`", "`") || is_in("``", "``") || is_in("```", "```") => match () {
                () if is_named(PATH_WORDS) && !units.contains(&0x0A) => Code::PathInBackticks,
                () if units.contains(&0x0A) && !is_named(CONTENT_WORDS) => return,
                () => Code::WrappedValue,
            },
            Some(0x3C) if is_in("<value>", "</value>") => Code::WrappedValue,
            _ => return,
        };
        self.issues.push(Issue::new(code, site.span));
    }

    /// Rule 4: a string is raw.
    pub(super) fn scalar_from_text(&mut self, shape: &'a Shape, span: Span, site: Site) -> Value {
        let string = || if site.decodes_entities { decode_entities(&self.source, span) } else { Text::Span(span) };
        let trimmed = self.source.trim(span);
        let word = self.source.bytes(trimmed);
        match shape.kind {
            Kind::String => Value::String(string()),
            Kind::Any => match coerce_primitive(&self.source, span, self.max_depth) {
                Value::String(Text::Span(whole)) if whole == span => Value::String(string()),
                // JSON does not take every spelling of a number, and the digits may be written out again.
                Value::Number(..) => self.number_from_text(shape, trimmed, site),
                value @ (Value::Null | Value::Bool(_)) => value,
                value => self.untyped_json(shape, &value, span, site),
            },
            Kind::Null if self.spells_null(span) => Value::Null,
            Kind::Boolean if word.eq_ignore_ascii_case(b"true") => Value::Bool(true),
            Kind::Boolean if word.eq_ignore_ascii_case(b"false") => Value::Bool(false),
            Kind::Integer | Kind::Number => self.number_from_text(shape, trimmed, site),
            _ => self.wrong_type(shape, site),
        }
    }

    fn number_from_text(&mut self, shape: &'a Shape, span: Span, site: Site) -> Value {
        let written = self.source.bytes(span);
        if let Some(digits) = written.contains(&b'_').then(|| without_separators(written)).flatten() {
            let digits: Vec<u16> = digits.into_iter().map(u16::from).collect();
            self.issues.push(Issue::new(Code::DigitSeparator, span).fix(&*digits));
            return self.converted(shape, &digits.into(), site);
        }
        let unsigned = written.strip_prefix(b"-").or_else(|| written.strip_prefix(b"+")).unwrap_or(written);
        let is_whole = !unsigned.is_empty() && unsigned.iter().all(u8::is_ascii_digit);
        let whole = || str::from_utf8(written).ok().filter(|_| is_whole)?.parse().ok();
        let Some(number) = read_number(written).or_else(whole) else { return self.wrong_type(shape, site) };
        if matches!(unsigned, [b'0', _, ..] if unsigned[1] != b'.') || written[0] == b'+' {
            self.stretch += stretch::CONVERTED;
        } else if is_whole {
            return self.number(shape, number, Text::Span(span), site);
        }
        self.weigh_digits(number, written);
        self.misfit(shape, number, &Text::Span(span), site)
            .unwrap_or_else(|| self.number(shape, number, format!("{number:?}").trim_end_matches(".0").into(), site))
    }

    /// A number from the JSON reader, which may be spelt as in Python: `1_000`, `.5`, `0x1F`.
    pub(super) fn json_number(&mut self, shape: &Shape, number: f64, digits: &Text, site: Site) -> Value {
        let units = digits.units(&self.source);
        if units.iter().all(|unit| (0x30..=0x39).contains(unit)) {
            return self.number(shape, number, digits.clone(), site);
        }
        let plain = String::from_utf16_lossy(units).replace('_', "");
        self.weigh_digits(number, plain.as_bytes());
        let digits = if json_number(plain.as_bytes()).is_some() { plain } else { number.to_string() };
        self.number(shape, number, digits.as_str().into(), site)
    }

    /// Where a string is allowed too, `1.10` and a long decimal are strings, since a number would drop digits.
    fn weigh_digits(&mut self, number: f64, written: &[u8]) {
        let is_decimal = written.contains(&b'.') && !written.iter().any(|byte| byte.eq_ignore_ascii_case(&b'e'));
        if self.trials > 0 && is_decimal && number.to_string().as_bytes() != written {
            self.stretch += stretch::DROPS_DIGITS;
        }
    }

    fn number(&mut self, shape: &Shape, number: f64, digits: Text, site: Site) -> Value {
        self.misfit(shape, number, &digits, site).unwrap_or(Value::Number(number, digits))
    }

    /// The placeholder for a number that has lost digits, or has a fraction where the schema wants none.
    fn misfit(&mut self, shape: &Shape, number: f64, digits: &Text, site: Site) -> Option<Value> {
        let digits = digits.units(&self.source);
        if is_inexact(shape, number, digits) {
            return Some(self.fault(Code::LosesDigits, site, ""));
        }
        let is_fraction = shape.kind == Kind::Integer && (number.fract() != 0.0 || has_fraction(digits));
        is_fraction.then(|| self.wrong_type(shape, site))
    }

    pub(super) fn constrain(&mut self, shape: &Shape, value: Value, site: Site) -> Value {
        if let Some(choices) = &shape.choices {
            return self.choose(choices, value, site);
        }
        match shape.broken_bound(&self.source, &value) {
            Some(bound) => self.fault(Code::OutOfRange, site, &format!("{} {}", bound.keyword, bound.limit)),
            None => value,
        }
    }

    /// The choice that `value` is, or the only one that it is in another letter case.
    fn choose(&mut self, choices: &Choices, value: Value, site: Site) -> Value {
        match choices.find(&self.source, &value) {
            Some((choice @ Value::Object(..), _)) => choice.clone(),
            Some((_, true)) => value,
            Some((choice, false)) => {
                self.stretch += stretch::CONVERTED;
                choice.clone()
            }
            None => {
                // Only the first issues of a call are listed, and a list of choices costs more than its search.
                let detail = if self.issues.is_full() { Vec::new() } else { choices.listed(&self.source) };
                self.issues.push(Issue::new(Code::NotInEnum, site.span).detail(detail));
                placeholder(site.name)
            }
        }
    }
}

pub(super) fn is_null_word(text: &[u16]) -> bool {
    NULL_WORDS.iter().any(|word| word.encode_utf16().eq(text.iter().copied()))
}

/// A number with a point or an exponent is taken to be approximate, unless the schema wants an integer.
fn is_inexact(shape: &Shape, number: f64, digits: &[u16]) -> bool {
    let significant = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or(text);
        mantissa.replace(['.', '-', '+'], "").trim_matches('0').to_owned()
    };
    loses_digits(number, digits)
        || shape.kind == Kind::Integer
            && number.abs() >= MAX_EXACT_INTEGER
            && significant(&String::from_utf16_lossy(digits)) != significant(&format!("{number:e}"))
}

/// By its digits, since a fraction can be too small for a float to keep.
fn has_fraction(digits: &[u16]) -> bool {
    let fraction = digits.iter().skip_while(|&&unit| unit != u16::from(b'.')).skip(1);
    fraction.clone().any(|&unit| unit != u16::from(b'0')) && fraction.clone().all(|unit| (0x30..=0x39).contains(unit))
}
