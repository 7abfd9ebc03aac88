import { RUNTIME } from '#runtime'
import { expect, test } from 'vitest'
import { cut } from '../../../scripts/runtime/cut.ts'
import { untyped } from '../../../scripts/runtime/untyped.ts'
import { link } from './link.ts'

const namesOf = ({ files }) => files.flatMap(({ pieces }) => pieces.map(({ name }) => name))

test('a name brings what it leads to, and no more', () => {
  const linked = link(
    ['js/node-seal-5.js', 'js/scope.js'].map((path) => ({ path, ...RUNTIME.file(path) })),
    ['scoped'],
  )
  expect(namesOf(linked)).toEqual(['seal', 'create', 'duplicate', 'Scope', 'scoped'])
  expect(linked.files[0].imports).toEqual([
    { name: 'initialize', from: 'node-seal', form: 'default' },
  ])
  expect([...linked.files[1].borrowed.keys()]).toEqual(['js/node-seal-5.js'])
})

test('types go without a trace', () => {
  const typed = `/** Gone. */
export interface A {
  b: number
}

class C<T> implements A {
  readonly b: number = new Map<T, T>().size
}

const f = (a?: A): number => (a as C<A>).b!
`
  expect(untyped('x.ts', typed).trim()).toBe(
    'class C {\n  b = new Map().size\n}\n\nconst f = (a) => (a).b',
  )
})

test('comments, strings, members and labels mention nothing', () => {
  const source = `"""About."""

import json
import numpy as np
from .other import a, b, c, d, e


def f(x):
    """a"""

    return np.b(x, c="d", f=f"json {e}")  # json
`
  const { about, imports, pieces } = cut('x.py', source)
  expect([about, imports.map(({ name }) => name)]).toEqual(['"""About."""', ['json', 'np']])
  expect(pieces.map(({ mentions }) => mentions)).toEqual([['f', 'np', 'e']])
})
