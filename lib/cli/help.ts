export const HELP = `Usage: toolxml COMMAND [FILE] [OPTIONS]

Commands:
  proxy              Stand between an agent and its model, and mend the calls
  parse [FILE]       Print the tool calls in a model's reply
  repair [FILE]      Print the reply with its safe repairs made
  check [FILE]       Draw each issue under its line, and print the guidance
  report EVENTS...   Build a dashboard from telemetry files

With no file, or with -, a command reads standard input.

Options of proxy:
  --upstream URL         The model's server, such as http://127.0.0.1:8080
  --port PORT            Default: 8787; 0 takes a free one
  --host ADDRESS         Default: 127.0.0.1
  --allow-host NAME      A further name by which clients may reach the proxy
  --mode MODE            native (default), or prompt for a server without tools
  --dialect NAME         The markup that prompt mode teaches
  --attempts COUNT       The most replies to ask for in one turn (default: 3)
  --fences run           Run a call that stands in a code fence beside prose
  --stalls ask           Ask a model that announces a step, and stops, to go on
  --repeats tell         Tell a model that makes the same call three times
  --events FILE          Append events to a file, for report
  --shadow               Change nothing, and only record what would be done

Options of parse, repair and check:
  -t, --tools FILE       The tools, as JSON: a list, or an object with "tools"
  -p, --preset NAME      Built-in tools: cline or orchestrator (default: both)
  --finish-reason WHY    Why the model stopped, such as stop or length
  --fences run           Run a call that stands in a code fence beside prose
  --exact                Keep the reply's line ends and outer blank lines

Options of report:
  -o, --output FILE      Where the page goes (default: report.html)

Other options:
  --json                 Print JSON (all commands but proxy)
  -h, --help             Print this help
  -v, --version          Print the version

Exit codes:
  0   Done: the reply's calls are safe to run, or it has none
  1   A call was meant, but is not safe to run
  2   Bad arguments, or a file that cannot be read or written
  3   From check: the calls are safe, but needed a repair`
