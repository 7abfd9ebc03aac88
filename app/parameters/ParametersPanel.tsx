import { Download, Scaling, Upload } from 'lucide-react'
import type { ReactNode } from 'react'
import { findSetting } from '../../src/language/edits.ts'
import type { Program } from '../../src/language/syntax.ts'
import { isError, type Diagnostic } from '../../src/model/diagnostic.ts'
import { plural } from '../../src/model/figures.ts'
import { DEGREES, SECURITY_LEVELS, type Parameters } from '../../src/model/parameters.ts'
import type { AnyScheme } from '../../src/model/schemes.ts'
import { offerParametersAsFile } from '../keys/actions.ts'
import { PaillierParameters } from '../paillier/PaillierParameters.tsx'
import { openDialog } from '../state/dialogs.ts'
import { useAnalysis } from '../state/results.ts'
import { showSealDetails, useSealDetails } from '../state/seal-details.ts'
import { editProgram, useSyntax } from '../state/workspace.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Checkbox, CommitInput } from '../ui/Field.tsx'
import { Section } from '../ui/Section.tsx'
import { Select } from '../ui/Select.tsx'
import { Term } from '../ui/Term.tsx'
import { Bits } from './Bits.tsx'
import { ActualPrimes, Capacity } from './Capacity.tsx'
import { Primes } from './Primes.tsx'
import { hasScale, isAdditive, schemeNamed } from './scheme.ts'
import { CompareButton, SchemeSetting, UNSET } from './SchemeSetting.tsx'
import { change, Setting } from './Setting.tsx'
import {
  canBeFitted,
  integersIn,
  loadedFile,
  plainSetting,
  withParameters,
  writtenValue,
} from './settings.ts'
import './parameters.css'

const isAboutParameters = (diagnostic: Diagnostic): boolean =>
  isError(diagnostic) && ['invalid-parameters', 'insecure-parameters'].includes(diagnostic.code)

export function ParametersPanel(): ReactNode {
  const program = useSyntax()
  const analysis = useAnalysis()
  const parameters = analysis?.parameters ?? null
  const file = loadedFile(program, 'parameters')
  const scheme = schemeNamed(writtenValue(program, 'scheme')) ?? parameters?.scheme
  const details = useSealDetails()
  const refusal = analysis?.diagnostics.find(isAboutParameters)
  if (scheme ? isAdditive(scheme) : analysis?.paillier) return <PaillierParameters />
  return (
    <Section
      title="Parameters"
      actions={
        <>
          <IconButton
            icon={Download}
            label="Download or copy the parameters"
            disabled={!parameters}
            onClick={() => void offerParametersAsFile()}
          />
          <IconButton
            icon={Upload}
            label="Upload or paste parameters"
            onClick={() => openDialog({ kind: 'upload', wanted: 'parameters' })}
          />
        </>
      }
    >
      {file !== null && <FromFile file={file} parameters={parameters} />}
      <SchemeSetting scheme={scheme} locked={file !== null} />
      {details && <Settings {...{ program, parameters, scheme }} locked={file !== null} />}
      {hasScale(scheme) && <Bits program={program} name="precision" label="Precision" />}
      {refusal && <p className="problem small">{refusal.message}</p>}
      {details ? <Details {...{ program, parameters }} /> : <Summary parameters={parameters} />}
      <CompareButton />
    </Section>
  )
}

function Summary({ parameters }: { parameters: Parameters | null }): ReactNode {
  const isChosen = useAnalysis()?.chosen.settings.includes('coeff')
  return (
    <p className="small muted">
      {parameters && (
        <>
          {isChosen ? 'Chosen for this program: ' : 'Written in the program: '}
          <Term name="degree" /> {parameters.degree}, {plural(parameters.primes.length, 'prime')},{' '}
          {parameters.security === 'none' ? 'no' : `${parameters.security}-bit`}{' '}
          <Term name="security" />.{' '}
        </>
      )}
      <button type="button" className="link" onClick={() => showSealDetails(true)}>
        Show all settings
      </button>
    </p>
  )
}

function Details({
  program,
  parameters,
}: Pick<SettingsProps, 'program' | 'parameters'>): ReactNode {
  const analysis = useAnalysis()
  return (
    <>
      {analysis?.chosen.explanation && analysis.steps.length > 0 && (
        <p className="note small" role="note">
          {analysis.chosen.explanation}
        </p>
      )}
      {analysis?.steps.length === 0 && analysis.chosen.settings.length > 0 && (
        <p className="note small">
          Choose a scheme. What is marked auto will follow the steps that you add.
        </p>
      )}
      {parameters && <Capacity parameters={parameters} advice={analysis?.advice ?? null} />}
      <details className="disclosure">
        <summary>Actual primes and options</summary>
        <div className="stack parameter-options">
          {parameters && <ActualPrimes parameters={parameters} />}
          <Allowance program={program} name="transparent">
            Allow <Term name="transparent" /> ciphertexts
          </Allowance>
        </div>
      </details>
      {canBeFitted(program) && (
        <Button icon={Scaling} onClick={() => openDialog({ kind: 'rewrite', how: 'fit' })}>
          Fit to this program
        </Button>
      )}
    </>
  )
}

interface SettingsProps {
  program: Program
  parameters: Parameters | null
  scheme: AnyScheme | undefined
  /** The parameters come from a file. */
  locked: boolean
}

function Settings({ program, parameters, scheme, locked }: SettingsProps): ReactNode {
  const written = writtenValue(program, 'degree')
  const degree = DEGREES.find((size) => size === Number(written ?? parameters?.degree)) ?? null
  const writtenSecurity = writtenValue(program, 'security') ?? '128'
  const security = SECURITY_LEVELS.find((level) => String(level) === writtenSecurity)
  return (
    <>
      <Setting label="Security" term="security">
        {(id) => (
          <Select
            id={id}
            value={String(security ?? '')}
            options={[
              ...(security ? [] : [UNSET]),
              ...SECURITY_LEVELS.map((level) => ({
                value: String(level),
                label: level === 'none' ? 'none (insecure)' : `${level} bits`,
              })),
            ]}
            onChange={(value) => change({ security: value })}
          />
        )}
      </Setting>
      <Setting
        label="Degree"
        term="degree"
        pinning={
          locked
            ? null
            : {
                pinned: written !== null,
                toggle: written ? { degree: null } : degree && { degree: String(degree) },
              }
        }
      >
        {(id) => (
          <Select
            id={id}
            value={String(degree ?? '')}
            disabled={locked}
            options={[...(degree ? [] : [UNSET]), ...DEGREES.map(String)]}
            onChange={(value) => change({ degree: value })}
          />
        )}
      </Setting>
      <Primes parameters={parameters} degree={degree} security={security ?? 128} locked={locked} />
      {hasScale(scheme) ? (
        <Bits program={program} name="scale" label="Scale" chosen={parameters?.scaleBits} />
      ) : (
        <>
          <PlainModulus program={program} parameters={parameters} locked={locked} />
          <div className="small muted">
            <Allowance program={program} name="wrap">
              Let results <Term name="wrap around" />
            </Allowance>
          </div>
        </>
      )}
    </>
  )
}

function PlainModulus({ program, parameters, locked }: Omit<SettingsProps, 'scheme'>): ReactNode {
  const setting = findSetting(program, 'plain')
  const chosen = parameters && plainSetting(parameters)
  const inBits = setting ? setting.bits : (chosen?.endsWith('bits') ?? true)
  const value = writtenValue(program, 'plain') ?? chosen?.split(' ')[0] ?? ''
  const toggle = setting ? { plain: null } : chosen ? { plain: chosen } : null

  const commit = (text: string): string | void => {
    if (text === '') return change({ plain: null })
    const numbers = integersIn(text.replace(/ *bits?$/, ''))
    if (numbers?.length !== 1) return 'Give a size in bits, such as 20, or an exact modulus.'
    const isSize = /bits?$/.test(text) || (inBits && numbers[0] <= 64n)
    change({ plain: isSize ? `${numbers[0]} bits` : String(numbers[0]) })
  }
  const changeUnit = (unit: string): void => {
    const modulus = parameters?.plainModulus
    if (unit === 'exact') change({ plain: String(modulus ?? value) })
    else change({ plain: `${modulus?.toString(2).length ?? 20} bits` })
  }
  return (
    <Setting
      label="Plain modulus"
      term="plain modulus"
      pinning={locked ? null : { pinned: !!setting, toggle }}
    >
      {(id) => (
        <>
          <CommitInput id={id} value={value} disabled={locked} onCommit={commit} />
          <Select
            aria-label="Unit of the modulus"
            value={inBits ? 'bits' : 'exact'}
            options={['bits', 'exact']}
            disabled={locked || value === ''}
            onChange={changeUnit}
          />
        </>
      )}
    </Setting>
  )
}

interface AllowanceProps {
  program: Program
  name: 'transparent' | 'wrap'
  children: ReactNode
}

function Allowance({ program, name, children }: AllowanceProps): ReactNode {
  return (
    <Checkbox
      checked={writtenValue(program, name) !== null}
      onChange={(allowed) => change({ [name]: allowed ? 'allow' : null })}
    >
      {children}
    </Checkbox>
  )
}

function FromFile(props: { file: string; parameters: Parameters | null }): ReactNode {
  const { file, parameters } = props
  const detach = (): void =>
    parameters
      ? editProgram((text) => withParameters(text, parameters))
      : change({ parameters: null })
  return (
    <p className="note small">
      From <code>{file}</code>.{' '}
      <button type="button" className="link" onClick={detach}>
        {parameters ? 'Make them editable' : 'Stop using this file'}
      </button>
    </p>
  )
}
