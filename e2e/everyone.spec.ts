import { AxeBuilder } from '@axe-core/playwright'
import {
  addStep,
  addVariable,
  button,
  dialog,
  downloaded,
  expectValues,
  panel,
  startBlank,
  startWith,
  visit,
} from './actions.ts'
import { expect, test } from './fixtures.ts'

const NOISY =
  'scheme bfv\ndegree 4096\ncoeff default\nplain 20 bits\nsecret x = [2, 3]\ny = square(square(x))\noutput y'
const announcer = (page) => page.locator('[aria-live=polite][data-announcer]')

async function expectNothingSerious(page, where) {
  const { violations, passes } = await new AxeBuilder({ page }).setLegacyMode().analyze()
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical')
  const found = serious.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ target, any }) => `${id} at ${target.join(' ')}: ${any[0]?.message}`),
  )
  expect.soft(found, where).toEqual([])
  expect(passes.length).toBeGreaterThan(10)
}

for (const colorScheme of ['light', 'dark']) {
  test(`axe finds nothing serious in the ${colorScheme} theme`, async ({ page }) => {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    await visit(page)
    await expect(page.getByText('Without the key')).toBeVisible()
    await expectNothingSerious(page, 'the first visit')
    await button(page, 'Add a step').click()
    await expect(dialog(page).getByRole('combobox')).toBeVisible()
    await expectNothingSerious(page, 'the step menu')
    await page.keyboard.press('Escape')
    await page.getByRole('tab', { name: 'Code' }).click()
    await expect(page.getByText('node-seal').last()).toBeAttached()
    await expectNothingSerious(page, 'the code')

    await startWith(page, NOISY)
    await expect(announcer(page)).toContainText('Error on line 6. The noise budget runs out')
    await expectNothingSerious(page, 'an error')
    await page.getByRole('tab', { name: 'Text' }).click()
    await expect(page.locator('.monaco-editor .view-lines')).toContainText('square')
    await expectNothingSerious(page, 'the text')
  })
}

test('the main job can be done by keyboard alone, and its result is announced', async ({
  page,
}) => {
  const { keyboard } = page
  const reach = async (target, key = 'Tab') => {
    await expect(target).toBeAttached()
    for (
      let presses = 0;
      !(await target.evaluate((element) => element === document.activeElement));
      presses++
    ) {
      expect(presses).toBeLessThan(200)
      await keyboard.press(key)
    }
  }
  const activate = async (target, key) => {
    await reach(target, key)
    await keyboard.press('Enter')
  }
  await visit(page)
  await activate(button(page, 'File'))
  await activate(page.getByRole('menuitem', { name: 'New blank program' }), 'ArrowDown')
  for (const values of ['1, 2', '10, 20']) {
    await activate(button(page, 'Add a variable'))
    await reach(dialog(page).getByLabel('Values'))
    await keyboard.press('ControlOrMeta+a')
    await keyboard.type(values)
    await activate(button(dialog(page), 'Add'))
    await expect(dialog(page)).toBeHidden()
  }
  await activate(button(page, 'Add a step'))
  await reach(dialog(page).getByRole('combobox'))
  await keyboard.type('add')
  await keyboard.press('Enter')
  await activate(button(dialog(page), 'Add'))
  await expect(announcer(page)).toHaveText(/matches: 11, 22\.$/)

  await reach(page.getByRole('tab', { name: 'Inspector' }))
  await activate(page.getByRole('tab', { name: 'Code' }), 'ArrowRight')
  const code = await downloaded(page, () =>
    activate(button(page.getByRole('tabpanel', { name: 'Code' }), 'Download the file')),
  )
  expect(code.buffer.toString()).toContain('evaluator.add')
})

test('the main job can be done at 375 px, with nothing off the side', async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 667 })
  await startBlank(page)
  await addVariable(page, 'a', '1, 2')
  await addVariable(page, 'b', '10, 20')
  await addStep(page, 'total', 'add')
  await expectValues(page, 'total', [11, 22])
  await page
    .getByRole('tab', { name: /Inspect|Details/ })
    .first()
    .click()
  await page.getByRole('tab', { name: 'Code', exact: true }).click()
  const code = await downloaded(page, () =>
    button(page.getByRole('tabpanel', { name: 'Code', exact: true }), 'Download the file').click(),
  )
  expect(code.buffer.toString()).toContain('evaluator.add')
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375)
})

test('a crash in one panel leaves the others, and the work', async ({ page }) => {
  await startWith(page, 'scheme bfv\nsecret x = [4, 5]\noutput x')
  await expectValues(page, 'x', [4, 5])
  // The inspector draws on a canvas as soon as it shows another value.
  await page.evaluate(() => {
    HTMLCanvasElement.prototype.getContext = () => {
      throw new Error('no canvas today')
    }
  })
  await addStep(page, 'y', 'negate')
  await expect(page.getByRole('alert').filter({ hasText: 'no canvas today' }).first()).toBeVisible()
  await expectValues(page, 'y', [-4, -5])
  await expect(panel(page, 'Keys')).toContainText('Secret')
})
