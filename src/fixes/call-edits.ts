import { valueAncestry } from '../analysis/hazards.ts'
import type { Planned } from '../compiler/compile.ts'
import { galoisAction, shortestStep } from '../math/galois.ts'
import { groupBy } from '../math/group-by.ts'
import type { Code, Fix } from '../model/diagnostic.ts'
import { multiplies, traitsOf, type Traits } from '../model/operations.ts'
import type { Step } from '../model/plan.ts'
import { lengthOf } from '../model/values.ts'
import { CallSite } from './call-site.ts'

// Edits of one raw call that might mend it, likeliest first. Each is compiled before it is offered.

type Edits = (site: CallSite, compiled: Planned, index: number) => Fix[]

const isRaised = (site: CallSite, position: number, { plan }: Planned): boolean =>
  plan.steps[site.step.operands[position]].result === 'ciphertext' &&
  Math.log2(site.state(position).scale) > 1.5 * (plan.parameters.scaleBits ?? Infinity)

const changesForm = ({ descent, transforms }: Traits): boolean =>
  descent === 'switch' || transforms === true

/** A product that adds polynomials: of ciphertexts, and with no relinearization of its own. */
const growsInSize = (traits: Traits): boolean =>
  multiplies(traits) && !traits.withPlain && !traits.key

function relinearizes({ op }: Step): boolean {
  const { key, effect } = traitsOf(op)
  return key === 'relinKeys' && effect === 'none'
}

const inPlace = (names: string[], position: number, text: string): string[] =>
  names.with(position, text)

const rescales: Edits = (site, compiled) => {
  const raised = [...site.step.operands.keys()].filter((position) =>
    isRaised(site, position, compiled),
  )
  const isLarge = (position: number): boolean => site.state(position).size > 2
  const around = (positions: number[]): ReturnType<CallSite['wrap']> =>
    isLarge(positions[0])
      ? site.wrapEach(positions, 'rescaleToNext(relinearize(', '))')
      : site.wrapEach(positions, 'rescaleToNext(')
  const title = `Rescale ${[...new Set(raised.map((position) => site.label(position)))].join(' and ')}`
  if (raised.length === 0) return []
  const isUniform = raised.every((position) => isLarge(position) === isLarge(raised[0]))
  return [site.fix(title, ...(isUniform ? [around(raised)] : raised.map((one) => around([one]))))]
}

/** A plaintext that was encoded ahead is dropped for its data, which the call then encodes to fit. */
const encodeHere: Edits = (site, compiled) => {
  if (!site.traits.withPlain) return []
  const { steps } = compiled.plan
  let source = site.step.operands[1]
  while (changesForm(traitsOf(steps[source].op))) source = steps[source].operands[0]
  const encoding =
    steps[source].scale !== undefined || steps[source].data ? CallSite.of(compiled, source) : null
  const title = `Let ${site.step.op} encode the data to fit`
  return [
    ...(encoding ? [site.fix(title, site.replace(encoding.text(0), 1))] : []),
    site.fix(title, site.wrap(1, 'decode(')),
  ]
}

const levelMismatch: Edits = (site, compiled, index) => {
  if (site.traits.followsLevel)
    return [site.fix(`Leave ${site.label(0)} on its level`, site.replace(site.text(0)))]
  const high = (site.state(0).level ?? 0) > (site.state(1).level ?? 0) ? 0 : 1
  const down = site.withNames(
    `Switch ${site.label(high)} down to level ${site.state(1 - high).level}`,
    (names) => inPlace(names, high, `modSwitchTo(${names[high]}, ${names[1 - high]})`),
  )
  const rescaled = isRaised(site, high, compiled)
    ? [site.fix(`Rescale ${site.label(high)}`, site.wrap(high, 'rescaleToNext('))]
    : []
  return [...encodeHere(site, compiled, index), ...rescaled, down]
}

const scaleMismatch: Edits = (site, compiled, index) => {
  if (site.traits.withPlain) return encodeHere(site, compiled, index)
  const large = site.state(0).scale > site.state(1).scale ? 0 : 1
  const small = 1 - large
  const overwrite = (position: number): Fix =>
    site.withNames(
      `Give ${site.label(position)} the scale of ${site.label(1 - position)}`,
      (names) => inPlace(names, position, `setScale(${names[position]}, ${names[1 - position]})`),
    )
  const crossed = (rescale: boolean): Fix =>
    site.withNames("Multiply each by 1 at the other's scale", (names) =>
      names.map((name, position) => {
        const product = `multiplyPlain(${name}, encode(1, ${names[1 - position]}))`
        return rescale ? `rescaleToNext(${product})` : product
      }),
    )
  const bringDown = site.withNames(
    `Rescale ${site.label(large)} and bring ${site.label(small)} down`,
    (names) =>
      inPlace(
        inPlace(names, large, `rescaleToNext(${names[large]})`),
        small,
        `modSwitchToNext(${names[small]})`,
      ),
  )
  const raise = site.fix(
    `Multiply ${site.label(small)} by 1 to raise its scale`,
    site.wrap(small, 'multiplyPlain(', ', 1)'),
  )
  const apart =
    isRaised(site, large, compiled) && site.state(large).scale > 2 * site.state(small).scale
  return [
    ...(apart ? [bringDown, raise] : []),
    overwrite(small),
    overwrite(large),
    crossed(true),
    crossed(false),
  ]
}

const notRelinearized: Edits = (site, compiled, index) => {
  const { plan, states } = compiled
  const products = [...valueAncestry(plan, [index])].filter(
    (i) => i === index || (states[i]?.size ?? 0) > 3,
  )
  const places = new Map<number, [CallSite, number]>()
  for (const product of products) {
    const at = CallSite.of(compiled, product)
    if (!at || (product !== index && !growsInSize(at.traits))) continue
    at.step.operands.forEach((operand, position) => {
      const size = at.state(position).size
      const feedsProduct = growsInSize(at.traits) && !relinearizes(plan.steps[operand])
      if (size === 3 || (size > 3 && (feedsProduct || !relinearizes(at.step)))) {
        places.set(at.call.operands[position].span.start, [at, position])
      }
    })
  }
  const calls = groupBy(places.values(), ([at]) => at.call)
  const names = new Set<string>()
  const edits = [...calls.values()].map((own) =>
    own[0][0].wrapEach(
      own.map(([, position]) => position),
      'relinearize(',
      ')',
      names,
    ),
  )
  const labels = [...new Set([...places.values()].map(([at, position]) => at.label(position)))]
  return [
    site.fix(
      `Relinearize ${labels.length > 2 ? 'after each product' : labels.join(' and ')} first`,
      ...edits,
    ),
  ]
}

const nttForm: Edits = (site, compiled, index) => {
  const { op, operands } = site.step
  const usual = compiled.plan.parameters.scheme !== 'bfv'
  const dropped = site.fix(`Leave out ${op}`, site.replace(site.text(0)))
  if (site.traits.transforms) return [dropped]
  const isCipher = (position: number): boolean =>
    compiled.plan.steps[operands[position]].result === 'ciphertext'
  const odd = [...operands.keys()].filter(
    (position) => isCipher(position) && site.state(position).ntt !== usual,
  )
  const title = `Transform ${odd.map((position) => site.label(position)).join(' and ')} ${usual ? 'to' : 'from'} NTT form`
  const transformed = site.fix(title, site.wrapEach(odd, usual ? 'toNtt(' : 'fromNtt('))
  return [
    ...(odd.length > 0 ? [transformed] : []),
    ...encodeHere(site, compiled, index),
    ...(site.traits.descent === 'switch' || site.traits.followsLevel ? [dropped] : []),
    ...earlierTransforms(compiled, index),
  ]
}

/** Takes out the toNtt of a plaintext, which has no way back. */
export function earlierTransforms(compiled: Planned, index: number): Fix[] {
  return [...valueAncestry(compiled.plan, [index])].flatMap((source) => {
    const { op, result, span } = compiled.plan.steps[source]
    const site =
      traitsOf(op).transforms && result === 'plaintext' ? CallSite.of(compiled, source) : null
    return site
      ? [site.fix(`Leave out toNtt on line ${span.line}`, site.replace(site.text(0)))]
      : []
  })
}

const transparent: Edits = (site, { plan, prepared }) => {
  const { origin } = site.step
  const { effect, withPlain } = site.traits
  const isCkks = plan.parameters.scheme === 'ckks'
  const zeroLike = (name: string, data: string): string => {
    const level = isCkks
      ? `encrypt(encode(${data}, ${name}))`
      : `modSwitchTo(encrypt(${data}), ${name})`
    if (site.state(0).ntt === (plan.parameters.scheme !== 'bfv')) return level
    return `${site.state(0).ntt ? 'toNtt' : 'fromNtt'}(${level})`
  }
  if (!withPlain && (effect === 'add' || effect === 'subtract')) {
    return [
      site.withNames('Add a fresh encryption of zero first', (names) =>
        inPlace(names, 0, `add(${names[0]}, ${zeroLike(names[0], '0')})`),
      ),
    ]
  }
  const node = prepared.circuit.nodes.find((it) => it.kind === 'raw' && it.origin === origin)
  if (!withPlain || effect !== 'multiply' || !node) return []
  const [rows, columns] = node.shape
  const row = `fill(0, ${columns ?? lengthOf(node.shape)})`
  const vector = node.reading === 'coefficients' ? `coefficients(${row})` : row
  const zeros =
    rows === undefined
      ? '0'
      : columns === undefined
        ? vector
        : `[${Array.from({ length: rows }, () => row).join(', ')}]`
  const fresh = zeroLike(site.text(0), zeros)
  return [
    site.fix(
      'Encrypt the zeros instead',
      site.replace(isCkks ? `multiplyPlain(${fresh}, 1)` : fresh),
    ),
  ]
}

const rotations: Edits = (site, { plan }) => {
  const { integer } = site.step
  const { motion } = site.traits
  if (integer === undefined) return []
  const { degree, scheme } = plan.parameters
  if (motion === 'left' && Math.abs(integer) >= degree / 2) {
    const step = shortestStep(integer, degree)
    return [site.fix(`Rotate by ${step}, which is the same`, site.replace(String(step), 1))]
  }
  const action = motion === 'element' ? galoisAction(integer, degree) : null
  if (!action) return []
  const [rotate, flip] =
    scheme === 'ckks' ? ['rotateVector', 'complexConjugate'] : ['rotateRows', 'rotateColumns']
  const rotated = `${rotate}(${site.text(0)}, ${shortestStep(action.step, degree)})`
  return [
    site.fix(
      `Write it with ${rotate}`,
      site.replace(action.flip ? `${flip}(${rotated})` : rotated),
    ),
  ]
}

const switchInsteadOfReduce: Edits = (site) => {
  const other = site.traits.followsLevel ? 'modSwitchTo' : 'modSwitchToNext'
  return site.traits.descent !== 'reduce' ? [] : [site.fix(`Use ${other}`, site.rename(other))]
}

export const CALL_EDITS: Partial<Record<Code, Edits>> = {
  'level-mismatch': levelMismatch,
  'scale-mismatch': scaleMismatch,
  'scale-out-of-bounds': rescales,
  'not-relinearized': notRelinearized,
  'ntt-form': nttForm,
  transparent,
  'missing-key': rotations,
  'out-of-range': rotations,
  'noise-exhausted': switchInsteadOfReduce,
}

function encodeAtUsualScale(site: CallSite): Fix[] {
  if (site.call.operands.length + site.call.options.length < 2) return []
  const title = `Encode ${site.label(0)} at the program's scale`
  return [site.fix(title, site.replace(`${site.step.op}(${site.text(0)})`))]
}

/**
 * On the way to a step, undoes each setScale that shifts the values, each rescale of no product and
 * each encoding at a scale of its own.
 */
export function scaleMistakes(compiled: Planned, index: number): Fix[] {
  return [...valueAncestry(compiled.plan, [index])].flatMap((source) => {
    const { op, scale } = compiled.plan.steps[source]
    const { setsScale, descent } = traitsOf(op)
    const site = setsScale || descent === 'rescale' || scale ? CallSite.of(compiled, source) : null
    if (!site) return []
    if (!setsScale && scale) return encodeAtUsualScale(site)
    const dropped = site.fix(`Leave out ${op}`, site.replace(site.text(0)))
    if (!scale) return isRaised(site, 0, compiled) ? [] : [dropped]
    const shift = Math.abs(Math.log2(site.state(0).scale / scale))
    const rescaled = site.fix(
      'Rescale instead of setScale',
      site.replace(`rescaleToNext(${site.text(0)})`),
    )
    return shift > 8 ? [rescaled, dropped] : shift > 2 ** -16 ? [dropped] : []
  })
}
