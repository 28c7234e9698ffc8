// The raw replies of the Berkeley Function Calling Leaderboard's run of 2024-08-11, against its answers.

import type { ReplyMessage } from 'toolxml'
import { type Answer, type Call, areAnswers } from './bfcl-answers'
import { fileIn, git, hasCommit } from './git'
import {
  type Collection,
  InputError,
  type Json,
  type Reply,
  type Schema,
  type Tool,
  isObject,
  linesOf,
  take,
} from './reply'

export const RESULTS = { repository: 'HuanzhiMao/BFCL-Result', commit: 'b4adfc9' }
export const QUESTIONS = { repository: 'ShishirPatil/gorilla', commit: 'de8307b4' }

const RUN = `${RESULTS.commit}:2024-08-11`
const BOARD = `${QUESTIONS.commit}:berkeley-function-call-leaderboard`
const PREFIX = 'gorilla_openfunctions_v1_test_'
const NO_CALL = 'relevance'
const CATEGORIES = ['simple', 'multiple_function', 'parallel_function', 'parallel_multiple_function', NO_CALL]
const PYTHON_TYPES: Record<string, string | undefined> = {
  dict: 'object',
  float: 'number',
  tuple: 'array',
  any: undefined,
}

interface Truth {
  /** Empty where no call is wanted. */
  answers: Answer[]
  /** Whether the reply passed with the leaderboard's own parser for its model. */
  passed: boolean
}

interface Question {
  options: { tools: Tool[] }
  answers: Answer[]
}

const records = <Row>(text: string): Row[] => linesOf(text).map((line) => JSON.parse(line))

function jsonSchema({ type, properties, items, ...rest }: Schema): Schema {
  const schema: Schema = rest
  const name = type && type in PYTHON_TYPES ? PYTHON_TYPES[type] : type
  if (name) schema.type = name
  if (items) schema.items = jsonSchema(items)
  if (properties) {
    const members = Object.entries(properties).map(([key, member]) => [key, isObject(member) ? jsonSchema(member) : {}])
    schema.properties = Object.fromEntries(members)
  }
  return schema
}

/** An answer's key is a tool's name, sometimes with a serial number or more around it. */
function toolFor(key: string, names: string[]): string {
  const exact = [key, key.replace(/[_ ]?\d+$/, '')].find((name) => names.includes(name))
  return exact ?? names.find((name) => key.includes(name)) ?? names[0]
}

/** Some models were shown `math_hypot` for `math.hypot`: `dot` is what stood for a dot. */
function questionsOf(folder: string, category: string, dot: string): Question[] {
  const read = <Row>(path: string) => records<Row>(fileIn(folder, `${BOARD}/${path}/${PREFIX}${category}.json`))
  const truths =
    category === NO_CALL ? [] : read<{ ground_truth: Record<string, Answer['allowed']> }>('data/possible_answer')
  return read<{ function: Tool | Tool[] }>('data').map((question, at) => {
    const offered = [question.function].flat()
    const names = offered.map(({ name }) => name)
    const spelt = (name: string) => name.replaceAll('.', dot)
    const truth = Object.entries(truths[at]?.ground_truth ?? {})
    return {
      options: {
        tools: offered.map(({ name, parameters }) => ({ name: spelt(name), parameters: jsonSchema(parameters) })),
      },
      answers: truth.map(([key, allowed]) => ({ name: spelt(toolFor(key, names)), allowed })),
    }
  })
}

/** A native reply is saved as a list of `{ name: arguments }`. */
function inputOf(saved: Json): string | ReplyMessage {
  if (!Array.isArray(saved) || !saved.every(isObject)) return [saved].flat().join('\n')
  const toolCalls = saved.flatMap((call) => Object.entries(call))
  return {
    toolCalls: toolCalls.map(([name, args]) => ({
      name,
      arguments: typeof args === 'string' ? args : JSON.stringify(args),
    })),
  }
}

function repliesOf(folder: string, model: string, questions: Question[][]): Reply<Truth>[] {
  const replies = CATEGORIES.flatMap((category, kind) => {
    const saved = git(folder, 'cat-file', 'blob', `${RUN}/result/${model}/${PREFIX}${category}_result.json`)
    const marks = git(folder, 'cat-file', 'blob', `${RUN}/score/${model}/${category}_score.json`)
    if (!saved || !marks) {
      console.error(`${folder} lacks the ${category} replies or marks of ${model}, so they are left out`)
      return []
    }
    // After a line of totals, each line is a failure, numbered from 1.
    const failed = new Set(records<{ id?: number }>(marks).map(({ id }) => id))
    return records<{ result: Json }>(saved).map(({ result }, at) => {
      const { options, answers } = questions[kind][at]
      const truth = { answers, passed: !failed.has(at + 1) }
      return { id: `${model}/${category}/${at}`, row: model, options, input: inputOf(result), truth }
    })
  })
  const isNative = replies.some(({ input }) => typeof input !== 'string')
  return replies.map((reply) => ({
    ...reply,
    input: isNative && typeof reply.input === 'string' ? { text: reply.input } : reply.input,
    table: `BFCL, ${isNative ? 'native' : 'text'}, ${reply.truth.answers.length > 0 ? 'a' : 'no'} call wanted`,
  }))
}

/** Letters and digits alone, so that quotes, escapes and the spelling of a name do not count. */
const bare = (text: string): string => text.toLowerCase().replace(/\\u\w{4}|\\[nrt]|[^a-z\d]/g, '')

function leaves(value: unknown): (string | number)[] {
  if (typeof value === 'string' || typeof value === 'number') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leaves) : []
}

function areWrittenIn(reply: string, calls: Call[]): boolean {
  const words = bare(reply)
  const numbers = reply.match(/\d*\.?\d+(?:e[+-]?\d+)?/gi)?.map(Number) ?? []
  const isWritten = (leaf: string | number) =>
    words.includes(bare(String(leaf))) || numbers.includes(Math.abs(Number(leaf)))
  return calls.flatMap(({ args }) => leaves(args)).every(isWritten)
}

export const bfcl: Collection<Truth> = {
  name: 'BFCL',
  tables: {
    'BFCL, text, a call wanted':
      'Raw text. `model`: the leaderboard fails the reply too, and either every value returned stands in it or it names no tool.',
    'BFCL, text, no call wanted':
      "No offered tool fits the question. `model`: the leaderboard's parser finds a call too. `wrong`: it finds none.",
    'BFCL, native, a call wanted': 'Calls that a provider had parsed, read as messages.',
    'BFCL, native, no call wanted': 'The same models, where no offered tool fits.',
  },

  read(folders) {
    const [results, board] = [RESULTS, QUESTIONS].map(({ commit }) => take(folders, (one) => hasCommit(one, commit))[0])
    if (!results && !board) return []
    if (!results || !board) {
      const { repository, commit } = results ? QUESTIONS : RESULTS
      throw new InputError(`BFCL also needs a clone of ${repository} that holds commit ${commit}`)
    }
    const [dotted, underscored] = ['.', '_'].map((dot) =>
      CATEGORIES.map((category) => questionsOf(board, category, dot)),
    )
    const sawUnderscores = fileIn(board, `${BOARD}/model_handler/constant.py`)
      .split('UNDERSCORE_TO_DOT')[1]
      .replaceAll('/', '_')
    const models = linesOf(git(results, 'ls-tree', '--name-only', `${RUN}/result`) ?? '')
    return models.flatMap((model) =>
      repliesOf(results, model, sawUnderscores.includes(`"${model}"`) ? underscored : dotted),
    )
  },

  judge({ input, options: { tools }, truth: { answers, passed } }, { outcome, calls }) {
    if (outcome === 'retry') return 'retry'
    if (areAnswers(calls, answers, tools)) return 'right'
    const reply = leaves(input).join(' ')
    if (outcome === 'text')
      return passed || tools.some(({ name }) => bare(reply).includes(bare(name))) ? 'lost' : 'model'
    return passed || !areWrittenIn(reply, calls) ? 'wrong' : 'model'
  },
}
