import { galoisStepOf, keyOf, keySetOf } from '../analysis/key-checks.ts'
import type { Compiled, Planned } from '../compiler/compile.ts'
import { applyEdits, insertLine, setSetting, textOf, wholeLines } from '../language/edits.ts'
import { allExpressions, allStatements, type SettingName } from '../language/syntax.ts'
import type { Diagnostic, Fix, Span } from '../model/diagnostic.ts'
import { KEY_LABELS } from '../model/keys.ts'
import { isOp, OPERATIONS, type Operation } from '../model/operations.ts'
import { earlierTransforms } from './call-edits.ts'

// Edits of settings and whole lines that might mend a diagnostic.

const SIZES: SettingName[] = ['degree', 'coeff', 'primes', 'plain', 'scale']

function withScheme({ program, settings }: Compiled, scheme: string): Fix {
  const cleared = settings
    ? SIZES.reduce((text, name) => setSetting(text, name, null), program.text)
    : program.text
  return { title: `Use scheme ${scheme}`, program: setSetting(cleared, 'scheme', scheme) }
}

export function lineEdits(compiled: Compiled, diagnostic: Diagnostic): Fix[] {
  const { program, settings } = compiled
  const { code, span, suggestion } = diagnostic
  if (suggestion)
    return [
      {
        title: `Change to ${suggestion}`,
        program: applyEdits(program.text, [{ ...span, text: suggestion }]),
      },
    ]
  const hasScheme = program.statements.some(
    (line) => line.kind === 'setting' && line.name === 'scheme',
  )
  if (code === 'syntax' && !hasScheme && program.diagnostics.length === 0)
    return ['bfv', 'ckks'].map((scheme) => withScheme(compiled, scheme))
  if (code === 'unsupported' && settings && !settings.wrap)
    return [withScheme(compiled, settings.scheme === 'ckks' ? 'bfv' : 'ckks')]
  if (code === 'limit' && settings?.galois) {
    return [
      {
        title: 'Make only the Galois keys that are used',
        program: setSetting(program.text, 'galois', null),
      },
    ]
  }
  if (code === 'invalid-parameters' && settings?.scheme === 'ckks' && settings.plain) {
    return [{ title: 'Remove the plain modulus', program: setSetting(program.text, 'plain', null) }]
  }
  if (
    diagnostic.step === undefined &&
    ['invalid-parameters', 'out-of-range', 'scale-out-of-bounds', 'syntax', 'type'].includes(code)
  )
    return [...unreadableSize(compiled, span), ...unreadableScale(compiled, span)]
  if (!compiled.plan) return []
  if (code === 'missing-key') return missingKey(compiled, diagnostic)
  if (code === 'wrong-key') return wrongKey(compiled, diagnostic)
  return code === 'ntt-form' && diagnostic.step === undefined
    ? outputForm(compiled, diagnostic)
    : []
}

const holds = (outer: Span, inner: Span): boolean =>
  outer.start <= inner.start && inner.end <= outer.end

/** A size that cannot even be read is left to the compiler. */
function unreadableSize({ program, settings }: Compiled, span: Span): Fix[] {
  const line = program.statements.find((statement) => holds(statement.span, span))
  if (settings || line?.kind !== 'setting' || !SIZES.includes(line.name)) return []
  const title = `Leave the ${line.name} setting to be chosen`
  return [
    {
      title,
      program: applyEdits(program.text, [{ ...wholeLines(program.text, line.span), text: '' }]),
    },
  ]
}

/** A raw call with a scale of its own that is none falls back on the program's, if it can. */
function unreadableScale({ program }: Compiled, span: Span): Fix[] {
  return allExpressions(program.statements).flatMap((call) => {
    if (call.kind !== 'call' || !holds(call.span, span) || !isOp(call.callee.text)) return []
    const { operands }: Operation = OPERATIONS[call.callee.text]
    const takesScale = operands.some(({ kind, optional }) => kind === 'scaleBits' && optional)
    if (!takesScale || call.operands.length === 0) return []
    const text = `${call.callee.text}(${textOf(program.text, call.operands[0].span)})`
    const title = "Encode at the program's scale"
    return [{ title, program: applyEdits(program.text, [{ ...call.span, text }]) }]
  })
}

function missingKey({ plan, program, settings }: Planned, { step: index }: Diagnostic): Fix[] {
  const step = plan.steps[index ?? -1]
  const wanted = step ? galoisStepOf(step, plan.parameters.degree) : null
  if (wanted === null) return []
  const { sources, name } = keySetOf(plan, step.keySet)
  if (sources.galoisKeys.from === 'file' && sources.secretKey.from === 'file') {
    return [
      {
        title: 'Make the Galois keys from the secret key',
        program: setSetting(program.text, 'galoisKeys', null, name),
      },
    ]
  }
  if (sources.galoisKeys.from !== 'generated' || settings.galois === null) return []
  if (settings.galois === 'all')
    return [
      {
        title: 'Make the Galois keys that are used',
        program: setSetting(program.text, 'galois', null),
      },
    ]
  return [
    {
      title: `Add Galois step ${wanted}`,
      program: setSetting(program.text, 'galois', `[${[...settings.galois, wanted].join(', ')}]`),
    },
  ]
}

function wrongKey({ plan, program, hazards }: Planned, diagnostic: Diagnostic): Fix[] {
  const step = plan.steps[diagnostic.step ?? -1]
  const kind = step && keyOf(step)
  const isForeseen = [...hazards.values()].some(({ span }) => span === diagnostic.span) || !step
  if (kind && kind !== 'secretKey' && !isForeseen) {
    return [
      {
        title: `Make the ${KEY_LABELS[kind]} from the secret key`,
        program: setSetting(program.text, kind, null, step.keySet),
      },
    ]
  }
  // The clause on the line itself is the likeliest mistake, then those before it.
  const lines = allStatements(program.statements).filter(
    ({ span }) => span.line <= diagnostic.span.line,
  )
  return (isForeseen ? lines.reverse() : []).flatMap((line) => {
    if (line.kind === 'setting' || !('using' in line) || !line.using) return []
    const start = program.text.lastIndexOf('using', line.using.span.start - 1)
    const edit = {
      start: program.text.slice(0, start).trimEnd().length,
      end: line.using.span.end,
      text: '',
    }
    return [
      {
        title: `Remove "using ${line.using.text}" on line ${line.span.line}`,
        program: applyEdits(program.text, [edit]),
      },
    ]
  })
}

function outputForm(compiled: Planned, { span }: Diagnostic): Fix[] {
  const { plan, program } = compiled
  const output = plan.outputs.find((it) => it.span === span)
  if (!output) return []
  const [transform, direction] =
    plan.parameters.scheme === 'bfv' ? ['fromNtt', 'from'] : ['toNtt', 'to']
  const line = insertLine(
    program.text,
    wholeLines(program.text, span).start,
    `${output.name} = ${transform}(${output.name})`,
  )
  return [
    {
      title: `Transform ${output.name} ${direction} NTT form`,
      program: applyEdits(program.text, [line]),
    },
    ...earlierTransforms(compiled, output.parts[0]),
  ]
}
