// The tools of a Responses request, which may be grouped in namespaces.

import type { RequestTool } from '../../turn/toolbox'
import { objectsIn, type Open, stringOr } from '../json'
import type { Body } from '../protocol'

interface Listed {
  tool: Open
  namespace?: string
  /** The name that the parser knows: the tool's own, unless another namespace has that too. */
  key: string
}

/** The list of a request is kept with its toolbox, so this is made once for an agent. */
const INDEXES = new WeakMap<Open[], ToolIndex>()

export function indexOf(tools: Open[]): ToolIndex {
  if (!INDEXES.has(tools)) INDEXES.set(tools, new ToolIndex(tools))
  return INDEXES.get(tools)!
}

class ToolIndex {
  readonly functions = new Map<string, Listed>()
  readonly others: Open[] = []

  constructor(tools: Open[]) {
    const listed = tools.flatMap((tool): Omit<Listed, 'key'>[] =>
      tool.type === 'namespace'
        ? objectsIn(tool.tools).map((inner) => ({ tool: inner, namespace: stringOr(tool.name) }))
        : [{ tool }],
    )
    const counts = new Map<unknown, number>()
    for (const { tool } of listed) counts.set(tool.name, (counts.get(tool.name) ?? 0) + 1)
    for (const { tool, namespace } of listed) {
      const key = namespace && counts.get(tool.name)! > 1 ? `${namespace}__${tool.name}` : stringOr(tool.name)
      if (tool.type === 'function') this.functions.set(key, { tool, namespace, key })
      else this.others.push(tool)
    }
  }

  /** The parser's name for the tool of a call. */
  keyOf({ name, namespace }: Open): string {
    const qualified = `${namespace}__${name}`
    return namespace && this.functions.has(qualified) ? qualified : stringOr(name)
  }

  /** The fields that name a tool in a call. */
  naming(key: string): Open {
    const listed = this.functions.get(key)
    return listed ? { name: listed.tool.name, namespace: listed.namespace } : { name: key }
  }
}

export function functions(tools: Open[]): RequestTool[] {
  return [...indexOf(tools).functions.values()].map(({ key, tool: { description, parameters } }) => {
    return { name: key, description, parameters } as RequestTool
  })
}

/** The list with only some of its tools, each in its namespace. */
export function filterTools(tools: Open[], keeps: (tool: Open) => boolean): Open[] {
  return tools.flatMap((tool) => {
    if (tool.type !== 'namespace') return keeps(tool) ? [tool] : []
    const inner = objectsIn(tool.tools).filter(keeps)
    return inner.length > 0 ? [{ ...tool, tools: inner }] : []
  })
}

/** Tells the calls that are judged from those to other tools. */
export function judgedIn(request: Body): (item: Open) => boolean {
  const index = indexOf(request.tools)
  // A search for tools adds to them in the conversation, and the request's list does not show those.
  const hasUnlisted = () =>
    index.others.some(({ type }) => type === 'tool_search') || objectsIn(request.input).some((item) => item.tools)
  return (item) =>
    item.type === 'function_call' &&
    (index.functions.has(index.keyOf(item)) || !(hasUnlisted() || index.others.some(({ name }) => name === item.name)))
}
