// First, so that the styles of the features come after these and win over them.
import './styles/base.css'
import './ui/ui.css'
import './shell/shell.css'
import { createRoot, type Root } from 'react-dom/client'
import { canRunSeal } from '../src/engines/support.ts'
import { App } from './shell/App.tsx'
import { markFirstResult } from './shell/first-result.ts'
import { keepOfflineCopy } from './shell/offline-copy.ts'
import { Unsupported } from './shell/Unsupported.tsx'
import {
  closeDialogsOnLeaving,
  handleDroppedFiles,
  handleShortcuts,
} from './shell/window-events.ts'
import { followEdits } from './state/running.ts'
import { unfoldDetailsWhenWanted } from './state/seal-details.ts'
import { tellWhenKeysAreSetAside, warnBeforeLosingWork } from './state/unsaved.ts'
import { offerTour } from './tour/state.ts'
import { openFirstWorkspace } from './workspaces/start.ts'

async function start(root: Root): Promise<void> {
  markFirstResult()
  keepOfflineCopy()
  followEdits()
  unfoldDetailsWhenWanted()
  offerTour()
  // Nothing can be edited until it is known what there is to edit.
  root.render(<p className="empty opening">Opening your workspace…</p>)
  await openFirstWorkspace()
  root.render(<App />)
  handleShortcuts()
  handleDroppedFiles()
  closeDialogsOnLeaving()
  warnBeforeLosingWork()
  tellWhenKeysAreSetAside()
}

if (import.meta.env.MODE === 'offline' && location.hash === '#bridge') {
  void import('./bridge/bridge.ts').then(({ startBridge }) => startBridge())
} else {
  const root = createRoot(document.getElementById('root') ?? document.body)
  if (canRunSeal() && typeof Worker === 'function') void start(root)
  else root.render(<Unsupported />)
}
