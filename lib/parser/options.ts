import { MAX_LENGTH, wrongType } from '../checks'
import { DIALECTS } from './dialect-names'
import { markersOf } from './markers'
import type { Aliases } from './reading-options'
import type { Dialect, Limits, ReadingOptions } from './types'

/** Each limit's default and its highest setting. Values are built by recursion, so depth must fit the stack. */
const LIMITS = { maxLength: [MAX_LENGTH, 2 ** 28], maxDepth: [128, 512], maxIssues: [100, 2 ** 20] } as const

/** Checks the options, and writes them as the JSON that the core takes. The core checks what aliases name. */
export function coreOptions(options: ReadingOptions): { json: string; maxLength: number; defaultDialect: Dialect } {
  const { maxLength, maxDepth, maxIssues } = limitsOf(options.limits)
  const { flatJson, bareText, layouts, unmarked } = options
  const dialects = dialectsOf(options.dialects)
  const json = JSON.stringify({
    dialects,
    markers: markersOf(options.markers),
    maxDepth,
    maxIssues,
    trustStop: flagOf(options, 'trustStop'),
    startWithReasoning: flagOf(options, 'startWithReasoning'),
    unlistedTools: flagOf(options, 'unlistedTools'),
    decodeEntities: namesOf(options, 'decodeEntities'),
    verbatim: namesOf(options, 'verbatim'),
    aliases: aliasesOf(options.aliases),
    unknownArguments: choiceOf(options, 'unknownArguments', 'keep', 'retry'),
    fences: choiceOf(options, 'fences', 'quote', 'run'),
    unmarked,
    flatJson,
    bareText,
    layouts,
  })
  return { json, maxLength, defaultDialect: dialects?.[0] ?? DIALECTS[0] }
}

function limitsOf(limits: Limits = {}): Required<Limits> {
  if (!limits || typeof limits !== 'object') throw wrongType('options.limits', 'an object', limits)
  const limit = (name: keyof Limits): number => {
    const [fallback, highest] = LIMITS[name]
    const value = limits[name] ?? fallback
    if (typeof value !== 'number') throw wrongType(`options.limits.${name}`, 'a number', value)
    if (Number.isInteger(value) && value >= 1 && value <= highest) return value
    throw new RangeError(`options.limits.${name} must be a whole number from 1 to ${highest}, not ${value}`)
  }
  for (const name of Object.keys(limits)) {
    if (!Object.hasOwn(LIMITS, name))
      throw new TypeError(`options.limits has no ${name}, only ${Object.keys(LIMITS).join(', ')}`)
  }
  return { maxLength: limit('maxLength'), maxDepth: limit('maxDepth'), maxIssues: limit('maxIssues') }
}

export function dialectIndex(name: string, dialect: Dialect): number {
  const index = DIALECTS.indexOf(dialect)
  if (index < 0) throw new TypeError(`${name} must be one of ${DIALECTS.join(', ')}, not ${JSON.stringify(dialect)}`)
  return index
}

function dialectsOf(dialects: readonly Dialect[] | undefined): Dialect[] | undefined {
  if (dialects === undefined) return undefined
  if (!Array.isArray(dialects)) throw wrongType('options.dialects', 'an array', dialects)
  if (dialects.length === 0) throw new TypeError('options.dialects must name at least one dialect')
  return dialects.map((dialect, index) => DIALECTS[dialectIndex(`options.dialects[${index}]`, dialect)])
}

function flagOf(options: ReadingOptions, name: 'trustStop' | 'startWithReasoning' | 'unlistedTools'): boolean {
  const flag = options[name] ?? false
  if (typeof flag !== 'boolean') throw wrongType(`options.${name}`, 'a boolean', flag)
  return flag
}

function namesOf(options: ReadingOptions, option: 'decodeEntities' | 'verbatim'): string[] | undefined {
  const names = options[option]
  if (names === undefined || (Array.isArray(names) && names.every((name) => typeof name === 'string'))) return names
  throw wrongType(`options.${option}`, 'an array of argument names', names)
}

function choiceOf(options: ReadingOptions, name: 'unknownArguments' | 'fences', usual: string, other: string): string {
  const { [name]: choice = usual }: Partial<Record<typeof name, unknown>> = options
  if (choice === usual || choice === other) return choice as string
  const given = typeof choice === 'string' ? JSON.stringify(choice) : typeof choice
  throw new TypeError(`options.${name} must be '${usual}' or '${other}', not ${given}`)
}

function aliasesOf(aliases: Aliases | undefined): Aliases | undefined {
  for (const [key] of entriesOf('options.aliases', aliases)) {
    if (key !== 'tools' && key !== 'arguments')
      throw new TypeError(`options.aliases has no ${key}, only tools, arguments`)
  }
  checkAliases('options.aliases.tools', aliases?.tools)
  for (const [tool, names] of entriesOf('options.aliases.arguments', aliases?.arguments))
    checkAliases(`options.aliases.arguments[${JSON.stringify(tool)}]`, names)
  return aliases
}

function checkAliases(path: string, names: unknown): void {
  for (const [alias, name] of entriesOf(path, names)) {
    if (alias === '') throw new TypeError(`${path} has an empty alias`)
    if (typeof name !== 'string') throw wrongType(`${path}[${JSON.stringify(alias)}]`, 'a name', name)
  }
}

/** An array or a `Map` would be lost on its way to the core. */
function entriesOf(path: string, record: unknown = {}): [string, unknown][] {
  if (!record || typeof record !== 'object' || Symbol.iterator in record)
    throw wrongType(path, 'a plain object', record)
  return Object.entries(record)
}

/** The aliases that apply to one request, which may offer only some of the tools, or one under an alias's name. */
export function aliasesFor(aliases: Aliases | undefined, toolNames: readonly string[]): Aliases | undefined {
  if (!aliasesOf(aliases)) return undefined
  const offered = new Set(toolNames)
  const tools = Object.entries(aliases?.tools ?? {}).filter(([alias, name]) => offered.has(name) && !offered.has(alias))
  const byTool = Object.entries(aliases?.arguments ?? {}).filter(([tool]) => offered.has(tool))
  return { tools: Object.fromEntries(tools), arguments: Object.fromEntries(byTool) }
}
