/** The name under which everything past a map's limit is counted. */
export const OTHER = '(other)'

/** A value for each name, in bounded memory: models and users choose the names, so there is no end to them. */
export class BoundedMap<Value> {
  private readonly values = new Map<string, Value>()

  constructor(
    private readonly limit: number,
    private readonly create: () => Value,
  ) {}

  /** The value for `name`, made on first use. Once the map is full, new names share the value of `OTHER`. */
  at(name: string): Value {
    const key = this.values.size < this.limit || this.values.has(name) ? name : OTHER
    let value = this.values.get(key)
    if (value === undefined) this.values.set(key, (value = this.create()))
    return value
  }

  entries(): [string, Value][] {
    return [...this.values]
  }
}
