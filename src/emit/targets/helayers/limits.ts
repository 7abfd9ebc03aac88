import { isRaw } from '../../../model/circuit.ts'
import { refuse } from '../../../model/diagnostic.ts'
import { MAIN_KEY_SET } from '../../../model/keys.ts'
import type { SealJob } from '../seal/job.ts'

export function checkHelayers({ compiled: { settings, prepared }, side }: SealJob): void {
  const { nodes, outputs } = prepared.circuit
  const at = (setting: string, message: string): never =>
    refuse('unsupported', settings.spanOf(setting), message)
  if (settings.scheme !== 'ckks') {
    at('scheme', `HElayers offers SEAL's CKKS only, not ${settings.scheme.toUpperCase()}.`)
  }
  if (side !== 'whole') {
    at(
      'scheme',
      'HElayers has formats of its own, so it cannot exchange SEAL objects with a client or a server.',
    )
  }
  const file = settings.keySets.flatMap(({ files }) => Object.values(files))[0]
  const loading = settings.parametersFile ? settings.spanOf('parameters') : file?.span
  const span = loading ?? nodes.find(({ kind }) => kind === 'load')?.span
  if (span) refuse('unsupported', span, "HElayers cannot read SEAL's files.")

  const raw = nodes.find((node) => isRaw(node) || node.kind === 'shaped')
  if (raw) {
    const call = raw.kind === 'raw' ? raw.op : raw.kind
    const message = `HElayers decides on SEAL's calls by itself, so it cannot make ${call} as written. Write the line as a formula.`
    refuse('unsupported', raw.span, message)
  }
  const polynomial = nodes.find(({ reading }) => reading === 'coefficients')
  if (polynomial) refuse('unsupported', polynomial.span, 'HElayers encodes slots only.')

  const { coeff, primes, scaleBits, galois } = settings
  const [written] =
    Object.entries({ coeff, primes, scale: scaleBits, galois }).find(
      ([, value]) => value !== null,
    ) ?? []
  if (written) {
    at(
      written,
      `HElayers picks its own primes, scale and keys, so it cannot follow this ${written} line. Leave it out.`,
    )
  }
  const other = [...nodes, ...outputs].find(({ keySet }) => keySet !== MAIN_KEY_SET)
  if (other) {
    refuse(
      'unsupported',
      other.span,
      `Code for HElayers has one key set, and this line uses ${other.keySet}.`,
    )
  }
}
