import { describe, expect, test } from 'vitest'
import { generateProject } from '../../session/code.ts'

const SCHEMES = [
  ['scheme bfv\ndegree 4096\ncoeff [36, 36, 37]\nplain 20 bits', 'node-seal'],
  ['scheme paillier\nmodulus 2048 bits', 'paillier-bigint'],
]

const PROGRAM = `secret age = 60 in 0..100
secret bmi = 25 in 0..100
public limit = 7
y = 3 * age + 5 * bmi
z = age + 1
output y, z, limit`

describe.each(SCHEMES)('%j', (settings, target) => {
  function digestOf(lines) {
    const source = { program: `${settings}\n${lines}`, files: new Map() }
    const project = generateProject(source, { target, serverTarget: target })
    if (!project.ok) throw new Error(project.diagnostic.message)
    return /\/v1\/(\w{16})/.exec(project.files[0].content)[1]
  }

  test.each([
    ['the order of the inputs', /age|bmi/g, (name) => (name === 'age' ? 'bmi' : 'age')],
    ['a range', 'in 0..100', 'in 0..99'],
    ['the names of the outputs', /\b[yz]\b/g, (name) => (name === 'y' ? 'z' : 'y')],
    ['a public value that the client shows', '= 7', '= 8'],
    ['the calls', 'age + 1', 'bmi + 1'],
  ])('the digest covers %s', (_, from, to) => {
    expect(digestOf(PROGRAM.replace(from, to))).not.toBe(digestOf(PROGRAM))
  })

  test.each([
    ['secret data', '= 60', '= 61'],
    ["the server's own numbers", 'age + 1', 'age + 2'],
    ['comments and blank lines', 'y =', '# The score\n\ny ='],
  ])('the digest does not depend on %s', (_, from, to) => {
    expect(digestOf(PROGRAM.replace(from, to))).toBe(digestOf(PROGRAM))
  })
})
