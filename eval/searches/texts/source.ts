// Source code, data and logs that use the names of tools and arguments as programs do. None of it is a call.

import type { Random } from '../random'
import { fill, some } from './fill'

interface Language {
  /** The first and last lines of a file, around its parts. */
  frame: [string, string]
  parts: string[]
  between?: string
}

const LANGUAGES = {
  html: {
    frame: ['<section>', '</section>'],
    parts: [
      '<search>\n  <form action="/%verb%"><input name="q"></form>\n</search>',
      '<search role="search"><label>Find <input type="search"></label></search>',
      '<p>Was <s>%number%</s>, now &lt; %number% &amp; falling.</p>',
      '<output name="%name%" for="a b">%number%</output>',
      '<details>\n  <summary>%Widget%</summary>\n  <code>%verb%(%name%)</code>\n</details>',
      '<svg viewBox="0 0 8 8">\n  <path d="M0 0h8"/>\n  <title>%Widget%</title>\n</svg>',
      '<!-- %verb% the %name% here -->',
      '<object data="%file%"><param name="%name%" value="%number%"></object>',
      '<script>\n  if (a < b && c > d) document.write("<b>" + %name% + "</b>")\n</script>',
      '<button onclick="%verb%(this)">%Widget%</button><br>',
      '<ul>\n\t<li>%word%\n\t<li>%word%\n</ul>',
    ],
  },
  jsx: {
    frame: ['export function Panel({ %name% }) {\n  return (<>', '  </>)\n}'],
    parts: [
      '<%Widget% />',
      '    <%Widget% size={%number%} />',
      '<Task key={task.id} title="%word%" done />',
      '<Edit className="icon" onClick={() => %verb%(%name%)}>Change</Edit>',
      '<Task>\n  <Title>{%name%}</Title>\n</Task>',
      '    {items.map((item) => <%Widget% {...item} />)}',
      '    {count < %number% && <span style={{ color: "red" }}>{`${%name%}`}</span>}',
      '<Route path="/%verb%" element={<%Widget% />} />',
    ],
  },
  c: {
    frame: ['#include <unistd.h>\n#include <search.h>\n\nint main(void) {', '}'],
    parts: [
      'read(fd, buf, n);',
      'write(1, "%word%\\n", %number%);',
      '  while ((n = read(fd, buf, sizeof buf)) > 0) write(out, buf, n);',
      '  std::vector<Task> tasks;',
      '  std::function<void(int)> %name% = [&](int n) { %verb%(n); };',
      '  /* %verb%(%name%) returns -1 on error */',
      '  int %name%[] = {%number%, %number%};',
      'search(root->left, key);',
    ],
  },
  py: {
    frame: ['import re, sys', 'sys.exit(0)'],
    parts: [
      'def %verb%(%name%, limit=%number%):\n    """Return <%word%>."""\n    return [%name%]',
      '%name% = read(path="%word%.txt")',
      'index.open()\nsearch(query="%word%")',
      'with open("%word%.txt") as f:\n    f.write(f"{%name%!r}\\n")',
      'rows = [read(p) for p in paths]',
      'print(re.search(r"(?P<%word%>\\w+)\\\\", line))',
      '@task(name="%word%")\nclass Task(Base):\n    pass',
      'config = {"name": "%word%", "%name%": None}',
      '# %verb%: %word%',
    ],
  },
  sh: {
    frame: ['#!/bin/bash', 'exit 0'],
    parts: [
      'read -r %name% < "%file%"',
      'bash -c \'echo "$1"\' _ %word% 2>&1',
      'while read line; do echo "[$line]"; done <%word%.txt',
      'cat <<EOF > out.txt\nusage: %verb% <%hole%> [%name%]\nEOF',
      'write() { printf \'%s\\n\' "$@"; }',
      '[[ -f %file% ]] && echo `date`',
      'curl -d \'{"%name%": "%word%"}\' "$URL/%verb%"',
      'bash',
    ],
  },
  log: {
    frame: ['2025-01-05T09:00:00Z starting', '2025-01-05T09:00:09Z stopped'],
    parts: [
      '[%verb%] %file% took %number% ms',
      '[INFO] %verb%: %name%=%number%',
      'read(3, "\\177ELF", 832) = 832',
      "Task <Task pending name='Task-%number%'> was destroyed",
      '  File "<stdin>", line %number%, in <module>',
      '    at Object.<anonymous> (%file%:%number%)',
      '{"level":"info","action":"%verb%","ms":%number%}',
      'bash: %verb%: command not found',
      'User: %word% logged in',
      '<<<<<<< HEAD\n%word%\n=======\n%word%\n>>>>>>> main',
    ],
  },
  yml: {
    frame: ['version: %number%', 'enabled: true'],
    parts: [
      'permissions:\n  contents: read\n  issues: write',
      'steps:\n  - name: %verb%\n    shell: bash\n    run: |\n      make %word%',
      'scopes: [read, write]',
      'search:\n  %name%: "%word%"',
      'kind: Task\nmetadata: {name: %word%}',
      'action: %verb%',
      '<<: *%word%',
    ],
  },
  json: {
    frame: ['[', ']'],
    between: ',\n',
    parts: [
      '  {"name": "%verb%", "version": "%number%"}',
      '  {"type": "%verb%", "id": "%number%"}',
      '  {"scripts": {"%verb%": "node %word%.js"}}',
      '  {"name": "%word%", "roles": ["read", "write"]}',
      '  {\n    "read": true,\n    "write": false\n  }',
    ],
  },
  xml: {
    frame: ['<?xml version="1.0"?>\n<project>', '</project>'],
    parts: [
      '  <permissions>\n    <read>true</read>\n    <write>false</write>\n  </permissions>',
      '  <Task id="%number%">\n    <Owner>%word%</Owner>\n  </Task>',
      '  <property name="%name%" value="%number%"/>',
      '  <script><![CDATA[ a < b ]]></script>',
      '  <result>%word%</result>',
    ],
  },
} satisfies Record<string, Language>

export type Extension = keyof typeof LANGUAGES
export const EXTENSIONS = Object.keys(LANGUAGES) as Extension[]

/** A few lines out of a file. */
export function snippet(extension: Extension, random: Random, most = 2): string {
  const { parts, between = '\n' }: Language = LANGUAGES[extension]
  return some(parts, 1, most, random).join(between)
}

export function sourceFile(extension: Extension, random: Random): string {
  const [first, last] = LANGUAGES[extension].frame.map((line) => fill(line, random))
  return `${first}\n${snippet(extension, random, random.pick([1, 4, 30]))}\n${last}\n`
}
