import { expect, test } from 'vitest'
import { source } from '../../testing/programs.ts'
import { rangesAround } from './column-ranges.ts'

const before = source('scheme bfv\nkeys bob\nsecret a = 1 using bob\nfactor = 10')

test.each([
  [
    '[[34, 5200], [61, 8800]] * factor',
    [
      [300, 700],
      [40_000, 100_000],
    ],
  ],
  ['[-0.25, 0.5]', [[-0.4, 0.6]]],
  ['["a", "b"]', { failure: 'It has no numbers.' }],
  ['factr', { failure: expect.stringContaining('Did you mean factor') }],
  ['[1, ', { failure: expect.stringContaining('never closed') }],
])('the ranges around %s', (data, right) => expect(rangesAround(before, data)).toEqual(right))
