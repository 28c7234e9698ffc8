//! Every fault that the parser can report. These are facts only: `lib/parser/issues.ts` words them.

use crate::scan::{Span, Text};

/// An issue quotes at most this much of the reply.
pub const MAX_QUOTE: usize = 200;

/// What a fault means for its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Worth telling, but nothing was changed.
    Note,
    Repair,
    /// The call is not safe to run.
    Retry,
}

/// Each group gives its effect and severity. Each row gives a code's name, type and confidence.
macro_rules! codes {
    ($($effect:ident, $severity:literal { $($code:ident = $name:literal, $kind:literal, $confidence:literal;)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($($code,)*)* }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$code,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Self::$code => $name,)*)* }
            }

            pub fn effect(self) -> Effect {
                match self { $($(Self::$code)|* => Effect::$effect,)* }
            }

            /// The type, the severity and the confidence.
            fn rating(self) -> (&'static str, &'static str, f64) {
                match self { $($(Self::$code => ($kind, $severity, $confidence),)*)* }
            }
        }
    };
}

codes! {
    Note, "low" {
        UnknownArgument = "unknown_argument", "unknown_name", 0.5;
        WrappedValue = "wrapped_value", "invalid_value", 0.5;
        MadeUpResult = "made_up_result", "ambiguous_call", 0.9;
        QuotedCall = "quoted_call", "ambiguous_call", 0.8;
    }
    Repair, "low" {
        SpaceInTag = "space_in_tag", "extra_whitespace", 1.0;
        NameSpelling = "name_spelling", "unknown_name", 0.95;
        JsonStringArguments = "json_string_arguments", "malformed_json", 1.0;
        CommentBetweenArguments = "comment_between_arguments", "malformed_nesting", 1.0;
        DigitSeparator = "digit_separator", "invalid_value", 1.0;
        JsonFenced = "json_fenced", "malformed_json", 1.0;
    }
    Repair, "medium" {
        UnclosedCall = "unclosed_call", "missing_closing_tag", 0.95;
        UnclosedArgument = "unclosed_argument", "missing_closing_tag", 0.8;
        UnclosedWrapper = "unclosed_wrapper", "missing_closing_tag", 0.95;
        MismatchedClosingTag = "mismatched_closing_tag", "missing_closing_tag", 0.85;
        StrayClosingTag = "stray_closing_tag", "malformed_nesting", 0.9;
        SwappedClosingTags = "swapped_closing_tags", "malformed_nesting", 0.85;
        MissingOpeningTag = "missing_opening_tag", "malformed_nesting", 0.9;
        DoubledTag = "doubled_tag", "malformed_nesting", 0.9;
        NeedlessContainer = "needless_container", "malformed_nesting", 0.9;
        DamagedMarker = "damaged_marker", "malformed_nesting", 0.9;
        BareText = "bare_text", "incomplete_param", 0.7;
        JsonQuotes = "json_quotes", "malformed_json", 0.85;
        JsonBareKey = "json_bare_key", "malformed_json", 1.0;
        JsonTrailingComma = "json_trailing_comma", "malformed_json", 1.0;
        JsonRawLineBreak = "json_raw_line_break", "malformed_json", 1.0;
        JsonPythonLiteral = "json_python_literal", "malformed_json", 1.0;
        JsonLoneBackslash = "json_lone_backslash", "malformed_json", 0.85;
        JsonUnclosed = "json_unclosed", "malformed_json", 0.8;
        JsonComment = "json_comment", "malformed_json", 1.0;
        JsonSurplusBracket = "json_surplus_bracket", "malformed_json", 0.9;
        JsonJoined = "json_joined", "malformed_json", 0.85;
        ExtraEnvelope = "extra_envelope", "malformed_nesting", 0.9;
        CallInName = "call_in_name", "malformed_nesting", 0.9;
        SplitList = "split_list", "invalid_value", 0.7;
        EmptyArgument = "empty_argument", "invalid_value", 0.8;
    }
    Retry, "high" {
        CutOff = "cut_off", "incomplete_param", 1.0;
        UnfinishedValue = "unfinished_value", "missing_closing_tag", 1.0;
        UnfinishedCall = "unfinished_call", "incomplete_param", 0.9;
        AmbiguousValueEnd = "ambiguous_value_end", "missing_closing_tag", 0.9;
        LeftoverClosingTag = "leftover_closing_tag", "malformed_nesting", 0.8;
        InsideUnknownElement = "inside_unknown_element", "malformed_nesting", 0.7;
        UnopenedCall = "unopened_call", "malformed_nesting", 0.7;
        LoneOpeningTag = "lone_opening_tag", "malformed_nesting", 0.8;
        LooseText = "loose_text", "malformed_nesting", 0.9;
        CallBetweenProse = "call_between_prose", "ambiguous_call", 0.6;
        FencedCallBeforeCall = "fenced_call_before_call", "ambiguous_call", 0.6;
        UnclosedReasoning = "unclosed_reasoning", "missing_closing_tag", 0.7;
        UnknownTool = "unknown_tool", "unknown_name", 1.0;
        MissingToolName = "missing_tool_name", "incomplete_param", 0.9;
        ToolDefinition = "tool_definition", "ambiguous_call", 0.9;
        MissingArgument = "missing_argument", "incomplete_param", 1.0;
        MisspeltArgument = "misspelt_argument", "unknown_name", 0.8;
        ForbiddenArgument = "forbidden_argument", "unknown_name", 1.0;
        ConflictingValues = "conflicting_values", "invalid_value", 1.0;
        WrongType = "wrong_type", "invalid_value", 1.0;
        NotInEnum = "not_in_enum", "invalid_value", 1.0;
        OutOfRange = "out_of_range", "invalid_value", 1.0;
        LosesDigits = "loses_digits", "invalid_value", 1.0;
        Placeholder = "placeholder", "incomplete_param", 1.0;
        InvalidJson = "invalid_json", "malformed_json", 1.0;
        AmbiguousBackslash = "ambiguous_backslash", "malformed_json", 0.9;
        AmbiguousBracket = "ambiguous_bracket", "malformed_json", 0.9;
        TooDeep = "too_deep", "malformed_nesting", 1.0;
        TooComplex = "too_complex", "malformed_nesting", 1.0;
        UnreadableCall = "unreadable_call", "malformed_nesting", 0.8;
        UnknownMarkers = "unknown_markers", "ambiguous_call", 0.7;
        CallOnlyInReasoning = "call_only_in_reasoning", "ambiguous_call", 0.8;
        CallAfterList = "call_after_list", "malformed_nesting", 0.9;
        RepeatedCall = "repeated_call", "ambiguous_call", 0.9;
        MarkupInValue = "markup_in_value", "missing_closing_tag", 0.9;
        SecondObject = "second_object", "malformed_json", 0.9;
        ArgumentAfterCall = "argument_after_call", "malformed_nesting", 0.9;
        TextAfterCall = "text_after_call", "malformed_nesting", 0.8;
        AnswerBesideCall = "answer_beside_call", "ambiguous_call", 0.8;
        CallAfterMadeUpTurn = "call_after_made_up_turn", "ambiguous_call", 0.9;
        BrokenTag = "broken_tag", "malformed_nesting", 0.9;
        ArgumentsAsText = "arguments_as_text", "malformed_nesting", 0.8;
        DialectNotAllowed = "dialect_not_allowed", "malformed_nesting", 0.9;
        ValidationFailed = "validation_failed", "invalid_value", 1.0;
        PatternMismatch = "pattern_mismatch", "invalid_value", 1.0;
        CallBesideNative = "call_beside_native", "ambiguous_call", 0.7;
        JoinedArguments = "joined_arguments", "malformed_json", 0.9;
        UndeclaredArgument = "undeclared_argument", "unknown_name", 1.0;
        NestedEnvelope = "nested_envelope", "malformed_nesting", 0.9;
        UnquotedAttribute = "unquoted_attribute", "malformed_nesting", 0.9;
        UnexpectedAttribute = "unexpected_attribute", "malformed_nesting", 0.9;
        TextBetweenElements = "text_between_elements", "malformed_nesting", 0.9;
        ItemWithoutValue = "item_without_value", "malformed_nesting", 0.9;
        MisnumberedItems = "misnumbered_items", "malformed_nesting", 0.9;
        MarkupInList = "markup_in_list", "malformed_nesting", 0.9;
        MixedLineBreaks = "mixed_line_breaks", "malformed_json", 0.9;
        EscapedApostrophe = "escaped_apostrophe", "malformed_json", 0.9;
        UnescapedPath = "unescaped_path", "malformed_json", 0.9;
        MarkdownEscape = "markdown_escape", "invalid_value", 0.8;
        LeakedMarkup = "leaked_markup", "malformed_nesting", 0.9;
        PathInBackticks = "path_in_backticks", "invalid_value", 0.9;
        UnquotedString = "unquoted_string", "malformed_json", 0.9;
        InvalidPython = "invalid_python", "malformed_json", 1.0;
        PositionalArgument = "positional_argument", "incomplete_param", 1.0;
        PythonVariable = "python_variable", "invalid_value", 1.0;
        PythonExpression = "python_expression", "invalid_value", 1.0;
    }
}

impl Code {
    /// Whether it doubts that a call was meant, rather than faulting one.
    pub fn is_doubt(self) -> bool {
        self.rating().0 == "ambiguous_call" || self == Self::UnreadableCall
    }

    /// A JSON object that gives, for each code, the fields that all its issues share.
    pub fn catalogue() -> String {
        let row = |code: &Self| {
            let (kind, severity, confidence) = code.rating();
            let (name, repairable) = (code.name(), code.effect() != Effect::Retry);
            format!(
                r#""{name}":{{"type":"{kind}","severity":"{severity}","repairable":{repairable},"confidence":{confidence}}}"#
            )
        };
        format!("{{{}}}", Self::ALL.iter().map(row).collect::<Vec<_>>().join(","))
    }
}

#[derive(Clone, Debug)]
pub struct Issue {
    pub code: Code,
    pub span: Span,
    /// What replaces the span. A repair without one is made by writing the call again.
    pub fix: Option<Box<[u16]>>,
    pub argument: Option<Box<[u16]>>,
    /// One more fact for the wording, such as the expected type or the nearest name.
    pub detail: Option<Box<[u16]>>,
}

fn owned(text: impl Into<Text>) -> Option<Box<[u16]>> {
    match text.into() {
        Text::Owned(units) => Some(units[..].into()),
        Text::Span(_) => None,
    }
}

impl Issue {
    pub fn new(code: Code, span: Span) -> Self {
        Self { code, span, fix: None, argument: None, detail: None }
    }

    pub fn fix(self, replacement: impl Into<Text>) -> Self {
        Self { fix: owned(replacement), ..self }
    }

    pub fn argument(self, name: &[u16]) -> Self {
        Self { argument: Some(name.into()), ..self }
    }

    pub fn detail(self, detail: impl Into<Text>) -> Self {
        Self { detail: owned(detail), ..self }
    }
}

/// The issues of one call. Past a bound they are only counted, so memory does not grow with the damage.
#[derive(Clone, Debug, Default)]
pub struct Issues {
    list: Vec<Issue>,
    unlisted: u32,
    retries: u32,
    repaired: bool,
}

impl Extend<Issue> for Issues {
    fn extend<T: IntoIterator<Item = Issue>>(&mut self, issues: T) {
        issues.into_iter().for_each(|issue| self.push(issue));
    }
}

impl Issues {
    const MAX_LISTED: usize = 128;

    pub fn push(&mut self, issue: Issue) {
        let effect = issue.code.effect();
        let is_first_retry = effect == Effect::Retry && self.retries == 0;
        self.retries = self.retries.saturating_add((effect == Effect::Retry).into());
        self.repaired |= effect == Effect::Repair;
        if self.list.len() < Self::MAX_LISTED || is_first_retry {
            // Most calls have one issue at most, and a reply may have a million calls.
            self.list.reserve_exact(1);
            self.list.push(issue);
        } else {
            self.unlisted = self.unlisted.saturating_add(1);
        }
    }

    pub fn count_unlisted_repairs(&mut self, count: usize) {
        self.repaired = true;
        self.unlisted += count as u32;
    }

    pub fn count_unlisted_retries(&mut self, count: usize) {
        self.retries = self.retries.saturating_add(count as u32);
        self.unlisted = self.unlisted.saturating_add(count as u32);
    }

    /// Takes over the issues of `other`, each changed by `change`.
    pub fn absorb(&mut self, other: Self, change: impl Fn(Issue) -> Issue) {
        self.unlisted = self.unlisted.saturating_add(other.unlisted);
        self.repaired |= other.repaired;
        for issue in other.list {
            self.push(change(issue));
        }
    }

    pub fn list(&self) -> &[Issue] {
        &self.list
    }

    pub fn list_mut(&mut self) -> &mut [Issue] {
        &mut self.list
    }

    /// Whether a further cause of a retry would only be counted.
    pub fn is_full(&self) -> bool {
        self.list.len() >= Self::MAX_LISTED && !self.is_safe()
    }

    pub fn unlisted(&self) -> usize {
        self.unlisted as usize
    }

    pub fn retries(&self) -> usize {
        self.retries as usize
    }

    pub fn is_safe(&self) -> bool {
        self.retries == 0
    }

    pub fn is_repaired(&self) -> bool {
        self.repaired
    }
}
