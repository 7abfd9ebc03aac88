import { defineConfig } from '@playwright/test'
import { ensureBrowser } from './scripts/browser.ts'

// Playwright's worker processes read this file again, and inherit the choice.
process.env.SEALPAD_BROWSER = ensureBrowser()

const DISABLED_FEATURES = [
  // A full Chromium draws its toolbar as web pages for each new profile, a third of the tests' time.
  'PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton',
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup',
  // This list takes the place of Playwright's own, so it repeats those that steady a test.
  'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding',
  'HttpsUpgrades,LensOverlay,MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled',
]

export default defineConfig({
  testDir: 'e2e',
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    // Only the tests of the offline copy want the whole site fetched in the background.
    serviceWorkers: 'block',
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.SEALPAD_BROWSER,
      args: ['--disable-quic', '--disable-gpu', `--disable-features=${DISABLED_FEATURES.join()}`],
    },
  },
})
