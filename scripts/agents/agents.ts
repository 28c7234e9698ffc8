// What each agent needs to run one task unattended and offline. How it is pointed at the proxy comes from docs/proxy.md.

export interface Agent {
  /** Its heading in docs/proxy.md. */
  name: string
  protocol: 'Chat' | 'Messages' | 'Responses'
  command: string
  install: string
  /** Follow the page's command, and are followed by the task. */
  args: string[]
  /** These switch telemetry and updates off. */
  env?: Record<string, string>
  files?: Record<string, string>
  /** Its tool that runs a command. */
  shell: { name: string; args(command: string): object }
}

/** Follows the page's Python, which makes `client`. */
const PYTHON_LOOP = `
import json, subprocess, sys
parameters = {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]}
tools = [{"type": "function", "function": {"name": "shell", "parameters": parameters}}]
messages = [{"role": "user", "content": sys.argv[1]}]
while True:
    with client.chat.completions.stream(model="local", messages=messages, tools=tools) as stream:
        message = stream.get_final_completion().choices[0].message
    print(message.content)
    if not message.tool_calls:
        break
    messages.append(message)
    for call in message.tool_calls:
        output = subprocess.getoutput(json.loads(call.function.arguments)["command"])
        messages.append({"role": "tool", "tool_call_id": call.id, "content": output})
`

export const AGENTS: Agent[] = [
  {
    name: 'pi',
    protocol: 'Chat',
    command: 'pi',
    install: 'npm install -g @mariozechner/pi-coding-agent',
    args: ['--print'],
    env: { PI_OFFLINE: '1', PI_TELEMETRY: '0' },
    shell: { name: 'bash', args: (command) => ({ command }) },
  },
  {
    name: 'opencode',
    protocol: 'Chat',
    command: 'opencode',
    install: 'npm install -g opencode-ai',
    args: ['run'],
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      npm_config_offline: 'true',
    },
    shell: { name: 'bash', args: (command) => ({ command }) },
  },
  {
    name: 'Qwen Code',
    protocol: 'Chat',
    command: 'qwen',
    install: 'npm install -g @qwen-code/qwen-code',
    args: ['--yolo', '--prompt'],
    // It takes no notice of NO_PROXY.
    env: { HTTP_PROXY: '', HTTPS_PROXY: '' },
    files: {
      '~/.qwen/settings.json': JSON.stringify({
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
      }),
    },
    shell: { name: 'run_shell_command', args: (command) => ({ command, is_background: false }) },
  },
  {
    name: 'Cline',
    protocol: 'Chat',
    command: 'cline',
    install: 'npm install -g cline',
    args: ['--act'],
    env: { CLINE_NO_AUTO_UPDATE: '1', CLINE_TELEMETRY_DISABLED: '1', CLINE_SESSION_BACKEND_MODE: 'local' },
    shell: { name: 'run_commands', args: (command) => ({ commands: [command] }) },
  },
  {
    name: 'Claude Code',
    protocol: 'Messages',
    command: 'claude',
    install: 'npm install -g @anthropic-ai/claude-code',
    args: ['--bare', '--allowedTools', 'Bash', '--permission-mode', 'acceptEdits', '--print'],
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_AUTOUPDATER: '1', DISABLE_TELEMETRY: '1' },
    shell: { name: 'Bash', args: (command) => ({ command }) },
  },
  {
    name: 'Codex',
    protocol: 'Responses',
    command: 'codex',
    install: 'npm install -g @openai/codex',
    args: [
      ...['analytics.enabled', 'check_for_update_on_startup', 'features.plugins'].flatMap((key) => [
        '-c',
        `${key}=false`,
      ]),
      'exec',
      '--skip-git-repo-check',
      '--sandbox=workspace-write',
    ],
    shell: { name: 'exec_command', args: (cmd) => ({ cmd }) },
  },
  {
    name: 'Python',
    protocol: 'Chat',
    command: 'python3',
    install: 'pip install openai',
    args: [PYTHON_LOOP],
    shell: { name: 'shell', args: (command) => ({ command }) },
  },
]
