import { expect, test } from 'vitest'
import { generateCode } from '../../session/code.ts'

const row = (_, i) => Array.from({ length: 64 }, (_, j) => ((i * 64 + j) ** 2 % 997) / 1000)
const program = `scheme ckks
secret x = fill(1, 64) in 0..1
m = ${JSON.stringify(Array.from({ length: 64 }, row))}
y = m @ x
output y`

test.each(['node-seal', 'seal-python', 'cpp'])("%s wraps a matrix product's table", (target) => {
  const { code } = generateCode({ program, files: new Map() }, target)
  // Comments quote the program's lines as they are.
  const table = code.split('\n').filter((line) => /^[^/#]*\d\.\d+, \d\.\d+/.test(line))
  expect(table.join().match(/\d\.\d+/g).length).toBeGreaterThan(4000)
  expect(table.filter((line) => line.length > 100)).toEqual([])
})
