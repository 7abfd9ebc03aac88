import type { Check, Group, Suite, Tools, Trial } from './suite.ts'
import { QUICK, THOROUGH, time, type Timing } from './timing.ts'

/** Names one row of a suite. */
export interface RowName {
  parameters: string
  operation: string
}

export type Measurement = RowName & Timing & Check

/** A row that could not be measured, for want of memory for example. */
export type FailedRow = RowName & { failure: string }

export type RunEvent =
  | { event: 'start'; row: RowName; stage: 'preparing' | 'timing' | 'checking' }
  | { event: 'result'; result: Measurement | FailedRow }

interface OpenGroup {
  group: Group
  trialOf: (operation: string) => Trial
}

/**
 * Measures the rows one after another. The caller may stop at any event, and keeps what it has.
 * Rows of one group that follow each other share their set-up.
 */
export async function* measureRows(
  suite: Suite,
  rows: RowName[],
  tools: Tools,
): AsyncGenerator<RunEvent> {
  let opened = null as OpenGroup | null
  for (const { parameters, operation } of rows) {
    const row = { parameters, operation }
    try {
      yield { event: 'start', row, stage: 'preparing' }
      const group = suite.groups.find((other) => other.parameters === parameters)
      if (!group?.rows.some((other) => other.operation === operation))
        throw new Error(`The suite ${suite.id} has no such row.`)
      if (opened?.group !== group) {
        // The last group's memory can go before the next takes its own.
        opened = null
        opened = { group, trialOf: await group.open(tools) }
      }
      const trial = opened.trialOf(operation)
      yield { event: 'start', row, stage: 'timing' }
      const timing = await time(trial, tools.quick ? QUICK : THOROUGH)
      yield { event: 'start', row, stage: 'checking' }
      yield { event: 'result', result: { ...row, ...timing, ...trial.check() } }
    } catch (problem) {
      // A wasm instance that has failed is of no further use.
      opened = null
      const failure = problem instanceof Error ? problem.message : String(problem)
      yield { event: 'result', result: { ...row, failure } }
    }
  }
}
