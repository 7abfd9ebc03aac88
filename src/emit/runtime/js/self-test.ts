import { projectPath, readJson } from './inputs.ts'
import { asComplex, type Written } from './tensors.ts'
import { toJson } from './outputs.ts'

/** An output's values in plain arithmetic, and how far each may be off. Integers may not be. */
interface Expected {
  values: Written[]
  errors?: number[]
}

function testOutput(name: string, output: unknown, { values, errors }: Expected): void {
  const made = [output].flat(Infinity) as Written[]
  if (made.length !== values.length) throw new Error(`${name} should have ${values.length} values`)
  values.forEach((value, i) => {
    const [a, b] = [asComplex(value), asComplex(made[i])]
    const isRight = errors
      ? Math.hypot(a.re - b.re, a.im - b.im) <= errors[i]
      : toJson([value]) === toJson([made[i]])
    if (!isRight)
      throw new Error(
        `Value ${i} of ${name} is ${toJson([made[i]])}, and should be ${toJson([value])}`,
      )
  })
}

/** With the argument --test, it also compares them with example-outputs.json. */
export function printOutputs(outputs: object): void {
  console.log(toJson(outputs))
  if (!process.argv.includes('--test')) return
  const expected = Object.entries(readJson(projectPath('example-outputs.json')))
  if (expected.length === 0) throw new Error('No output of this program is known beforehand')
  for (const [name, values] of expected) testOutput(name, Reflect.get(outputs, name), values)
  console.error('The outputs agree with plain arithmetic.')
}
