import { useState, type ReactNode } from 'react'
import { formatBytes } from '../../src/model/figures.ts'
import { recommend } from '../../src/compare/recommendation.ts'
import {
  COMPARED,
  hasOutput,
  isAble,
  schemeLabel,
  type Compared,
  type Costs,
  type Outcome,
} from '../../src/compare/schemes.ts'
import { formatError } from '../inspector/figures.ts'
import { closeDialog } from '../state/dialogs.ts'
import { currentSource, editProgram, useSyntax } from '../state/workspace.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Problem } from '../ui/Field.tsx'
import { Explained } from '../ui/Term.tsx'
import { CrossoverCharts } from './CrossoverCharts.tsx'
import { formatDuration } from './duration.ts'
import { useComparison } from './useComparison.ts'
import './compare.css'

const COLUMNS = {
  Time: 'Encrypting, computing and decrypting once, in this browser. Below it, the time to make the keys.',
  Keys: 'What a server needs: relinearization and Galois keys, or the public key of Paillier.',
  Ciphertexts: "The inputs and the outputs, uncompressed. A seed can halve SEAL's keys and inputs.",
  Error: 'The largest difference from plain arithmetic in any output.',
}

/** The program under each scheme, side by side. */
export function CompareDialog(): ReactNode {
  if (hasOutput(useSyntax())) return <Comparison />
  return (
    <Dialog title="Compare schemes" onClose={closeDialog}>
      <p>
        Add a variable, a step and an output first. This then runs your program under BFV, BGV, CKKS
        and Paillier, and sets their times, sizes and errors side by side.
      </p>
    </Dialog>
  )
}

function Comparison(): ReactNode {
  const [source] = useState(currentSource)
  const { outcomes, crossover, activity, failure, stop } = useComparison(source)
  const isWhole = outcomes.length === COMPARED.length
  const advice = isWhole ? recommend(outcomes) : null
  return (
    <Dialog title="Compare schemes" wide onClose={closeDialog}>
      <table className="compare-table" aria-label="Schemes" tabIndex={-1} data-first-focus>
        <thead>
          <tr>
            <th scope="col">Scheme</th>
            {Object.entries(COLUMNS).map(([name, explanation]) => (
              <th key={name} scope="col">
                <Explained explanation={explanation}>{name}</Explained>
              </th>
            ))}
            <th scope="col">
              <span className="visually-hidden">Choice</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {COMPARED.map((scheme, index) => (
            <Row
              key={scheme}
              scheme={scheme}
              outcome={outcomes.at(index)}
              current={source.program}
              isBest={advice?.scheme === scheme}
              waiting={activity ? 'Waiting…' : 'Not run.'}
            />
          ))}
        </tbody>
      </table>
      {isWhole && (
        <p className="note" role="note" aria-label="Recommendation">
          {advice ? (
            <>
              <strong>Use {schemeLabel(advice.scheme)}.</strong> {advice.reasons.join(' ')}
            </>
          ) : (
            'No scheme holds this program as it stands.'
          )}
        </p>
      )}
      {crossover && <CrossoverCharts crossover={crossover} />}
      {isWhole && advice && !crossover && !activity && !failure && (
        <p className="muted small">
          There is no chart of vector lengths: it takes a SEAL scheme that holds this program, with
          slots for a vector.
        </p>
      )}
      {activity && (
        <div className="row activity">
          <progress aria-label="Progress" />
          <span className="clip grow">
            {[activity.title, activity.detail].filter(Boolean).join(': ')}
          </span>
          <Button onClick={stop}>Stop</Button>
        </div>
      )}
      <Problem>{failure}</Problem>
    </Dialog>
  )
}

interface RowProps {
  scheme: Compared
  outcome: Outcome | undefined
  current: string
  isBest: boolean
  waiting: string
}

function Row({ scheme, outcome, current, isBest, waiting }: RowProps): ReactNode {
  const costs = outcome && isAble(outcome) ? outcome : null
  const use = (): void => {
    if (costs) editProgram(costs.program)
    closeDialog()
  }
  return (
    <tr data-best={isBest}>
      <th scope="row">
        {schemeLabel(scheme)}
        {costs && <small>{sizeOf(costs)}</small>}
      </th>
      {costs ? (
        <>
          <td data-label="Time">
            {costs.extrapolated && '≈ '}
            {formatDuration(costs.ms)}
            <small>
              {costs.extrapolated ? 'extrapolated' : `keys ${formatDuration(costs.keysMs)}`}
            </small>
          </td>
          <td data-label="Keys">{costs.keyBytes > 0 ? formatBytes(costs.keyBytes) : 'none'}</td>
          <td data-label="Ciphertexts">{formatBytes(costs.ciphertextBytes)}</td>
          <td data-label="Error">
            {costs.maxError === null ? 'not checked' : formatError(costs.maxError)}
          </td>
          <td className="compare-action">
            {costs.program === current ? (
              <span className="muted">in use</span>
            ) : (
              <Button
                variant={isBest ? 'primary' : undefined}
                aria-label={`Use ${schemeLabel(scheme)}`}
                onClick={use}
              >
                Use
              </Button>
            )}
          </td>
        </>
      ) : (
        <td colSpan={5} className="compare-reason muted">
          {outcome && !isAble(outcome) ? `Line ${outcome.line}: ${outcome.reason}` : waiting}
        </td>
      )}
    </tr>
  )
}

function sizeOf({ parameters, securityBits }: Costs): string {
  const size =
    parameters.scheme === 'paillier'
      ? `modulus ${parameters.modulusBits}`
      : `degree ${parameters.degree}`
  return `${size}, ${securityBits > 0 ? `${securityBits}-bit` : 'no'} security`
}
