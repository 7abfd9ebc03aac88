import { allExpressions, type Program } from '../../src/language/syntax.ts'
import { isOp } from '../../src/model/operations.ts'
import { useView } from './view.ts'
import { syntaxOf, useWorkspace } from './workspace.ts'

const SEAL_SETTINGS = ['degree', 'coeff', 'primes', 'plain', 'scale', 'galois', 'parameters']

/** Whether a program is written in SEAL's own terms, or is blank and so may come to be. */
function isAboutSeal({ statements }: Program): boolean {
  const settings = statements.filter((statement) => statement.kind === 'setting')
  const isBlank = settings.length === statements.length
  return (
    isBlank ||
    settings.some(({ name }) => SEAL_SETTINGS.includes(name)) ||
    allExpressions(statements).some((part) => part.kind === 'call' && isOp(part.callee.text))
  )
}

/** Whether the screen has SEAL's settings, and the level, size and scale of each value. */
export const useSealDetails = (): boolean => useView(({ sealDetails }) => sealDetails === true)

export const showSealDetails = (sealDetails: boolean): void => useView.setState({ sealDetails })

/** Until the user chooses, the details unfold once the program is about them, and then stay. */
export function unfoldDetailsWhenWanted(): void {
  useWorkspace.subscribe(({ source }) => {
    if (useView.getState().sealDetails === null && isAboutSeal(syntaxOf(source)))
      showSealDetails(true)
  })
}
