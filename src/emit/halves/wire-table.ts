// The wire as a constant in generated code.
import { sentKeysOf, type Half } from './half.ts'
import { limitsOf, totalBytes, type Parcel } from './wire.ts'

/** How a language writes data. */
export interface Notation {
  indent: string
  null: string
  booleans: [no: string, yes: string]
  quoted(text: string): string
  list: [open: string, close: string]
  record(type: string): [open: string, close: string]
  /** What stands before the value of a member. */
  member(name: string): string
  /** The name of the constant for the nth kind of trip, and what stands around a constant's value. */
  tripName(nth: number): string
  constant(name: string, type: 'Trip' | 'Wire'): [before: string, after: string]
}

type Datum = null | boolean | number | string | Datum[] | { code: string } | Members

interface Members {
  type: string
  members: Record<string, Datum>
}

const WIDTH = 100

/** On one line if it fits after `lead`. Otherwise simple items fill lines, and others get their own. */
function written(datum: Datum, notation: Notation, margin: string, lead: string): string {
  if (datum === null) return lead + notation.null
  if (typeof datum === 'boolean') return lead + notation.booleans[Number(datum)]
  if (typeof datum === 'string') return lead + notation.quoted(datum)
  // C++ would read a long run of digits as an integer, and refuse to narrow it.
  if (typeof datum === 'number')
    return lead + (datum < 2 ** 53 ? String(datum) : datum.toExponential())
  if ('code' in datum) return lead + datum.code

  const inner = margin + notation.indent
  const [open, close] = Array.isArray(datum) ? notation.list : notation.record(datum.type)
  const items = Array.isArray(datum)
    ? datum.map((item) => written(item, notation, inner, ''))
    : Object.entries(datum.members).map(([name, item]) =>
        written(item, notation, inner, notation.member(name)),
      )
  const line = lead + open + items.join(', ') + close
  if (!line.includes('\n') && margin.length + line.length < WIDTH) return line

  const isSimple = items.every((item) => item.length < 30)
  const rows: string[] = []
  for (const item of items) {
    const last = rows.at(-1)
    if (last && isSimple && inner.length + last.length + item.length + 3 <= WIDTH) {
      rows[rows.length - 1] = `${last} ${item},`
    } else rows.push(`${item},`)
  }
  return [
    lead + open.trimEnd(),
    ...rows.map((row) => inner + row),
    margin + close.trimStart(),
  ].join('\n')
}

/** Neighbours of one name and form, such as the ciphertexts of a large value, are listed once. */
function partsOf(parcels: Pick<Parcel, 'part'>[], type: string): Members[] {
  const runs: Parcel['part'][] = []
  const formOf = (part: Parcel['part']): string => JSON.stringify({ ...part, count: 0 })
  for (const { part } of parcels) {
    const last = runs.at(-1)
    if (last && formOf(last) === formOf(part)) last.count += part.count
    else runs.push({ ...part })
  }
  return runs.map((part) => ({ type, members: { ...part } }))
}

/** Defines `name`. Rounds of a loop make the same trip, which is written once. */
export function wireTable(half: Half, name: string, notation: Notation): string {
  const { wire, side } = half
  const partType = wire.family === 'seal' ? 'SealPart' : 'PaillierPart'
  const body = (parcels: Parcel[], framing: number): Members => ({
    type: 'Body',
    members: {
      mostBytes: totalBytes(parcels, 'fullBytes') + framing,
      parts: partsOf(parcels, partType),
    },
  })
  const constant = (called: string, type: 'Trip' | 'Wire', members: Members['members']): string => {
    const [before, after] = notation.constant(called, type)
    return written({ type, members }, notation, '', before) + after
  }

  const trips = wire.stages.map(({ request, response, kept }) => ({
    request: body(request, wire.framing.request),
    response: body(response, wire.framing.response),
    kept: side === 'server' ? partsOf(kept, partType) : [],
  }))
  const distinct = new Map(trips.map((trip) => [JSON.stringify(trip), trip]))
  const order = [...distinct.keys()]
  const isNamed = trips.length > 1
  const keyNames = sentKeysOf(half)
  const keys = wire.keys?.map((key, i) => ({ ...key, part: { ...key.part, name: keyNames[i] } }))
  const table = constant(name, 'Wire', {
    path: wire.path,
    mediaType: wire.family === 'seal' ? 'application/octet-stream' : 'application/json',
    keys: keys ? body(keys, 0) : null,
    stages: trips.map((trip) =>
      isNamed
        ? { code: notation.tripName(order.indexOf(JSON.stringify(trip))) }
        : { type: 'Trip', members: trip },
    ),
    shared: wire.shared,
    limits: { type: 'Limits', members: limitsOf(wire) },
  })
  const named = [...distinct.values()].map((trip, nth) =>
    constant(notation.tripName(nth), 'Trip', trip),
  )
  return [...(isNamed ? named : []), table].join('\n\n')
}
