import type { Remote } from 'comlink'
import { useCallback, useMemo, useState, type ReactNode } from 'react'
import type { Selection } from '../../src/import/samples.ts'
import type { Extent } from '../../src/math/round-range.ts'
import type { Files } from '../../src/model/files.ts'
import { ArrayPicker } from '../files/ArrayPicker.tsx'
import { ColumnPicker } from '../files/ColumnPicker.tsx'
import type { DataIdentity, DataLine } from '../files/data-files.ts'
import { closeDialog } from '../state/dialogs.ts'
import { runAll } from '../state/running.ts'
import { useView } from '../state/view.ts'
import { Checkbox, Choice, Problem } from '../ui/Field.tsx'
import { Form } from '../ui/Form.tsx'
import { asEnds, RangeGrid, type Ends } from '../variables/RangeGrid.tsx'
import type { CoderApi } from '../worker/api.ts'
import { isFailure } from '../worker/connection.ts'
import { openWorkspace } from '../workspaces/start.ts'
import { LayerTable } from './LayerTable.tsx'
import type { Proposal } from './reading.ts'
import { useImporter } from './useImporter.ts'

interface ImportStepsProps {
  files: Files
  model: string
  data: string
  identity: DataIdentity
}

const MOST_RANGES_SHOWN = 200

const widest = (ranges: Extent[]): Extent =>
  ranges.reduce((a, b) => [Math.min(a[0], b[0]), Math.max(a[1], b[1])])

function extentsOf(typed: Ends[]): Extent[] | null {
  const numberOf = (text: string): number => (text.trim() === '' ? NaN : Number(text))
  const extents = typed.map(([low, high]): Extent => [numberOf(low), numberOf(high)])
  return extents.every(([low, high]) => Number.isFinite(high - low) && low < high) ? extents : null
}

/** The data, its ranges, the layers and the cost, before anything runs. */
export function ImportSteps({ files, model, data, identity }: ImportStepsProps): ReactNode {
  const upload = useMemo(
    () => ({ name: data, bytes: files.get(data) ?? new Uint8Array() }),
    [files, data],
  )
  const [lines, setLines] = useState<DataLine[] | null>(null)
  const [typed, setTyped] = useState<Ends[] | null>(null)
  const [allowsClient, setAllowsClient] = useState(false)
  const [replaceable, setReplaceable] = useState(false)
  const selection: Selection | undefined = lines?.length === 1 ? lines[0].selection : undefined
  const ranges = useMemo(() => typed && extentsOf(typed), [typed])
  const isTypedWrong = typed !== null && ranges === null

  const ask = useCallback(
    (api: Remote<CoderApi>) =>
      api.proposeImport({
        model,
        data,
        selection: selection ?? {},
        ranges,
        allowsClient,
        replaceable,
      }),
    [model, data, selection, ranges, allowsClient, replaceable],
  )
  const isAsked = selection !== undefined && !isTypedWrong
  const answer = useImporter<Proposal>(files, isAsked ? ask : null)
  const proposal = isFailure(answer) ? null : answer
  // The fields stay while the next answer is worked out.
  const [shown, setShown] = useState<Proposal | null>(null)
  if (proposal && proposal !== shown) setShown(proposal)
  const result = proposal?.result

  async function open(): Promise<void> {
    if (!result) return
    closeDialog()
    const name = model.replace(/\.onnx$/i, '') || 'model'
    if (!(await openWorkspace({ name, ...result.source }))) return
    useView.setState({ column: 'program' })
    await runAll()
  }
  function pick(chosen: DataLine[] | null): void {
    setLines(chosen)
    setTyped(null)
  }
  const current = typed ?? shown?.ranges.map(asEnds) ?? []
  return (
    <Form submit="Open and run" disabled={!result} onSubmit={() => void open()}>
      <h3 className="eyebrow">Data</h3>
      {identity.data === 'table' ? (
        <ColumnPicker upload={upload} isOneMatrix onChange={pick} />
      ) : (
        <ArrayPicker arrays={identity.arrays} onChange={pick} />
      )}
      <Problem>{lines && lines.length > 1 && 'Tick the one array that holds the samples.'}</Problem>

      {shown && shown.ranges.length > 0 && (
        <>
          <div className="row">
            <h3 className="eyebrow grow">Ranges</h3>
            {shown.ranges.length > 1 && (
              <Choice
                label="Ranges"
                value={current.length === 1 ? 'one' : 'each'}
                options={{ each: 'For each column', one: 'One for all' }}
                onChange={(way) => setTyped(way === 'one' ? [asEnds(widest(shown.ranges))] : null)}
              />
            )}
          </div>
          <p className="small muted">
            Ranges are public. The result is right for all data inside them, and the client refuses
            any other.
          </p>
          {current.length <= MOST_RANGES_SHOWN && (
            <RangeGrid ranges={current} titles={lines?.at(0)?.columnTitles} onChange={setTyped} />
          )}
          <Problem>{isTypedWrong && 'Each range needs two numbers, the lower first.'}</Problem>
        </>
      )}

      {shown && shown.lines.length > 0 && (
        <>
          <h3 className="eyebrow">Layers</h3>
          <LayerTable lines={shown.lines} />
          <Checkbox checked={replaceable} onChange={setReplaceable}>
            Let a deployed server take the weights of a retrained model
          </Checkbox>
        </>
      )}
      {shown?.disclosure && (
        <div className="note stack" data-tone="warning">
          <p>This model needs the client for more than its last step. {shown.disclosure}</p>
          <Checkbox checked={allowsClient} onChange={setAllowsClient}>
            Let the client see that
          </Checkbox>
        </div>
      )}
      <Problem className="model-problem">
        {isFailure(answer) ? answer.failure : proposal?.problem}
      </Problem>
      <div className="stack" aria-live="polite">
        {isAsked && answer === null && <p className="small muted">Translating the model…</p>}
        {result && (
          <>
            <h3 className="eyebrow">Cost</h3>
            <dl className="model-cost">
              {[...result.cost, ['Check', `In the clear, ${result.agreement}.`]].map(
                ([label, text]) => (
                  <div key={label}>
                    <dt>{label}</dt>
                    <dd>{text}</dd>
                  </div>
                ),
              )}
            </dl>
          </>
        )}
      </div>
    </Form>
  )
}
