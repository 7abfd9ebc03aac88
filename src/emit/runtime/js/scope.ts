import { create, duplicate } from './node-seal-7.ts'
import type { Ciphertext, Plaintext } from 'node-seal'

export interface Deletable {
  delete(): void
}

/** Owns SEAL objects. They live in WebAssembly's memory, which no garbage collector frees. */
export class Scope {
  #objects = new Set<Deletable>()

  own<T extends Deletable>(object: T): T {
    this.#objects.add(object)
    return object
  }

  plaintext(): Plaintext {
    return this.own(create('Plaintext'))
  }

  ciphertext(): Ciphertext {
    return this.own(create('Ciphertext'))
  }

  copy<T extends Ciphertext | Plaintext>(value: T): T {
    return this.own(duplicate(value))
  }

  /** Takes over the objects that a function has handed back. */
  adopt<T extends object>(group: T): T {
    for (const member of Object.values(group).flat()) if (member?.delete) this.own(member)
    return group
  }

  /** Hands objects to the caller, who must then delete or adopt them. */
  handBack<T extends object>(group: T): T {
    for (const member of Object.values(group).flat()) this.#objects.delete(member)
    return group
  }

  /** Leaves alone whatever it does not own. */
  free(...objects: Deletable[]): void {
    for (const object of objects) if (this.#objects.delete(object)) object.delete()
  }

  close(): void {
    for (const object of [...this.#objects].reverse()) this.free(object)
  }
}

/** Runs `work`, then frees all that its scope still owns, also after an error. */
export function scoped<T>(work: (scope: Scope) => T): T {
  const scope = new Scope()
  try {
    return work(scope)
  } finally {
    scope.close()
  }
}
