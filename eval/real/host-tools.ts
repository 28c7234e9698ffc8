// The tools of every version of Cline and Roo Code in the conversations, which is more than `presets.cline` has.

import type { Tool } from './reply'

/** Required arguments, then optional ones. All are strings. */
const ARGUMENTS: Record<string, [string[], string[]]> = {
  access_mcp_resource: [['server_name', 'uri'], []],
  apply_diff: [[], ['path', 'diff', 'args', 'start_line', 'end_line']],
  ask_followup_question: [['question'], ['options', 'follow_up']],
  attempt_completion: [['result'], ['command']],
  browser_action: [['action'], ['url', 'coordinate', 'size', 'text']],
  codebase_search: [['query'], ['path']],
  condense: [['context'], []],
  execute_command: [['command'], ['requires_approval', 'cwd', 'timeout']],
  fetch_instructions: [['task'], []],
  insert_content: [['path'], ['line', 'content', 'operations']],
  list_code_definition_names: [['path'], []],
  list_files: [['path'], ['recursive']],
  load_mcp_documentation: [[], []],
  new_task: [[], ['context', 'mode', 'message', 'todos']],
  plan_mode_respond: [['response'], ['options', 'needs_more_exploration']],
  plan_mode_response: [['response'], ['options']],
  read_file: [[], ['path', 'args', 'start_line', 'end_line']],
  replace_in_file: [['path', 'diff'], []],
  search_and_replace: [
    ['path'],
    ['search', 'replace', 'operations', 'use_regex', 'ignore_case', 'start_line', 'end_line'],
  ],
  search_files: [['path', 'regex'], ['file_pattern']],
  summarize_task: [['context'], []],
  switch_mode: [['mode_slug'], ['reason']],
  update_todo_list: [['todos'], []],
  use_mcp_tool: [['server_name', 'tool_name'], ['arguments']],
  web_fetch: [['url'], ['prompt']],
  write_to_file: [['path', 'content'], ['line_count']],
}

export const HOST_TOOLS: Tool[] = Object.entries(ARGUMENTS).map(([name, [required, optional]]) => {
  const properties = [...required, ...optional, 'task_progress'].map((key) => [key, { type: 'string' }])
  return { name, parameters: { type: 'object', properties: Object.fromEntries(properties), required } }
})

/** The argument that the header of a tool's result quotes, where it is not `path`. */
export const QUOTED_ARGUMENT: Record<string, string | undefined> = {
  access_mcp_resource: 'server_name',
  ask_followup_question: 'question',
  browser_action: 'action',
  codebase_search: 'query',
  execute_command: 'command',
  fetch_instructions: 'task',
  search_files: 'regex',
  switch_mode: 'mode_slug',
  use_mcp_tool: 'server_name',
  web_fetch: 'url',
}
