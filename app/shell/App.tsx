import { lazy, useEffect, type ReactNode } from 'react'
import { Group, Panel, Separator, usePanelRef } from 'react-resizable-panels'
import { closeDialog, useDialog } from '../state/dialogs.ts'
import { notify } from '../state/notices.ts'
import { useStanding } from '../state/storage.ts'
import { useView } from '../state/view.ts'
import { TourHost } from '../tour/TourHost.tsx'
import { Tabs } from '../ui/Tabs.tsx'
import { Boundary } from './Boundary.tsx'
import { DetailsColumn, ProgramColumn, SetupColumn } from './Columns.tsx'
import { useStarted } from './first-result.ts'
import { Header } from './Header.tsx'
import { NARROW, useMedia } from './media.ts'
import { NoticeBar } from './NoticeBar.tsx'
import { PageFrame } from './PageFrame.tsx'
import { useRoute } from './address.ts'
import { StatusBar } from './StatusBar.tsx'

const Dialogs = lazy(async () => ({ default: (await import('./Dialogs.tsx')).Dialogs }))
const StorageBar = lazy(async () => ({
  default: (await import('../workspaces/StorageBar.tsx')).StorageBar,
}))

export function App(): ReactNode {
  const isNarrow = useMedia(NARROW)
  const { page } = useRoute()
  const started = useStarted()
  const isLeaving = useStanding(({ leaving }) => leaving)
  return (
    <>
      <div className="app" hidden={page !== null} aria-busy={isLeaving}>
        <Header />
        <TourHost />
        <Boundary name="The state of the storage">{started && <StorageBar />}</Boundary>
        {isNarrow ? <ColumnTabs /> : <SideBySide />}
        <StatusBar />
      </div>
      {page && <PageFrame page={page} />}
      <DialogHost />
      <NoticeBar />
    </>
  )
}

/** Enough for most lines of generated code, where the program keeps its own room. */
const codeWidth = (): number => Math.min(760, innerWidth - 870)

function SideBySide(): ReactNode {
  const details = usePanelRef()
  const showsCode = useView(({ detailsTab }) => detailsTab === 'code')
  useEffect(() => {
    const panel = details.current
    const before = panel?.getSize().inPixels ?? Infinity
    if (!showsCode || before >= codeWidth()) return
    // By the time of the second call the panel is gone, if the window has become narrow.
    const resize = (width: number): void => details.current?.resize(width)
    resize(codeWidth())
    return () => resize(before)
  }, [details, showsCode])
  return (
    <Group className="columns">
      <Panel
        defaultSize={288}
        minSize={250}
        maxSize={480}
        groupResizeBehavior="preserve-pixel-size"
      >
        <SetupColumn />
      </Panel>
      <Separator className="divider" aria-label="Width of the setup" />
      <Panel minSize={340}>
        <ProgramColumn />
      </Panel>
      <Separator className="divider" aria-label="Width of the details" />
      <Panel panelRef={details} defaultSize="29%" minSize={300}>
        <DetailsColumn />
      </Panel>
    </Group>
  )
}

function ColumnTabs(): ReactNode {
  const column = useView((view) => view.column)
  return (
    <div className="column-tabs">
      <Tabs
        label="Column"
        value={column}
        onChange={(chosen) => useView.setState({ column: chosen })}
        tabs={[
          { value: 'setup', label: 'Setup', content: <SetupColumn /> },
          { value: 'program', label: 'Program', content: <ProgramColumn />, keepMounted: true },
          { value: 'details', label: 'Details', content: <DetailsColumn /> },
        ]}
      />
    </div>
  )
}

function DialogHost(): ReactNode {
  const request = useDialog((dialog) => dialog.request)
  const started = useStarted()
  const onFailure = (message: string): void => {
    closeDialog()
    notify(message, 'problem')
  }
  // Mounted while closed too, so that the first dialog opens without a wait.
  if (!request && !started) return null
  return (
    <Boundary key={String(request !== null)} name="The dialog" onFailure={onFailure}>
      <Dialogs request={request} />
    </Boundary>
  )
}
