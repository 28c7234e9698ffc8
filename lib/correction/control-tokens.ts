// A server turns a control token into the real one wherever it stands in a message. Quoted in guidance, `<|im_end|>`
// would end the user's turn, and `<|call|>` would make a call in it. `<tool_call>` and its like are not meant here:
// the models' own templates write those in their instructions.

const CONTROL_TOKEN = new RegExp(
  [
    // `<|im_end|>`, `<｜tool▁sep｜>`, `</｜DSML｜invoke>`, and Gemma's `<|tool_call>` and `<tool_call|>`.
    /<\/?[|｜][^\s<>]{1,64}>|<[^\s<>]{1,64}[|｜]>|｜DSML｜/,
    /<\/?(?:s|[be]os|sep|escape|think|assistant|SPECIAL_\d+|seed:[be]os)>/,
    /<(?:start|end)_(?:of_turn|of_sentence|function_call|function_response)>/,
    // Mistral's, then MiniMax's.
    /\[\/?(?:INST|SYSTEM_PROMPT|THINK|AVAILABLE_TOOLS|TOOL_CALLS|TOOL_RESULTS|TOOL_CONTENT|CALL_ID|ARGS)\]/,
    /\]<\]minimax\[>\[|\]~!?b[[\]]|\[e~\[/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
)

export function holdsControlToken(text: string): boolean {
  return text.search(CONTROL_TOKEN) !== -1
}

/** An ellipsis takes each token's place. A token that was only spelt apart would be copied that way. */
export function withoutControlTokens(text: string): string {
  return text.replace(CONTROL_TOKEN, '…')
}
