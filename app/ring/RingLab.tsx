import { useDeferredValue, useMemo, type ReactNode } from 'react'
import type { Reading } from '../../src/labs/ring/parameters.ts'
import { createRing, type Element, type Ring } from '../../src/labs/ring/ring.ts'
import { useRoute } from '../shell/address.ts'
import { Choice } from '../ui/Field.tsx'
import { Section } from '../ui/Section.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import { placeAt, TOPICS, visit, type Topic } from './address.ts'
import { OperandField } from './OperandField.tsx'
import { elementOf, useOperands, type OperandName } from './operands.ts'
import { RESIDUE_STYLES, useResidueStyle } from './residues.ts'
import { RingChoice } from './RingChoice.tsx'
import { Bases } from './topics/Bases.tsx'
import { ElementG } from './topics/ElementG.tsx'
import { InSeal } from './topics/InSeal.tsx'
import { Lifting } from './topics/Lifting.tsx'
import { Product } from './topics/Product.tsx'
import { Rotation } from './topics/Rotation.tsx'
import { Subrings } from './topics/Subrings.tsx'
import './ring.css'

/** Deferred, so that typing stays ahead of a large ring's transforms. */
function useElement(ring: Ring, name: OperandName): Reading<Element> {
  const operand = useDeferredValue(useOperands((operands) => operands[name]))
  return useMemo(() => elementOf(ring, operand), [ring, operand])
}

const unreadable = (name: OperandName): ReactNode => (
  <p className="empty">This needs the element {name}, which cannot be read as it stands.</p>
)

function contentOf(topic: Topic, a: Reading<Element>, b: Reading<Element>): ReactNode {
  if ('problem' in a) return unreadable('a')
  if (topic === 'product')
    return 'problem' in b ? unreadable('b') : <Product a={a.value} b={b.value} />
  const View = {
    bases: Bases,
    rotation: Rotation,
    g: ElementG,
    lifting: Lifting,
    subrings: Subrings,
    seal: InSeal,
  }[topic]
  // Another index starts with no half-typed field and on each table's first page.
  return <View key={a.value.ring.m} a={a.value} />
}

export function RingLab(): ReactNode {
  const { problem, ...place } = placeAt(useRoute().rest)
  const { m, q, topic } = place
  const ring = useMemo(() => createRing(m, q), [m, q])
  const a = useElement(ring, 'a')
  const b = useElement(ring, 'b')
  const { style } = useResidueStyle()
  const content = useMemo(() => contentOf(topic, a, b), [topic, a, b])
  const tabs = (Object.keys(TOPICS) as Topic[]).map((value) => ({
    value,
    label: TOPICS[value],
    content: value === topic && <div className="ring-topic">{content}</div>,
  }))
  return (
    <div className="ring-lab">
      <div className="ring-side">
        <Section title="Ring">
          {problem && (
            <p role="alert" className="note" data-tone="warning">
              The link names no ring, so another is shown. {problem}
            </p>
          )}
          <RingChoice ring={ring} topic={topic} />
        </Section>
        <Section title="Elements">
          <OperandField name="a" reading={a} />
          <OperandField name="b" reading={b} />
        </Section>
        <Section title="Residues">
          <Choice
            label="Show residues"
            value={style}
            options={RESIDUE_STYLES}
            onChange={(chosen) => useResidueStyle.setState({ style: chosen })}
          />
        </Section>
      </div>
      <Tabs
        label="Topics"
        tabs={tabs}
        value={topic}
        onChange={(chosen) => visit({ ...place, topic: chosen })}
      />
    </div>
  )
}
