export interface Deletable {
  delete(): void
}

export type Own = <T extends Deletable>(object: T) => T

/** Runs `work`, then deletes every wasm object that it passed to `own`. */
export function scoped<Result>(work: (own: Own) => Result): Result {
  const owned: Deletable[] = []
  try {
    return work((object) => {
      owned.push(object)
      return object
    })
  } finally {
    for (const object of owned) object.delete()
  }
}

/** Hands `fill` a new object, and deletes that again if it throws. */
export function filling<T extends Deletable>(object: T, fill: (object: T) => void): T {
  try {
    fill(object)
    return object
  } catch (problem) {
    object.delete()
    throw problem
  }
}
