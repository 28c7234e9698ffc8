// Finds what one version of the declarations removes or narrows, compared with an earlier one.
//
// Plain assignability cannot tell: it forgives a dropped optional property and a narrowed method parameter, and it
// rejects every class that has a private member. So this walks both types, and knows which way each value flows.

import { posix, resolve } from 'node:path'
import ts from 'typescript'

/** The text of each declaration file, by its path. */
export type Declarations = ReadonlyMap<string, string>

/** `in`: users give the value. `out`: users get it. `named`: an exported type, before any use says which. */
type Flow = 'in' | 'out' | 'named'

const REVERSED = { in: 'out', out: 'in', named: 'named' } as const
const HIDDEN = ts.ModifierFlags.Private

const isOptional = (symbol: ts.Symbol) => (symbol.flags & ts.SymbolFlags.Optional) !== 0
const isStructure = (type: ts.Type) => (type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) !== 0
const membersOf = (type: ts.Type) => (type.isUnion() ? type.types : [type])

function publicProperties(type: ts.Type): Map<string, ts.Symbol> {
  const visible = type.getProperties().filter(({ name, valueDeclaration }) => {
    if (name === 'prototype' || name.startsWith('#')) return false
    return !valueDeclaration || (ts.getCombinedModifierFlags(valueDeclaration) & HIDDEN) === 0
  })
  return new Map(visible.map((property) => [property.name, property]))
}

/** The breaks of the candidate that has the fewest. */
function closest(candidates: string[][], otherwise: string): string[] {
  return candidates.toSorted((a, b) => a.length - b.length)[0] ?? [otherwise]
}

class Comparison {
  private readonly checker: ts.TypeChecker
  private readonly results = { in: new Map(), out: new Map(), named: new Map() } as Record<
    Flow,
    Map<ts.Type, Map<ts.Type, string[]>>
  >

  constructor(private readonly program: ts.Program) {
    this.checker = program.getTypeChecker()
  }

  modules(oldPath: string, newPath: string): string[] {
    const current = this.exportsOf(newPath)
    return [...this.exportsOf(oldPath)].flatMap(([name, was]) => {
      const now = current.get(name)
      if (!now) return `${name} is removed`
      const { checker } = this
      const breaks: string[] = []
      if (was.isValue) {
        const [a, b] = [was, now].map(({ symbol }) => checker.getTypeOfSymbol(symbol))
        breaks.push(...(now.isValue ? this.types(a, b, 'out') : [' is no longer a value']))
      } else {
        const [a, b] = [was, now].map(({ symbol }) => checker.getDeclaredTypeOfSymbol(symbol))
        breaks.push(...(now.symbol.flags & ts.SymbolFlags.Type ? this.types(a, b, 'named') : [' is no longer a type']))
      }
      return breaks.map((text) => name + text)
    })
  }

  private exportsOf(path: string): Map<string, { symbol: ts.Symbol; isValue: boolean }> {
    const module = this.checker.getSymbolAtLocation(this.program.getSourceFile(path)!)!
    const values = new Set(this.checker.getTypeOfSymbol(module).getProperties())
    return new Map(
      this.checker.getExportsOfModule(module).map((exported) => {
        const symbol = exported.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(exported) : exported
        const isValue = values.has(exported) && !exported.declarations?.some(ts.isTypeOnlyExportDeclaration)
        return [exported.name, { symbol, isValue }]
      }),
    )
  }

  /** Each break is the rest of a path, then what happened there. */
  private types(was: ts.Type, now: ts.Type, flow: Flow): string[] {
    if (was === now) return []
    const known = this.results[flow].get(was) ?? new Map<ts.Type, string[]>()
    this.results[flow].set(was, known)
    if (!known.has(now)) {
      // A recursive type meets itself here, and adds nothing.
      known.set(now, [])
      known.set(now, was.isUnion() || now.isUnion() ? this.unions(was, now, flow) : this.members(was, now, flow))
    }
    return known.get(now)!
  }

  private unions(was: ts.Type, now: ts.Type, flow: Flow): string[] {
    const show = (type: ts.Type) => this.checker.typeToString(type)
    const lost = membersOf(was).flatMap((old) => {
      // A result may stop being absent.
      if (flow === 'out' && old.flags & (ts.TypeFlags.Null | ts.TypeFlags.Undefined)) return []
      const attempts = membersOf(now).map((member) => this.types(old, member, flow))
      if (attempts.some((breaks) => breaks.length === 0)) return []
      const alike = attempts.filter((_, index) => isStructure(old) && isStructure(membersOf(now)[index]))
      return closest(alike, ` loses ${show(old)}`)
    })
    if (flow !== 'out') return lost

    // Results may gain a dialect or an event, but not a kind of value that callers never had to handle.
    const kindOf = (type: ts.Type) => (isStructure(type) ? 'object' : show(this.checker.getBaseTypeOfLiteralType(type)))
    const kinds = new Set(membersOf(was).map(kindOf))
    const gained = membersOf(now).filter((member) => !kinds.has(kindOf(member)))
    return was.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)
      ? []
      : [...lost, ...gained.map((member) => ` may now be ${show(member)}`)]
  }

  private members(was: ts.Type, now: ts.Type, flow: Flow): string[] {
    const { checker } = this
    if (was.isTypeParameter() && now.isTypeParameter()) {
      const [a, b] = [was, now].map((parameter) => parameter.getConstraint() ?? checker.getUnknownType())
      return this.types(a, b, 'in')
    }
    const changed = () => [` changes from ${checker.typeToString(was)} to ${checker.typeToString(now)}`]
    if (this.isOurs(was) && this.isOurs(now)) return this.structures(was, now, flow)
    if (checker.isArrayLikeType(was) && checker.isArrayLikeType(now)) {
      const [from, to] = flow === 'out' ? [now, was] : [was, now]
      if (to.getProperty('push') && !from.getProperty('push')) return changed()
      if (checker.isTupleType(to) && !checker.isTupleType(from)) return changed()
      return this.types(was.getNumberIndexType()!, now.getNumberIndexType()!, flow)
    }
    // Promise, Map and the like: the same container around two versions of our types.
    const [a, b] = [was, now] as ts.TypeReference[]
    if (a.target && a.target === b.target) {
      const current = checker.getTypeArguments(b)
      return checker.getTypeArguments(a).flatMap((argument, index) => this.types(argument, current[index], flow))
    }
    const fits = flow === 'out' ? checker.isTypeAssignableTo(now, was) : checker.isTypeAssignableTo(was, now)
    return fits ? [] : changed()
  }

  /** An object type that the declarations spell out, unlike `Date` or `Array`. */
  private isOurs(type: ts.Type): boolean {
    if (type.isIntersection()) return type.types.every((part) => part.flags & ts.TypeFlags.Object)
    if (!(type.flags & ts.TypeFlags.Object)) return false
    if ((type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped) return true
    const file = type.getSymbol()?.declarations?.[0]?.getSourceFile()
    return file !== undefined && this.program.getRootFileNames().includes(file.fileName)
  }

  private structures(was: ts.Type, now: ts.Type, flow: Flow): string[] {
    const [old, current] = [was, now].map(publicProperties)
    const breaks = [...old].flatMap(([name, property]) => {
      const successor = current.get(name)
      if (!successor) return `.${name} is removed`
      if (flow === 'in' && isOptional(property) && !isOptional(successor)) return `.${name} is now required`
      if (flow === 'named' && isOptional(property) && !isOptional(successor)) return []
      const [a, b] = [property, successor].map((symbol) => this.checker.getTypeOfSymbol(symbol))
      return this.types(a, b, flow).map((text) => `.${name}${text}`)
    })
    for (const [name, property] of current) {
      if (flow === 'in' && !old.has(name) && !isOptional(property)) breaks.push(`.${name} is new and required`)
    }
    const [oldIndex, index] = [was, now].map((type) => type.getStringIndexType())
    if (oldIndex) breaks.push(...(index ? this.types(oldIndex, index, flow) : [' loses its index signature']))

    for (const kind of [ts.SignatureKind.Call, ts.SignatureKind.Construct]) {
      const overloads = this.checker.getSignaturesOfType(now, kind)
      for (const signature of this.checker.getSignaturesOfType(was, kind)) {
        const attempts = overloads.map((overload) => this.signatures(signature, overload, flow))
        breaks.push(...closest(attempts, ' can no longer be called'))
      }
    }
    return breaks
  }

  private signatures(was: ts.Signature, now: ts.Signature, flow: Flow): string[] {
    const { checker } = this
    const breaks = was.parameters.flatMap((parameter, index) => {
      if (index >= now.parameters.length) return `(${parameter.name}) is removed`
      const [a, b] = [parameter, now.parameters[index]].map((symbol) => checker.getTypeOfSymbol(symbol))
      return this.types(a, b, REVERSED[flow]).map((text) => `(${parameter.name})${text}`)
    })
    // A callback is free to ignore a new parameter.
    for (const { name, valueDeclaration } of flow === 'out' ? now.parameters.slice(was.parameters.length) : []) {
      const { questionToken, dotDotDotToken } = valueDeclaration as ts.ParameterDeclaration
      if (!questionToken && !dotDotDotToken) breaks.push(`(${name}) is new and required`)
    }
    return [...breaks, ...this.types(was.getReturnType(), now.getReturnType(), flow).map((text) => `()${text}`)]
  }
}

/** For each earlier version, one line for each thing that `current` removes or narrows. */
export function findBreaks(earlier: Declarations[], current: Declarations): string[][] {
  // The versions pose as folders of the checkout, so that they import the same peers.
  const root = resolve().replaceAll('\\', '/')
  const place = (version: number, path: string) => posix.join(root, `.version-${version}`, path)
  const texts = new Map(
    [...earlier, current].flatMap((files, version) => [...files].map(([path, text]) => [place(version, path), text])),
  )
  const options = { strict: true, module: ts.ModuleKind.Preserve, lib: ['lib.es2023.d.ts'], types: ['node'] }
  const host = ts.createCompilerHost(options)
  host.fileExists = (path) => texts.has(path) || ts.sys.fileExists(path)
  host.readFile = (path) => texts.get(path) ?? ts.sys.readFile(path)
  host.directoryExists = undefined
  const comparison = new Comparison(ts.createProgram([...texts.keys()], options, host))

  return earlier.map((files, version) =>
    [...files.keys()].flatMap((path) => {
      if (!current.has(path)) return `${path} is removed`
      const breaks = comparison.modules(place(version, path), place(earlier.length, path))
      return [...new Set(breaks)].map((text) => `${path}: ${text}`)
    }),
  )
}
