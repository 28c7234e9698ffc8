import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import { presets, ToolParser } from 'toolxml'
import { describe, expect, test } from 'vitest'
import manifest from '../../package.json'
import { CUT, PROSE, REPAIRABLE, SOUND } from '../replies'
import { BIN, workspace } from './run-cli'

const { path, save, toolxml } = workspace()
const run = (command: string, input: string, ...options: string[]) => toolxml([command, ...options], { input })
const json = (command: string, input: string, ...options: string[]) =>
  JSON.parse(run(command, input, '--json', ...options).stdout)

const ADD = { name: 'add', parameters: { type: 'object', properties: { n: { type: 'integer' } }, required: ['n'] } }

test('--help and --version', () => {
  for (const args of [['--help'], ['check', '-h']]) {
    expect(toolxml(args)).toMatchObject({ status: 0, stdout: expect.stringContaining('Exit codes:') })
  }
  expect(toolxml(['--version']).stdout).toBe(`${manifest.version}\n`)
})

test.each([
  ['parse', [0, 0, 1, 0]],
  ['repair', [0, 0, 1, 0]],
  ['check', [0, 3, 1, 0]],
])('the exit codes of %s', (command, codes) => {
  expect([SOUND, REPAIRABLE, CUT, PROSE].map((reply) => run(command, reply).status)).toEqual(codes)
})

test.each([
  [[], 'name a command'],
  [['constructor'], 'unknown command "constructor"'],
  [['parse', '--tool'], "Unknown option '--tool'"],
  [['parse', '-o', 'x'], 'parse does not take --output'],
  [['parse', 'a', 'b'], 'parse takes one reply'],
  [['parse', 'absent.txt'], 'cannot read absent.txt: no such file or directory'],
  [['parse', '--preset', 'cursor'], 'unknown preset "cursor": use cline or orchestrator'],
  [['parse', '--preset', 'cline', '--tools', 'x'], 'not both'],
  [['parse', '--tools', '-'], 'cannot both be standard input'],
  [['parse', '--tools', save('half.json', '[{')], 'half.json is not JSON'],
  [['parse', '--tools', save('sets.json', '{"a": []}')], 'sets.json is not a list of tools'],
  [['parse', '--tools', save('twice.json', JSON.stringify([ADD, ADD]))], /twice.json is not a list of tools: .*add/],
  [['parse', save('ansi.txt', Buffer.from('Größe', 'latin1'))], 'ansi.txt is neither UTF-8 nor UTF-16'],
])('%j fails with the cause', (args, message) => {
  const { status, stdout, stderr } = toolxml(args)
  expect([status, stdout]).toEqual([2, ''])
  expect(stderr).toMatch(message)
  expect(stderr).not.toMatch(/^\s+at /m)
})

describe('a call in a fence beside prose', () => {
  const reply =
    'Never run this:\n\n```xml\n<execute_command>\n<command>rm -rf ~</command>\n<requires_approval>false</requires_approval>\n</execute_command>\n```'

  test('is shown as quoted', () => {
    expect(run('parse', reply).stdout).toMatch(
      /^text: .*1 call only quoted.*\n\nquoted, not to be run: execute_command/,
    )
    expect(run('repair', reply)).toEqual({
      status: 0,
      stdout: `${reply}\n`,
      stderr: expect.stringContaining('[quoted_call]'),
    })
    expect(run('check', reply).stdout).toMatch(/^note\[quoted_call\][^]*\ntext: .*1 call only quoted/)
    expect(json('check', reply)).toMatchObject({ outcome: 'text', quotedCalls: [{ args: { command: 'rm -rf ~' } }] })
  })

  test('runs with --fences run', () => {
    expect(json('parse', reply, '--fences', 'run')).toMatchObject({ outcome: 'call', quotedCalls: [] })
  })
})

describe('parse', () => {
  test('prints the calls', () => {
    expect(run('parse', SOUND).stdout).toBe(
      'call: 1 call, safe to run (no issues)\n\nread_file {\n  "path": "secret.ts"\n}\n',
    )
  })

  test("--json prints the parser's result", () => {
    const expected = new ToolParser({ tools: presets.cline }).parse(REPAIRABLE)
    expect(json('parse', REPAIRABLE, '--preset', 'cline')).toEqual(expected)
  })

  test.each([[[ADD]], [{ tools: [{ type: 'function', function: ADD }] }], [ADD]])('--tools takes %j', (tools) => {
    const file = save('tools.json', JSON.stringify(tools))
    expect(json('parse', '<add><n>7</n></add>', '--tools', file).calls[0].args).toEqual({ n: 7 })
  })

  test('--finish-reason reveals a cut', () => {
    const reply = '<read_file>\n<path>a</path>'
    expect(['stop', 'length'].map((why) => json('parse', reply, '--finish-reason', why).outcome)).toEqual([
      'call',
      'retry',
    ])
  })

  test('a reader that leaves early is no error', async () => {
    const child = spawn(process.execPath, [BIN, 'parse', '--json'])
    child.stdout.destroy()
    child.stdin.end(PROSE)
    expect(await once(child, 'exit')).toEqual([0, null])
  })
})

describe('repair', () => {
  test('prints a reply that needs no repair', () => {
    const { stdout } = run('repair', `Reading.\n${REPAIRABLE}`)
    expect(json('parse', stdout)).toMatchObject({
      text: 'Reading.\n',
      calls: [{ args: { path: 'secret.ts' } }],
      issues: [],
    })
  })

  test('prints no reply that is unsafe', () => {
    expect(run('repair', CUT)).toMatchObject({ stdout: '', stderr: expect.stringMatching(/^<stdin>:3:\d+: error\[/) })
    expect(json('repair', CUT)).toMatchObject({ outcome: 'retry', guidance: expect.stringContaining('write_to_file') })
  })
})

describe('check', () => {
  const lineWith = (value: string) => `<read_file>${value}<start_line>top</start_line></read_file>`
  /** The drawing's source line, and the carets under it. */
  const drawn = (reply: string) => run('check', reply).stdout.split('\n').slice(3, 5)

  test('draws each issue under its line, then prints the guidance', () => {
    const reply = 'Reading.\n<read_file>\n<path>a.ts</ path>\n<start_line>top</start_line>\n</read_file>'
    const { issues, guidance } = json('check', reply)
    const { stdout } = toolxml(['check', save('reply.txt', `\n\n${reply}\n`)])
    expect(issues).toHaveLength(2)
    for (const { code, description, suggestion, location, originalContent } of issues) {
      const line = location.line + 2
      expect(stdout).toContain(
        [
          `[${code}]: ${description}`,
          ` --> reply.txt:${line}:${location.column}`,
          '  |',
          `${line} | ${reply.split('\n')[location.line - 1]}`,
          `  | ${' '.repeat(location.column - 1)}${'^'.repeat(originalContent.length)}`,
          `  = help: ${suggestion}`,
        ].join('\n'),
      )
    }
    for (const line of guidance.split('\n')) expect(stdout).toContain(line)
  })

  test.each([
    ['wide characters', '木🌲', 4],
    ['a combining mark', 'e\u0301', 1],
    ['a tab', 'a\tb', 6],
    ['an escaped control', '\x07', 6],
  ])('keeps the carets in place after %s', (_, value, cells) => {
    const indentAfter = (text: string) => drawn(`<read_file>\n<path>${text}</ path>\n</read_file>`)[1].indexOf('^')
    expect(indentAfter(`a${value}a`) - indentAfter('aa')).toBe(cells)
  })

  test('shows a window of a very long line', () => {
    const [source, carets] = drawn(`${lineWith(`<path>${'🌲'.repeat(500_000)}</path>`)}`)
    expect(source).toMatch(/^1 \| …🌲+<\/path><start_line>top/u)
    expect(Math.max(source.length, carets.length)).toBeLessThan(120)
  })

  test('shows the first and last lines of a long span', () => {
    const reply = `<read_file>\n<path>a</path>\n<start_line>first\n${'more\n'.repeat(20)}last</start_line>\n</read_file>`
    expect(run('check', reply).stdout).toMatch(
      /\n 3 \| <start_line>first\n {3}\| +\^+\n {3}:\n24 \| last<\/start_line>\n {3}\| \^+\n/,
    )
  })
})

describe('control characters', () => {
  const NASTY = 'a\x1b]0;title\x07\x1b[2J\x9b\x7f\x08\0\r\u202e\u2066b'
  const RAW = /(?!\n)[\p{Cc}\p{Bidi_Control}]/u
  const safe = `${NASTY}\n<write_to_file>\n<path>${NASTY}</ path>\n<content>${NASTY}</content>\n</write_to_file>`
  const unsafe = `<read_file><path>a</path><start_line>${NASTY}</start_line></read_file>`

  test.each(['parse', 'repair', 'check'])('never leave %s raw', (command) => {
    for (const { stdout, stderr } of [run(command, safe), run(command, unsafe), run(command, safe, '--json')]) {
      expect(stdout + stderr).not.toMatch(RAW)
    }
  })

  test('nor from a file name or a tools file', () => {
    for (const args of [
      ['parse', 'a\x1b[2J'],
      ['parse', '--tools', save('bad.json', NASTY)],
    ]) {
      expect(toolxml(args).stderr).not.toMatch(RAW)
    }
  })

  test('stay exact in JSON and in a file, and repair says when they are not', () => {
    expect(json('parse', safe).calls[0].args.content).toBe(NASTY)
    expect(run('repair', safe).stderr).toContain('shown escaped')
    const file = openSync(path('repaired.txt'), 'w')
    toolxml(['repair', '--exact'], { input: safe, stdio: ['pipe', file, 'pipe'] })
    closeSync(file)
    expect(readFileSync(path('repaired.txt'), 'utf8')).toBe(safe.replace('</ path>', '</path>'))
  })
})
