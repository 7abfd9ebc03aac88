import type { Extent } from '../../src/math/round-range.ts'
import type { Fix } from '../../src/model/diagnostic.ts'
import type { Analysis, Failure, Source } from '../../src/session/protocol.ts'
import type { WorkerApi } from './api.ts'
import { Connection } from './connection.ts'
import { spawnWorker } from './spawn.ts'

/** The worker for all that needs no SEAL. It answers while the other one is busy with a long run. */
export const analyst = new Connection<WorkerApi>({ spawn: spawnWorker })

export const analyze = ({ program, files }: Source): Promise<Analysis | Failure> =>
  analyst.request(files, (api) => api.analyze(program))

export const fit = ({ program, files }: Source): Promise<Fix | Failure> =>
  analyst.request<Fix | Failure>(files, (api) => api.fit(program))

export const expand = ({ program, files }: Source): Promise<Fix | Failure> =>
  analyst.request<Fix | Failure>(files, (api) => api.expand(program))

export const rangesAround = (
  { program, files }: Source,
  data: string,
): Promise<Extent[] | Failure> =>
  analyst.request<Extent[] | Failure>(files, (api) => api.rangesAround(program, data))
