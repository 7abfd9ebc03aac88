// Decides which layers the client computes.
import { readersOf, sourceOf, type Layer } from './layers.ts'

/** What the client takes over beyond that which the server cannot do at all. */
export interface Division {
  smooth: boolean
  products: boolean
}

/** A `final` line turns the answer into probabilities or a label, and needs no consent. */
export type Side = 'server' | 'client' | 'final'

export const isWeighted = (layer: Layer): boolean =>
  layer.kind === 'dense' ||
  layer.kind === 'conv' ||
  (layer.kind === 'formula' && layer.hasWeights === true)

/** Whether it holds nothing that was learnt. */
function isBare(layer: Layer): boolean {
  if (layer.kind === 'affine') return layer.scale.data.length === 1 && layer.shift.data.length === 1
  if (layer.kind !== 'formula') return !isWeighted(layer)
  return Object.entries(layer.constants ?? {}).every(
    ([role, { data }]) => role === 'positions' || data.length === 1,
  )
}

function isForClient(layer: Layer, { smooth, products }: Division): boolean {
  if (layer.kind !== 'formula') return false
  return { linear: false, product: products, smooth, hard: true }[layer.effort]
}

/** `layers` are in order. */
export function sidesOf(
  layers: Layer[],
  outputs: Layer[],
  division: Division,
): (layer: Layer) => Side {
  const directReaders = readersOf(layers)
  const readers = (layer: Layer): Layer[] =>
    directReaders(layer).flatMap((reader) => (reader.kind === 'reshape' ? readers(reader) : reader))
  const feedsWeights = new Set<Layer>()
  for (const layer of layers.toReversed()) {
    if (directReaders(layer).some((reader) => isWeighted(reader) || feedsWeights.has(reader)))
      feedsWeights.add(layer)
  }

  const sides = new Map<Layer, Side>()
  const sideOf = (layer: Layer): Side => sides.get(sourceOf(layer)) ?? 'server'
  const seen = new Set(layers.filter(({ kind }) => kind === 'input'))
  const steps = layers.filter(({ kind }) => kind !== 'input' && kind !== 'reshape')
  for (const layer of steps) {
    const sources = layer.inputs.map(sourceOf)
    const decides = layer.kind === 'formula' && layer.decides && !feedsWeights.has(layer)
    if (decides || sources.some((source) => sideOf(source) === 'final')) sides.set(layer, 'final')
    // The client goes on with what it holds anyway, which shows it nothing new.
    const goesOn =
      isBare(layer) &&
      sources.every((source) => seen.has(source)) &&
      sources.some((source) => sideOf(source) === 'client')
    if (sides.has(layer) || !(isForClient(layer, division) || goesOn)) continue
    sides.set(layer, 'client')
    for (const value of [layer, ...sources]) seen.add(value)
  }

  // A scaling between two things that the client sees is no secret from it, and would cost a round.
  const shown = new Set(outputs.map(sourceOf))
  for (const layer of steps.toReversed()) {
    const isForClientAlone =
      !shown.has(layer) && readers(layer).every((reader) => sideOf(reader) === 'client')
    if (sides.has(layer) || !isForClientAlone) continue
    const isHeld = layer.inputs
      .map(sourceOf)
      .every((source) => source.kind === 'input' || sideOf(source) === 'client')
    if (layer.kind === 'affine' ? isHeld || isBare(layer) : isHeld && isBare(layer))
      sides.set(layer, 'client')
  }
  return sideOf
}
