// Runs in a worker: what the dialog for a model shows.
import { expectedWidth } from '../../src/import/batch.ts'
import { ModelFault } from '../../src/import/fault.ts'
import { importModel, rangesAround } from '../../src/import/import.ts'
import type { Line } from '../../src/import/lines.ts'
import { readModel } from '../../src/import/model.ts'
import type { Graph } from '../../src/import/onnx/graph.ts'
import { readSamples, type Selection } from '../../src/import/samples.ts'
import { costOf, describeAgreement, describeDisclosure } from '../../src/import/summary.ts'
import type { Extent } from '../../src/math/round-range.ts'
import type { Files } from '../../src/model/files.ts'
import type { Source } from '../../src/session/protocol.ts'
import { identifyData, type DataIdentity } from '../files/data-files.ts'

export interface Survey {
  /** The names of the files that are the model, and that hold its weights. */
  parts: string[]
  /** What the model takes, in a few words; null if it cannot be read. */
  takes: string | null
  data: { name: string; identity: DataIdentity } | null
  problem: string | null
}

export interface Wishes {
  model: string
  data: string
  selection: Selection
  ranges: Extent[] | null
  allowsClient: boolean
  replaceable: boolean
}

export interface Proposal {
  /** Round ranges around the data: one for each column, or one for all. */
  ranges: Extent[]
  lines: Line[]
  disclosure: string | null
  /** Null while the client's part is not accepted, or if there is a problem. */
  result: { source: Source; cost: [string, string][]; agreement: string } | null
  problem: string | null
}

/** A browser gives files without their folders, so a data file is found by its own name. */
function graphOf(files: Files, model: string, used: string[] = []): Graph {
  return readModel(files.get(model) ?? new Uint8Array(), (path) => {
    const name = path.slice(path.lastIndexOf('/') + 1)
    used.push(name)
    return files.get(name) ?? null
  })
}

function problemOf(work: () => void): string | null {
  try {
    work()
    return null
  } catch (thrown) {
    if (thrown instanceof ModelFault) return thrown.message
    throw thrown
  }
}

export function surveyModel(files: Files, model: string): Survey {
  const survey: Survey = { parts: [model], takes: null, data: null, problem: null }
  survey.problem = problemOf(() => {
    const width = expectedWidth(graphOf(files, model, survey.parts).inputs)
    survey.takes =
      width === null ? 'a row of numbers for each sample' : `${width} numbers for each sample`
  })
  const last = [...files].findLast(
    ([name]) => !survey.parts.includes(name) && !/\.onnx(\W?data)?$/i.test(name),
  )
  if (!last) return survey
  const [name, bytes] = last
  const identity = identifyData({ name, bytes }, true) ?? {
    problem: `"${name}" is neither a table nor a NumPy file.`,
  }
  if ('problem' in identity) return { ...survey, problem: survey.problem ?? identity.problem }
  return { ...survey, data: { name, identity } }
}

export function proposeImport(
  files: Files,
  { model, data, selection, ...wishes }: Wishes,
): Proposal {
  const proposal: Proposal = {
    ranges: [],
    lines: [],
    disclosure: null,
    result: null,
    problem: null,
  }
  proposal.problem = problemOf(() => {
    const graph = graphOf(files, model)
    const samples = readSamples(data, files.get(data) ?? new Uint8Array(), graph, selection)
    proposal.ranges = rangesAround(samples.data)
    const imported = importModel({ title: model, graph, samples, ...wishes })
    const written = 'proposed' in imported ? imported.proposed : imported.written
    proposal.lines = written.lines
    proposal.disclosure = describeDisclosure(written)
    if ('proposed' in imported) return
    proposal.result = {
      source: { program: written.program, files: imported.files },
      cost: costOf(imported),
      agreement: describeAgreement(imported.agreement),
    }
  })
  return proposal
}
