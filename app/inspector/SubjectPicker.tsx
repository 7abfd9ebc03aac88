import { ChevronLeft, ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Analysis } from '../../src/session/protocol.ts'
import { IconButton } from '../ui/Button.tsx'
import { Select } from '../ui/Select.tsx'
import { describeStep, type Subject } from './subjects.ts'

/** A line in a loop can make thousands of calls; the list holds this many on each side. */
const REACH = 100

interface SubjectPickerProps {
  report: Analysis
  subjects: Subject[]
  subject: Subject
  onPick: (index: number) => void
}

/** Chooses among the calls or outputs of one line. */
export function SubjectPicker({
  report,
  subjects,
  subject,
  onPick,
}: SubjectPickerProps): ReactNode {
  if (subjects.length < 2) return null
  const index = subjects.indexOf(subject)
  const first = Math.max(0, index - REACH)
  const options = subjects.slice(first, index + REACH).map((entry, offset) => ({
    value: String(first + offset),
    label:
      entry.kind === 'step'
        ? describeStep(report, entry.step)
        : (entry.kind === 'output' ? entry.output : entry.variable).name,
  }))
  const noun = subject.kind === 'output' ? 'Output' : 'Call'
  return (
    <div className="row">
      <span className="muted small">
        {noun} {index + 1} of {subjects.length}
      </span>
      <Select
        className="grow mono"
        aria-label={`${noun} on this line`}
        value={String(index)}
        options={options}
        onChange={(value) => onPick(Number(value))}
      />
      <IconButton
        icon={ChevronLeft}
        label="Previous on this line"
        disabled={index === 0}
        onClick={() => onPick(index - 1)}
      />
      <IconButton
        icon={ChevronRight}
        label="Next on this line"
        disabled={index === subjects.length - 1}
        onClick={() => onPick(index + 1)}
      />
    </div>
  )
}
