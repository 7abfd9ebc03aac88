import type { ReactNode } from 'react'
import { Logo } from './Logo.tsx'

export function Unsupported(): ReactNode {
  return (
    <main className="unsupported stack">
      <h1 className="row brand">
        <Logo />
        This browser cannot run Sealpad
      </h1>
      <p>
        Microsoft SEAL runs here as WebAssembly with exception handling, in a web worker. That needs
        Chrome or Edge 117, Firefox 121 or Safari 16.4, or a later version.
      </p>
      <p className="muted">
        If yours is that new, WebAssembly may be switched off, as it is in lockdown modes.
      </p>
    </main>
  )
}
