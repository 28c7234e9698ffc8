// Bundles the declarations that tsc wrote to dist/ into one file for each entry point of the package.

import { readFileSync } from 'node:fs'
import { isAbsolute, posix, resolve } from 'node:path'
import { format, resolveConfig } from 'prettier'
import { type Plugin, rollup } from 'rollup'
import { dts } from 'rollup-plugin-dts'
import ts from 'typescript'
import { type EntryPoint, entryPoints } from '../manifest'

const HEADER = '// Built from lib/ by `npm run build:types`. Do not edit.\n/* oxlint-disable */\n\n'

type Declaration = { name: string; node: ts.Node; owner: EntryPoint }

const sourceOf = (entry: EntryPoint) => resolve(entry.code.replace(/\.js$/, '.d.ts'))

/** Every exported declaration, with the first entry point that exports it. */
function findOwners(): Declaration[] {
  const program = ts.createProgram(entryPoints.map(sourceOf), { module: ts.ModuleKind.Node16, noLib: true, types: [] })
  const checker = program.getTypeChecker()
  const found = new Map<ts.Node, Declaration>()
  for (const owner of entryPoints) {
    const file = program.getSourceFile(sourceOf(owner))
    if (!file) throw new Error(`${sourceOf(owner)} is missing: run \`npm run build:lib\``)
    for (const exported of checker.getExportsOfModule(checker.getSymbolAtLocation(file)!)) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported
      for (const declaration of symbol.declarations ?? []) {
        const node = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration
        if (!found.has(node)) found.set(node, { name: exported.name, node, owner })
      }
    }
  }
  return [...found.values()]
}

/**
 * Replaces what other entry points export with imports from them. A copy would not do: two declarations of a class
 * with private members are two types.
 */
function importFromOwners(entry: EntryPoint, declarations: Declaration[]): Plugin {
  return {
    name: 'import-from-owners',
    load(path) {
      const foreign = declarations
        .filter(({ node, owner }) => owner !== entry && resolve(node.getSourceFile().fileName) === path)
        .toSorted((a, b) => b.node.pos - a.node.pos)
      let text = readFileSync(path, 'utf8')
      for (const { node } of foreign) text = text.slice(0, node.pos) + text.slice(node.end)
      for (const [name, owner] of new Map(foreign.map((each) => [each.name, each.owner]))) {
        text += `\nimport { ${name} } from '${owner.specifier}'\nexport { ${name} }`
      }
      return text
    },
  }
}

function pathBetween(from: EntryPoint, to: EntryPoint): string {
  const path = posix.relative(posix.dirname(from.types), to.types.replace(/\.d\.ts$/, '.js'))
  return path.startsWith('.') ? path : `./${path}`
}

/** The text of each declaration file, by its path. */
export async function bundleDeclarations(): Promise<Map<string, string>> {
  const declarations = findOwners()
  const files = new Map<string, string>()
  for (const entry of entryPoints) {
    const bundle = await rollup({
      input: sourceOf(entry),
      external: (id) => !id.startsWith('.') && !isAbsolute(id),
      onwarn: (warning) => {
        if (warning.code !== 'UNUSED_EXTERNAL_IMPORT') throw new Error(warning.message)
      },
      treeshake: { moduleSideEffects: false },
      plugins: [importFromOwners(entry, declarations), dts()],
    })
    const paths = Object.fromEntries(entryPoints.map((other) => [other.specifier, pathBetween(entry, other)]))
    const { output } = await bundle.generate({ paths })
    const style = { ...(await resolveConfig(entry.types)), parser: 'typescript' }
    const spaced = output[0].code.replace(/(?<!\*\/)\n(?=\/\*\*|declare |interface |type )/g, '\n\n')
    files.set(entry.types, await format(HEADER + spaced, style))
  }
  return files
}
