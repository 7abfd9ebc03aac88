import { ArrowLeft } from 'lucide-react'
import { lazy, type ComponentType, type ReactNode } from 'react'
import { Button } from '../ui/Button.tsx'
import { Boundary } from './Boundary.tsx'
import { ThemeButton } from './Header.tsx'
import { Logo } from './Logo.tsx'
import { goTo, PAGE_TITLES, type PagePath } from './address.ts'

/** Each is downloaded when it is first shown. */
const CONTENTS: Record<PagePath, ComponentType> = {
  benchmarks: lazy(async () => ({
    default: (await import('../benchmarks/BenchmarksPage.tsx')).BenchmarksPage,
  })),
  ring: lazy(async () => ({ default: (await import('../ring/RingLab.tsx')).RingLab })),
  docs: lazy(async () => ({ default: (await import('../manual/Manual.tsx')).Manual })),
}

export function PageFrame({ page }: { page: PagePath }): ReactNode {
  const Content = CONTENTS[page]
  return (
    <div className="app">
      <header className="top-bar">
        <p className="row brand">
          <Logo />
          <span>Sealpad</span>
        </p>
        <h1 className="grow clip page-title">{PAGE_TITLES[page]}</h1>
        <ThemeButton />
        <Button icon={ArrowLeft} onClick={() => goTo()}>
          Back to the program
        </Button>
      </header>
      <main className="page">
        <Boundary key={page} name="The page">
          <Content />
        </Boundary>
      </main>
    </div>
  )
}
