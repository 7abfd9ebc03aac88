import { asComplex, type Written } from './tensors.ts'
import { save } from './node-seal-7.ts'
import type { Plaintext } from 'node-seal'

/** Plaintexts that have been encoded before, by what they hold. It takes no more past 512 MiB. */
export class Plaintexts {
  #known = new Map<string, { values: Written[]; plaintext: Plaintext }[]>()
  #room = 2 ** 29

  #alike(values: Written[], form: number[]): { values: Written[]; plaintext: Plaintext }[] {
    const key = [
      ...form,
      values.reduce<number>((sum, x, slot) => sum + asComplex(x).re * (slot + 1), 0),
    ].join()
    const alike = this.#known.get(key) ?? []
    if (this.#room > 0) this.#known.set(key, alike)
    return alike
  }

  /** `make` encodes the values. `keep` is called if the plaintext is this object's from now on. */
  of(
    values: Written[],
    form: number[],
    make: () => Plaintext,
    keep: (made: Plaintext) => void,
  ): Plaintext {
    const alike = this.#alike(values, form)
    const isSame = (other: Written[]): boolean =>
      other.length === values.length && other.every((x, slot) => x === values[slot])
    const known = alike.find((entry) => isSame(entry.values))
    if (known) return known.plaintext
    const plaintext = make()
    if (this.#room <= 0) return plaintext
    this.#room -= save(plaintext).length + 8 * values.length
    alike.push({ values, plaintext })
    keep(plaintext)
    return plaintext
  }

  delete(): void {
    for (const { plaintext } of [...this.#known.values()].flat()) plaintext.delete()
    this.#known.clear()
  }
}
