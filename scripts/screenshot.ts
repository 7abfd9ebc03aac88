// Usage: npm run build && node scripts/screenshot.ts. Draws docs/screenshot.png from dist/.
import { chromium } from '@playwright/test'
import { ensureBrowser } from './browser.ts'

const browser = await chromium.launch({ executablePath: ensureBrowser() })
try {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 860 },
    deviceScaleFactor: 1.5,
  })
  await page.goto(new URL('../dist/sealpad.html', import.meta.url).href)
  await page.getByRole('region', { name: 'Outputs' }).getByText('matches').first().waitFor()
  await page.getByRole('button', { name: 'Examples' }).click()
  await page.getByRole('option', { name: 'Draw a digit' }).click()
  await page.getByRole('listitem', { name: 'Output digit' }).getByText('matches').waitFor()
  await page.locator('[data-line]', { hasText: 'features =' }).click()
  await page.getByRole('region', { name: 'Slot map' }).waitFor()
  await page.mouse.move(0, 0)
  await page.screenshot({ path: 'docs/screenshot.png' })
} finally {
  await browser.close()
}
