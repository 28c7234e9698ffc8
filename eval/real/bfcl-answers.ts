// The leaderboard's own test of a call (`eval_checker/checker.py`), less its telling 1 from 1.0, which JavaScript cannot.

import { isDeepStrictEqual } from 'node:util'
import { type Json, type Tool, isObject } from './reply'

export interface Call {
  name: string
  args: Record<string, unknown>
}

/** The values allowed for each argument. An empty string among them allows leaving it out. */
export interface Answer {
  name: string
  allowed: Record<string, Json[]>
}

function loosely(value: unknown): unknown {
  if (typeof value !== 'string') return value
  return value
    .replace(/[ ,./\-_*^]/g, '')
    .replaceAll("'", '"')
    .toLowerCase()
}

function isAllowed(value: unknown, allowed: Json): boolean {
  if (Array.isArray(value)) {
    const items = allowed === '' ? [] : allowed
    return (
      Array.isArray(items) && items.length === value.length && items.every((item, at) => isAllowed(value[at], item))
    )
  }
  if (!isObject(value) || !isObject(allowed)) return isDeepStrictEqual(loosely(value), loosely(allowed))
  const keys = Object.keys(allowed)
  return (
    keys.length === Object.keys(value).length &&
    keys.every((key) => key in value && [allowed[key]].flat().some((choice) => isAllowed(value[key], choice)))
  )
}

function isAnswer({ name, args }: Call, answer: Answer, tools: Tool[]): boolean {
  if (name !== answer.name) return false
  const { properties = {}, required = [] } = tools.find((tool) => tool.name === name)!.parameters
  const needed = Object.keys(answer.allowed).filter((key) => !answer.allowed[key].includes(''))
  const isRight = (key: string) => key in properties && answer.allowed[key]?.some((one) => isAllowed(args[key], one))
  return [...required, ...needed].every((key) => key in args) && Object.keys(args).every(isRight)
}

/** Whether the calls are the answers, in any order. */
export function areAnswers(calls: Call[], answers: Answer[], tools: Tool[]): boolean {
  const unused = new Set(calls)
  const isGiven = (answer: Answer) => [...unused].some((call) => isAnswer(call, answer, tools) && unused.delete(call))
  return answers.every(isGiven) && unused.size === 0
}
