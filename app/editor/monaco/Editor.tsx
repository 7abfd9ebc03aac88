import { useEffect, useRef, type ReactNode } from 'react'
import { mountEditor } from './mount.ts'

export function Editor(): ReactNode {
  const host = useRef<HTMLDivElement>(null)
  useEffect(() => (host.current ? mountEditor(host.current) : undefined), [])
  return <div ref={host} className="text-editor-host" />
}
