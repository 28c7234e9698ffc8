//! The rows. Where several fit a call equally well, the first wins.

use super::Layout::{Exact, Nested, OwnLines, Tight, Trimmed};
use super::Role::{
    Answer, ArgumentTag, ArgumentType, Aside, EndOfReply, EndOfTurn, Everyday, Header, Name, NextTurn, Result, Section,
    Speaker, Transparent, Wrapper,
};
use super::markers::Fixed;
use super::{Body, Brackets, Dialect, Family, Layout, Marker, Pair, Role};

const TOOL_CALL: Pair = ("<tool_call>\n", "\n</tool_call>");
const FUNCTION_CALLS: Pair = ("<function_calls>\n", "\n</function_calls>");
const INVOKE: Pair = ("<invoke name=\"$name\">\n", "</invoke>");
const PARAMETER: Pair = ("<parameter name=\"$key\">", "</parameter>\n");
const ENVELOPE: Body = Body::Json(r#"{"name": $quoted_name, "arguments": $arguments}"#);
const ENVELOPE_LIST: Body = Body::Json(r#"[{"name": $quoted_name, "arguments": $arguments}]"#);
const PARAMETERS_ENVELOPE: Body = Body::Json(r#"{"name": $quoted_name, "parameters": $arguments}"#);

const fn dialect(name: &'static str, wrappers: &'static [Pair], body: Body) -> Dialect {
    Dialect { name, wrappers, body, prefix: "", brackets: None, reasoning: &[], markers: &[], also_writes: &[] }
}

impl Dialect {
    const fn prefix(self, prefix: &'static str) -> Self {
        Self { prefix, ..self }
    }

    const fn brackets(self, brackets: &'static Brackets) -> Self {
        Self { brackets: Some(brackets), ..self }
    }

    const fn reasoning(self, reasoning: &'static [Pair]) -> Self {
        Self { reasoning, ..self }
    }

    const fn markers(self, markers: &'static [(Role, &'static [&'static str])]) -> Self {
        Self { markers, ..self }
    }

    const fn also_writes(self, also_writes: &'static [&'static str]) -> Self {
        Self { also_writes, ..self }
    }
}

const fn tags(call: Pair, argument: Pair, layout: Layout) -> Body {
    Body::Tags { call, argument: Some(argument), layout }
}

const fn name_then_json(separator: &'static str) -> Body {
    Body::NameThenJson { id: ("", ""), separator, quote: None }
}

const fn token_quoted(quote: &'static str) -> Body {
    Body::NameThenJson { id: ("call:", ""), separator: "", quote: Some(quote) }
}

/// The markers that many families share, and those of families whose calls are another's.
pub(super) static SHARED: Dialect = dialect("", &[], ENVELOPE)
    .reasoning(&[
        ("<think>", "</think>"),
        ("<thinking>", "</thinking>"),
        ("<reasoning>", "</reasoning>"),
        ("<think_fast>", "</think_fast>"),
        ("<think_faster>", "</think_faster>"),
        ("<seed:cot_budget_reflect>", "</seed:cot_budget_reflect>"),
        ("[THOUGHT]", "[/THOUGHT]"),
        ("[THINKING]", "[/THINKING]"),
        ("[REASONING]", "[/REASONING]"),
        ("[unused16]", "[unused17]"),
        ("<unused94>thought", "<unused95>"),
        ("<ctrl94>thought", "<ctrl95>"),
        ("◁think▷", "◁/think▷"),
        ("Here are my reasoning steps:", "[BEGIN FINAL RESPONSE]"),
    ])
    .markers(&[
        (Wrapper, &["<tool_calls>", "<toolcall>", "<tool_use>", "<function_call>", "<functioncall>", "<invoke>"]),
        (Wrapper, &["<action>", "<call>", "<calls>", "<tool>", "<tools>", "<answer>", "<tool_code>"]),
        (Everyday, &["<action>", "<call>", "<calls>", "<tool>", "<answer>", "<param>", "<arg>", "<argument>"]),
        (Everyday, &["<tools>", "<response>", "</s>", "</assistant>", "<sep>", "<eos>"]),
        (Transparent, &["<answer>", "<response>"]),
        (ArgumentTag, &["<param>", "<argument>", "<arg>"]),
        (Result, &["<tool_response>", "<tool_result>", "<tool_results>", "<function_result>", "<function_results>"]),
        (Result, &["<tool_responses>", "<tool_output>", "<function_response>", "[TOOL_RESULT]"]),
        (Speaker, &["<|im_start|>", "<|start_header_id|>", "<|header_start|>", "<start_of_turn>"]),
        (Speaker, &["<|start_of_role|>", "<seed:bos>", "]~b]"]),
        (NextTurn, &["<|user|>", "<|observation|>", "<|im_user|>", "<|USER_TOKEN|>"]),
        (Section, &["<|end_of_role|>"]),
        (Section, &["<|assistant|>", "<|end_header_id|>", "<|header_end|>", "[END FINAL RESPONSE]"]),
        (EndOfTurn, &["<|im_end|>", "<|eot_id|>", "<|eom_id|>", "<|eot|>", "<|endoftext|>", "<|end_of_text|>"]),
        (EndOfTurn, &["<｜end▁of▁sentence｜>", "<end_of_sentence>", "<end_of_turn>", "<|endofturn|>", "</s>", "[e~["]),
        (EndOfTurn, &["<seed:eos>", "<SPECIAL_12>", "<|role_end|>", "<｜hy_eos｜>", "<|eos|>"]),
        (EndOfReply, &["</assistant>", "<sep>", "<eos>"]),
    ]);

/// What some models write after a speaker's token, in place of a role alone: `HyperCLOVA` the first two, `s1` the rest.
pub(super) const PARTS_OF_A_TURN: &[(&str, Marker)] = &[
    ("assistant/think", Marker::Reasoning(Fixed::UnknownReasoning as Family)),
    ("assistant -> tool/function_call", Marker::MESSAGE),
    ("think\n", Marker::Reasoning(Fixed::UnknownReasoning as Family)),
    ("answer\n", Marker::MESSAGE),
];

pub(super) const DIALECTS: &[Dialect] = &[
    dialect("xml", &[], tags(("<$name>\n", "</$name>"), ("<$key>", "</$key>\n"), Trimmed)),
    dialect("hermes", &[TOOL_CALL], ENVELOPE),
    dialect("json", &[], ENVELOPE),
    dialect(
        "qwen3-coder",
        &[TOOL_CALL],
        tags(("<function=$name>\n", "</function>"), ("<parameter=$key>", "</parameter>\n"), OwnLines),
    ),
    dialect("invoke", &[FUNCTION_CALLS], tags(INVOKE, PARAMETER, Tight)),
    dialect(
        "dsml",
        &[("<tool_calls>\n", "\n</tool_calls>")],
        tags(INVOKE, ("<parameter name=\"$key\" string=\"$is_string\">", "</parameter>\n"), Tight),
    )
    .prefix("｜DSML｜"),
    dialect(
        "deepseek-v3",
        &[("<｜tool▁calls▁begin｜>", "<｜tool▁calls▁end｜>"), ("<｜tool▁call▁begin｜>", "<｜tool▁call▁end｜>")],
        name_then_json("<｜tool▁sep｜>"),
    )
    .markers(&[(Name, &["<｜tool▁sep｜>"]), (Result, &["<｜tool▁outputs▁begin｜>", "<｜tool▁output▁begin｜>"])]),
    dialect("pythonic", &[], Body::Python(("[", "]"))),
    dialect(
        "glm",
        &[("<tool_call>", "</tool_call>")],
        tags(("$name\n", ""), ("<arg_key>$key</arg_key>\n<arg_value>", "</arg_value>\n"), Exact),
    )
    .markers(&[(ArgumentType, &["<arg_type>"])]),
    dialect(
        "kimi",
        &[("<|tool_calls_section_begin|>", "<|tool_calls_section_end|>"), ("<|tool_call_begin|>", "<|tool_call_end|>")],
        KIMI,
    ),
    dialect("mistral", &[("[TOOL_CALLS]", "")], name_then_json("[ARGS]"))
        .reasoning(&[("[THINK]", "[/THINK]")])
        .markers(&[(Aside, &["[CALL_ID]"]), (Result, &["[TOOL_RESULTS]"])]),
    dialect("llama", &[], Body::Tags { call: ("<function=$name>", "</function>"), argument: None, layout: Tight })
        .also_writes(&["json", "pythonic"]),
    dialect(
        "harmony",
        &[("<|channel|>commentary to=functions.$name <|constrain|>json<|message|>", "<|call|>")],
        Body::Json("$arguments"),
    )
    .markers(&[
        (Header, &["<|start|>", "<|channel|>", "<|constrain|>", "<|message|>"]),
        // How a header starts once a server has removed its tokens, or when its first ones were in the prompt.
        (Header, &["to=", "assistant to=", "commentary to=", "analysis to="]),
        (Header, &["assistantcommentary", "assistantanalysis to=", "assistantfinal"]),
        (Section, &["<|end|>", "<|call|>", "<|eom|>"]),
        (EndOfTurn, &["<|return|>"]),
    ]),
    dialect(
        "kimi-k3",
        &[("<tools>", "</tools>")],
        tags(
            ("<call tool=\"$name\" index=\"1\">", "</call>"),
            ("<argument key=\"$key\" type=\"$type\">", "</argument>"),
            Tight,
        ),
    )
    .brackets(&Brackets { open: "<|open|>", close: "<|close|>", end: "<|sep|>", keeps_breaks: false })
    .markers(&[
        (Section, &["<response>", "</response>", "</message>"]),
        (Answer, &["<response>"]),
        (EndOfTurn, &["<|end_of_msg|>"]),
    ]),
    dialect("gemma4", &[("<|tool_call>", "<tool_call|>")], token_quoted("<|\"|>"))
        .reasoning(&[("<|channel>thought", "<channel|>"), ("<|channel>thought", "<|tool_call>")])
        .markers(&[(Result, &["<|tool_response>"]), (EndOfTurn, &["<turn|>"]), (Speaker, &["<|turn>"])]),
    dialect("functiongemma", &[("<start_function_call>", "<end_function_call>")], token_quoted("<escape>"))
        .markers(&[(Result, &["<start_function_response>"])]),
    dialect("tool-code", &[("```tool_code\n", "\n```")], Body::Python(("", "")))
        .markers(&[(Result, &["```tool_output"])]),
    dialect("react", &[("Action: ", "")], name_then_json("\nAction Input: ")).markers(&[
        (Everyday, &["Action:"]),
        (Result, &["Observation:"]),
        (Answer, &["Final Answer:"]),
    ]),
    dialect("minimax-m3", &[TOOL_CALL], tags(("<invoke name=\"$name\">", "</invoke>"), ("<$key>", "</$key>"), Nested))
        .brackets(&Brackets { open: "]<]minimax[>[<", close: "]<]minimax[>[</", end: ">", keeps_breaks: true }),
    dialect("muse", &[("to=$name<|message|>", "<|eom|>"), FUNCTION_CALLS], tags(INVOKE, PARAMETER, Tight))
        .prefix("atem:"),
    dialect(
        "beam",
        &[("to=$name<|channel|>analysis <|constrain|>xml<|message|>", "<|call|>")],
        tags(("", ""), ("<parameter name=\"$key\">", "</parameter>"), Tight),
    )
    .prefix("rfl:"),
    dialect("granite3", &[("<|tool_call|>", "")], ENVELOPE_LIST).reasoning(&[
        ("Here is my thought process:", "Here is my response:"),
        ("Here's my thought process:", "Here is my response:"),
        ("Here's my thought process:", "Here's my response:"),
    ]),
    dialect("phi4-mini", &[("<|tool_call|>", "<|/tool_call|>")], ENVELOPE_LIST).also_writes(&["functools"]),
    dialect("functools", &[("functools", "")], ENVELOPE_LIST).markers(&[(Everyday, &["functools"])]),
    dialect("lfm2", &[("<|tool_call_start|>", "<|tool_call_end|>")], Body::Python(("[", "]"))),
    dialect(
        "command-a",
        &[("<|START_ACTION|>", "<|END_ACTION|>")],
        Body::Json(r#"[{"tool_call_id": "0", "tool_name": $quoted_name, "parameters": $arguments}]"#),
    )
    .reasoning(&[("<|START_THINKING|>", "<|END_THINKING|>")])
    .markers(&[
        (Section, &["<|START_RESPONSE|>", "<|END_RESPONSE|>", "<|START_TEXT|>", "<|END_TEXT|>"]),
        (EndOfTurn, &["<|END_OF_TURN_TOKEN|>"]),
        (Result, &["<|START_TOOL_RESULT|>"]),
    ]),
    dialect(
        "command-r",
        &[("Action:\n", "")],
        Body::Json("```json\n[{\"tool_name\": $quoted_name, \"parameters\": $arguments}]\n```"),
    ),
    dialect(
        "hunyuan",
        &[("<tool_calls>\n", "\n</tool_calls>"), ("<tool_call>", "</tool_call>")],
        tags(("$name<tool_sep>\n", ""), ("<arg_key>$key</arg_key>\n<arg_value>", "</arg_value>\n"), Exact),
    ),
    dialect(
        "xing4",
        &[("<tool_call>", "</tool_call>")],
        tags(("$name\n", ""), ("<param_key>$key</param_key>\n<param_value>", "</param_value>\n"), Exact),
    ),
    dialect(
        "inkling",
        &[("<|content_invoke_tool_json|>", "<|end_message|>")],
        Body::Json(r#"{"name": $quoted_name, "args": $arguments}"#),
    )
    .reasoning(&[("<|content_thinking|>", "<|end_message|>")])
    .markers(&[
        (Speaker, &["<|message_model|>"]),
        (Section, &["<|content_text|>", "<|end_message|>"]),
        (EndOfTurn, &["<|content_model_end_sampling|>"]),
    ]),
    dialect("internlm", &[("<|action_start|>", "<|action_end|>"), ("<|plugin|>\n", "")], PARAMETERS_ENVELOPE),
    dialect("apertus", &[("<|tools_prefix|>", "<|tools_suffix|>")], Body::Json("[{$quoted_name: $arguments}]"))
        .reasoning(&[("<|inner_prefix|>", "<|inner_suffix|>")])
        .markers(&[(EndOfTurn, &["<|assistant_end|>"])]),
    dialect("gigachat", &[("<|function_call|>", "")], ENVELOPE).markers(&[(Section, &["<|message_sep|>"])]),
    dialect("functionary", &[(">>>", "")], name_then_json("\n"))
        .markers(&[(Everyday, &[">>>"]), (Section, &[">>>all\n"])]),
    dialect(
        "plamo",
        &[
            ("<|plamo:begin_tool_requests:plamo|>", "<|plamo:end_tool_requests:plamo|>"),
            ("<|plamo:begin_tool_request:plamo|>", "<|plamo:end_tool_request:plamo|>"),
            ("<|plamo:begin_tool_name:plamo|>", "<|plamo:end_tool_arguments:plamo|>"),
        ],
        name_then_json(
            "<|plamo:end_tool_name:plamo|><|plamo:begin_tool_arguments:plamo|><|plamo:constrain|>json<|plamo:msg|>",
        ),
    )
    .reasoning(&[("<|plamo:begin_think:plamo|>", "<|plamo:end_think:plamo|>")])
    .markers(&[
        (Aside, &["<|plamo:constrain|>"]),
        (Section, &["<|plamo:msg|>"]),
        (Speaker, &["<|plamo:tag|>"]),
        (EndOfTurn, &["<|plamo:tag|>"]),
    ]),
    // Its reasoning, `<|think|>` up to `<|end|>`, is told by its word, since other models close that token otherwise.
    dialect(
        "solar",
        &[("<|tool_calls|>", ""), ("<|tool_call:begin|>", "<|tool_call:end|>")],
        Body::NameThenJson { id: ("a1b2c3d4e5<|tool_call:name|>", ""), separator: "<|tool_call:args|>", quote: None },
    )
    .markers(&[
        (Name, &["<|tool_call:name|>"]),
        (Speaker, &["<|begin|>"]),
        (Section, &["<|content|>"]),
        (EndOfTurn, &["<|calls|>", "<|flush|>"]),
    ]),
    dialect("cwm", &[], Body::Tags { call: ("<tool: $name>\n", "\n</tool>"), argument: None, layout: Tight }),
];

const KIMI: Body =
    Body::NameThenJson { id: ("functions.", ":0"), separator: "<|tool_call_argument_begin|>", quote: None };

/// Other ways in which a listed dialect is written. They are read, and guidance answers in them.
pub(super) const VARIANTS: &[Dialect] = &[
    dialect("llama", &[("<|python_tag|>", "")], PARAMETERS_ENVELOPE),
    dialect("pythonic", &[("<|python_start|>", "<|python_end|>")], Body::Python(("[", "]"))),
    dialect("mistral", &[("[TOOL_CALLS]", "")], ENVELOPE_LIST),
    dialect(
        "kimi",
        &[("<|tool_call_section_begin|>", "<|tool_call_section_end|>"), ("<|tool_call_begin|>", "<|tool_call_end|>")],
        KIMI,
    ),
    dialect("json", &[("[unused11]\n", "\n[unused12]")], ENVELOPE_LIST).markers(&[(Everyday, &["[unused11]"])]),
    dialect("gigachat", &[("function call<|role_sep|>\n", "")], ENVELOPE),
    dialect(
        "react",
        &[("Action:\n", "")],
        Body::Json("```json\n{\"action\": $quoted_name, \"action_input\": $arguments}\n```"),
    ),
    dialect("json", &[], name_then_json("\n")),
    dialect("hermes", &[("[TOOL_REQUEST]\n", "\n[END_TOOL_REQUEST]")], ENVELOPE),
    dialect("invoke", &[("<minimax:tool_call>\n", "\n</minimax:tool_call>")], tags(INVOKE, PARAMETER, Exact)),
    dialect("phi4-mini", &[("<|tool_calls|>", "<|/tool_calls|>")], ENVELOPE_LIST),
];
