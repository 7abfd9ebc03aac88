import { create } from 'zustand'
import type { Refused } from '../../src/emit/emit.ts'
import type { Deployment } from '../../src/emit/project.ts'
import {
  isTarget,
  PAILLIER_TARGETS,
  TARGETS,
  type Side,
  type Target,
} from '../../src/emit/targets.ts'
import { notify } from '../state/notices.ts'
import { faultInRun, useResults } from '../state/results.ts'
import { currentSource, useWorkspace } from '../state/workspace.ts'
import { copyText } from '../ui/clipboard.ts'
import { download } from '../ui/download.ts'
import { generateCode, zipProject } from '../worker/coder.ts'
import { isFailure } from '../worker/connection.ts'

interface Choices {
  /** Of the single file, and of the client. */
  target: Target
  /** Null while it follows `target`. */
  serverTarget: Target | null
  /** The file that the code panel shows. */
  side: Side
}

export const useDeployment = create<Choices>(() => ({
  target: 'node-seal',
  serverTarget: null,
  side: 'whole',
}))

/** No target takes the programs of both SEAL and Paillier, so the choice follows a change between them. */
function followScheme({ analyzed }: ReturnType<typeof useResults.getState>): void {
  const { paillier, parameters } = analyzed?.analysis ?? {}
  if ((!paillier && !parameters) || followed === !!paillier) return
  followed = !!paillier
  const { target } = useDeployment.getState()
  const isPython = TARGETS[target].language === 'python'
  if (PAILLIER_TARGETS.some((one) => one === target) === followed) return
  const [ofPaillier, ofSeal] = isPython
    ? (['phe', 'seal-python'] as const)
    : (['paillier-bigint', 'node-seal'] as const)
  useDeployment.setState({ target: followed ? ofPaillier : ofSeal, serverTarget: null })
}

let followed: boolean | null = null
followScheme(useResults.getState())
useResults.subscribe(followScheme)

export const TARGET_OPTIONS = Object.keys(TARGETS)
  .filter(isTarget)
  .map((value) => ({ value, label: TARGETS[value].label }))

export const targetOf = ({ target, serverTarget }: Choices, side: Side): Target =>
  side === 'server' ? (serverTarget ?? target) : target

export function chooseTarget(side: Side, target: Target): void {
  useDeployment.setState(side === 'server' ? { serverTarget: target } : { target })
}

/** How often the user has taken code away, in any form. */
export const useExports = create<number>(() => 0)

const countExport = (): void => useExports.setState((count) => count + 1)

export async function copyCode({ code }: { code: string }): Promise<void> {
  if (await copyText(code, 'the code')) countExport()
}

export function downloadCode({ fileName, code }: { fileName: string; code: string }): void {
  download(fileName, code)
  countExport()
}

function refusalAfterRun(): Refused | undefined {
  const diagnostic = faultInRun(currentSource(), useResults.getState())
  return diagnostic && { ok: false, diagnostic }
}

/** Hands over the file that the code panel would show, or says why there is none. */
export async function withCode(
  take: (file: { fileName: string; code: string }) => unknown,
): Promise<void> {
  const choices = useDeployment.getState()
  const { side, target } = choices
  const made =
    refusalAfterRun() ??
    (await generateCode(currentSource(), targetOf(choices, side), side, target))
  if (isFailure(made)) notify(`There is no code. ${made.failure}`, 'problem')
  else if (!made.ok) notify(`There is no code. ${made.diagnostic.message}`, 'problem')
  else await take(made)
}

export async function downloadProject(isSplit: boolean): Promise<void> {
  const choices = useDeployment.getState()
  const { source, name } = useWorkspace.getState()
  const deployment: Deployment = {
    target: choices.target,
    serverTarget: isSplit ? targetOf(choices, 'server') : undefined,
  }
  const zipped = refusalAfterRun() ?? (await zipProject(source, deployment))
  if (isFailure(zipped)) notify(`No project was made. ${zipped.failure}`, 'problem')
  else if (!zipped.ok) notify(`No project was made. ${zipped.diagnostic.message}`, 'problem')
  else {
    download(`${name}-${isSplit ? 'client-server' : choices.target}.zip`, zipped.bytes)
    countExport()
    if (zipped.holdsSecretKey) notify('The project holds the secret key that the program loads.')
  }
}
