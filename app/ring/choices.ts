// What the reader has chosen. It outlives a topic's view, which goes whenever an element is half typed.
import { create } from 'zustand'
import type { Basis, Ring } from '../../src/labs/ring/ring.ts'

export const useBasis = create<{ basis: Basis }>(() => ({ basis: 'powerful' }))

const useNumbers = create<Record<string, number | undefined>>(() => ({}))

/** A number that has a meaning for one index only; `first` gives it until one is chosen. */
export function useChoice(
  name: 'exponent' | 'subring',
  ring: Ring,
  first: (ring: Ring) => number,
): [number, (value: number) => void] {
  const key = `${name} ${ring.m}`
  const chosen = useNumbers((numbers) => numbers[key])
  return [chosen ?? first(ring), (value) => useNumbers.setState({ [key]: value })]
}
