import { notify } from '../state/notices.ts'

export function startTour(): Promise<void> {
  return import('./progress.ts').then(
    ({ beginTour }) => beginTour(),
    () => notify('The tour could not be downloaded. Reload the page.', 'problem'),
  )
}
