import { create } from 'zustand'
import type { Field, Residues } from '../../src/labs/ring/field.ts'

export const RESIDUE_STYLES = { centred: 'Nearest to zero', positive: '0 to q − 1' }

export const useResidueStyle = create<{ style: keyof typeof RESIDUE_STYLES }>(() => ({
  style: 'centred',
}))

/** Gives the integers that stand for residues, in the style that the reader has chosen. */
export function useShown(field: Field): (residues: Residues) => Int32Array {
  const { style } = useResidueStyle()
  return (residues) => (style === 'centred' ? residues.map((x) => field.centre(x)) : residues)
}
