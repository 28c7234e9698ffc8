// Paths of Roblox instances, such as `game.Workspace.["Lamp 2"]`.

export const WORKSPACE = 'game.Workspace'

export function buildPath(parent: string, name: string): string {
  const segment = /^[A-Za-z_]\w*$/.test(name) ? name : `["${name.replaceAll('"', '\\"')}"]`
  return `${parent.trim() || WORKSPACE}.${segment}`
}

/** Cuts at the last dot outside square brackets. With no such dot, the parent is `""`. */
export function splitPath(untrimmed: string): { parent: string; name: string } {
  const path = untrimmed.trim()
  let dot = -1
  let depth = 0
  for (let at = 0; at < path.length; at++) {
    if (path[at] === '[') depth++
    else if (path[at] === ']' && depth > 0) depth--
    else if (path[at] === '.' && depth === 0) dot = at
  }
  const name = path
    .slice(dot + 1)
    .trim()
    .replace(/^\[(.*)\]$/s, '$1')
    .trim()
    .replace(/^(["'])(.*)\1$/s, '$2')
  return { parent: path.slice(0, Math.max(dot, 0)), name }
}

/** Studio leaves out the leading `game.`, and models write it. */
export function isSamePath(a: string, b: string): boolean {
  return a === b || a === `game.${b}` || b === `game.${a}`
}

export function isScriptPath(path: string): boolean {
  return /\.luau?$/i.test(path.trim()) || path.trim().startsWith('game.')
}

export function isWorkspace(path: string): boolean {
  return /^(game\.)?workspace$/i.test(path)
}

/** Whether this is `game` or one of its direct children: the workspace and the services. */
export function isTopLevel(untrimmed: string): boolean {
  const path = untrimmed.trim().replace(/\.$/, '')
  if (isWorkspace(path) || /^game(\[[^\]]*\]|:GetService\([^)]*\))?$/i.test(path)) return true
  // `game.Workspace["Lamp 2"]` goes one step further without a dot.
  return (
    splitPath(path).parent.toLowerCase() === 'game' &&
    !/^game\.\w+\s*(\[|:FindFirstChild\(|:WaitForChild\()/i.test(path)
  )
}
