import { create } from 'zustand'
import type { Reading } from '../../src/labs/ring/parameters.ts'
import { readCoefficients, readPolynomial } from '../../src/labs/ring/reading.ts'
import type { Element, Ring } from '../../src/labs/ring/ring.ts'
import { countingElement, smallElement, uniformElement } from '../../src/labs/ring/samples.ts'

export const FORMS = {
  polynomial: 'A polynomial in X',
  powerful: 'Powerful coefficients',
  decoding: 'Decoding coefficients',
  crt: 'Slot values',
  counting: '1, 2, 3, … in the slots',
  small: 'Random, from −1, 0 and 1',
  uniform: 'Random, uniform modulo q',
}

/** How an element is given. It keeps its meaning when the ring changes. */
export interface Operand {
  form: keyof typeof FORMS
  polynomial: string
  list: string
  seed: number
}

export type OperandName = 'a' | 'b'

export const useOperands = create<Record<OperandName, Operand>>(() => ({
  a: { form: 'polynomial', polynomial: '1 + X + 2X^3', list: '1, 2', seed: 1 },
  b: { form: 'polynomial', polynomial: '3 + X^6', list: '0, 1', seed: 2 },
}))

export function editOperand(name: OperandName, change: Partial<Operand>): void {
  useOperands.setState((operands) => ({ [name]: { ...operands[name], ...change } }))
}

/** The seeds of a stay odd and those of b even, so the two never draw alike. */
export const drawAgain = (name: OperandName): void =>
  editOperand(name, { seed: useOperands.getState()[name].seed + 2 })

export function elementOf(ring: Ring, { form, polynomial, list, seed }: Operand): Reading<Element> {
  switch (form) {
    case 'polynomial':
      return readPolynomial(ring, polynomial)
    case 'counting':
      return { value: countingElement(ring) }
    case 'small':
      return { value: smallElement(ring, seed) }
    case 'uniform':
      return { value: uniformElement(ring, seed) }
    case 'powerful':
    case 'decoding':
    case 'crt':
      return readCoefficients(ring, form, list)
  }
}
