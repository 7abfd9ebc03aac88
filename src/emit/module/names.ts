export interface Naming {
  /** Keywords, and every name that the generated code uses for itself. */
  reserved: ReadonlySet<string>
  /** The nearest thing to a user's name that the language takes as an identifier. */
  identifier(name: string): string
}

export const capitalized = (word: string): string => word[0].toUpperCase() + word.slice(1)

export const snakeCase = (name: string): string =>
  name.replace(/(?<!^)[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)

/** Hands out identifiers, each once. A user's name is kept free for its first owner. */
export class Namer {
  private readonly naming: Naming
  private readonly promised: ReadonlySet<string>
  private readonly outer: Namer | null
  private readonly taken = new Set<string>()
  private readonly takenInside = new Set<string>()
  private readonly counts = new Map<string, number>()

  constructor(naming: Naming, userNames: Iterable<string>, outer: Namer | null = null) {
    this.naming = naming
    this.promised = new Set(userNames)
    this.outer = outer
  }

  /** For the variables of one function. They may recur in another, but hide none of these names. */
  inner(): Namer {
    return new Namer(this.naming, this.promised, this)
  }

  take(name: string): string {
    this.taken.add(name)
    this.outer?.takenInside.add(name)
    return name
  }

  /** `x`, then `x_2`; `class_` for a keyword. */
  user(name: string): string {
    const legal = this.naming.identifier(name)
    if (legal !== name) return this.invent(legal, '_')
    if (this.naming.reserved.has(name)) return this.invent(`${name}_`, '_')
    return this.isTaken(name) ? this.invent(name, '_') : this.take(name)
  }

  /** `product`, then `product2`. */
  invent(stem: string, separator = ''): string {
    const base = this.naming.identifier(stem)
    for (let count = this.counts.get(base + separator) ?? 1; ; count++) {
      const name = count === 1 ? base : `${base}${separator}${count}`
      if (this.naming.reserved.has(name) || this.promised.has(name) || this.isTaken(name)) continue
      this.counts.set(base + separator, count + 1)
      return this.take(name)
    }
  }

  private isTaken(name: string): boolean {
    return this.taken.has(name) || this.takenInside.has(name) || !!this.outer?.taken.has(name)
  }
}
