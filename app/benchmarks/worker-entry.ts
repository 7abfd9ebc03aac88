import { expose } from 'comlink'
import { measureRows, type RowName } from '../../src/labs/benchmarks/run.ts'
import { outlineOf, type Outline } from '../../src/labs/benchmarks/suite.ts'
import { SUITES } from '../../src/labs/benchmarks/suites.ts'

const api = {
  outlines: (): Outline[] => SUITES.map(outlineOf),

  /** Posts each event of the run. They share a port with the reply, and so arrive before it. */
  async measure(
    id: string,
    rows: RowName[],
    quick: boolean,
    seal: WebAssembly.Module,
  ): Promise<void> {
    const suite = SUITES.find((other) => other.id === id)!
    const wasm = (): Promise<WebAssembly.Module> => Promise.resolve(seal)
    for await (const event of measureRows(suite, rows, { wasm, quick })) self.postMessage(event)
  },
}

export type BenchmarkApi = typeof api

expose(api)
