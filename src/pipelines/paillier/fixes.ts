import { Ranges } from '../../circuit/ranges.ts'
import { compile } from '../../compiler/compile.ts'
import {
  compilePaillier,
  isPaillierProgram,
  type PaillierCompiled,
} from '../../compiler/paillier/compile.ts'
import type { Readers } from '../../compiler/paillier/keys.ts'
import { ExactValues } from '../../compiler/paillier/oracle.ts'
import { withClientFix } from '../../fixes/client/client-fix.ts'
import { describeRounds, roundsOf, type Draft } from '../../fixes/client/draft.ts'
import { sealDraft } from '../../fixes/client/seal-draft.ts'
import { applyEdits, findSetting, setSetting } from '../../language/edits.ts'
import { parse } from '../../language/parser.ts'
import { ofValues } from '../../math/interval.ts'
import { isError, type Diagnostic, type Fix } from '../../model/diagnostic.ts'
import { DEFAULT_MODULUS_BITS, MODULUS_SIZES, securityBits } from '../../model/paillier.ts'

const MOST_FIXED = 4

/** The program under a SEAL scheme that holds it, and is no less secure. BFV comes first, being exact. */
function moveToSeal({ program, plan }: PaillierCompiled, { others }: Readers): Fix | null {
  let text = setSetting(program.text, 'modulus', null)
  const security = securityBits(plan?.keySets[0].modulusBits ?? DEFAULT_MODULUS_BITS)
  if (security > 128 && !findSetting(program, 'security'))
    text = setSetting(text, 'security', String(security))
  const moves = ['bfv', 'ckks'].map((scheme) => {
    const moved = setSetting(text, 'scheme', scheme)
    const errors = compile(moved, others).diagnostics.filter(isError)
    const aside = scheme === 'ckks' && /\brandom\(/.test(text) ? ', where random draws reals' : ''
    return { title: `Use scheme ${scheme}${aside}`, program: moved, errors }
  })
  // A slip on another line is no reason to withhold the move.
  const isSlip = ({ code }: Diagnostic): boolean =>
    ['syntax', 'unknown-name', 'type'].includes(code)
  const move =
    moves.find(({ errors }) => errors.length === 0) ??
    moves.find(({ errors }) => errors.every(isSlip))
  return move ? { title: move.title, program: move.program } : null
}

/** The smallest usual size, from `least` up, that leaves no diagnostic of this code. */
function resize(
  { program }: PaillierCompiled,
  { code }: Diagnostic,
  least: number,
  readers: Readers,
): Fix | null {
  for (const bits of MODULUS_SIZES.filter((size) => size >= least)) {
    const text = setSetting(program.text, 'modulus', `${bits} bits`)
    const { plan, diagnostics } = compilePaillier(parse(text), readers)
    if (plan && diagnostics.every((other) => other.code !== code))
      return { title: `Use modulus ${bits} bits`, program: text }
  }
  return null
}

function fixFor(compiled: PaillierCompiled, diagnostic: Diagnostic, readers: Readers): Fix | null {
  const { program, plan } = compiled
  const { code, span, suggestion } = diagnostic
  if (suggestion)
    return {
      title: `Change to ${suggestion}`,
      program: applyEdits(program.text, [{ ...span, text: suggestion }]),
    }
  if (code === 'unsupported' || code === 'limit')
    return isError(diagnostic) ? moveToSeal(compiled, readers) : null
  if (code === 'overflow')
    return resize(compiled, diagnostic, (plan?.keySets[0].modulusBits ?? 0) + 1, readers)
  if (code === 'insecure-parameters' || code === 'invalid-parameters')
    return resize(compiled, diagnostic, DEFAULT_MODULUS_BITS, readers)
  if (code !== 'wrong-parameters') return null
  return {
    title: 'Take the modulus from the key',
    program: setSetting(program.text, 'modulus', null),
  }
}

function draftOf(compiled: PaillierCompiled): Draft | null {
  if (!compiled.plan) return null
  const { program, diagnostics, circuit, plan } = compiled
  const [ranges, exact] = [new Ranges(circuit, { integers: false }), new ExactValues(circuit)]
  const draft: Draft = {
    program,
    diagnostics,
    circuit,
    depthOf: () => 0,
    rangeOf: (node) => ranges.rangeOf(node),
    extentOf(node) {
      const values = exact.clearAt(node)
      return values && ofValues(values)
    },
    cost: () => `modulus ${plan.keySets[0].modulusBits} bits, ${describeRounds(roundsOf(draft))}`,
  }
  return draft
}

export function withPaillierFixes(
  compiled: PaillierCompiled,
  diagnostics: Diagnostic[],
  readers: Readers,
): Diagnostic[] {
  const onServer = diagnostics.map((diagnostic, position) => {
    const fix = position < MOST_FIXED && fixFor(compiled, diagnostic, readers)
    return fix ? { ...diagnostic, fix } : diagnostic
  })
  return withClientFix(onServer, draftOf(compiled), (text) =>
    isPaillierProgram(text, readers.paillier)
      ? draftOf(compilePaillier(parse(text), readers))
      : sealDraft(compile(text, readers.others)),
  )
}
