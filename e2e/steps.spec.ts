import {
  addStep,
  addVariable,
  button,
  choose,
  chooseForStep,
  decrypted,
  dialog,
  expectValues,
  openFile,
  output,
  panel,
  programText,
  startBlank,
  startWith,
  stepRow,
  stepRows,
  stepTexts,
} from './actions.ts'
import { expect, offlineUrl, test } from './fixtures.ts'

const CHAIN = `scheme bfv
secret x = [1, 2, 3] # ages
# First double it.
x = add(x, x)
x = addPlain(x, 10)
output x
`

for (const [where, url] of [
  ['the site', './'],
  ['the offline file', offlineUrl],
]) {
  test(`on ${where}, two BFV vectors are added in 12 actions or fewer`, async ({ page }) => {
    await startBlank(page, url)
    await expect(stepRows(page)).toHaveCount(0)
    const actions = [
      () => button(page, 'Add a variable').click(),
      () => page.keyboard.type('1, 2, 3'),
      () => button(dialog(page), 'Add').click(),
      () => button(page, 'Add a variable').click(),
      () => page.keyboard.type('10, 20, -30'),
      () => button(dialog(page), 'Add').click(),
      () => button(page, 'Add a step').click(),
      () => page.getByRole('option', { name: /^add\(a, b\)/ }).click(),
      () => button(dialog(page), 'Add').click(),
    ]
    for (const act of actions) {
      await act()
      // Typing goes to the field that a dialog focuses as it opens.
      if (act === actions[0] || act === actions[3]) {
        await expect(dialog(page).getByLabel('Values')).toBeFocused()
      }
    }
    await expectValues(page, 'c', [11, 22, -27])
    await expect(stepTexts(page).nth(2)).toHaveText('c = add(a, b)')
  })
}

test('the menu offers only what fits, and forms edit, add and disable steps', async ({ page }) => {
  await startBlank(page)
  await addVariable(page, 'x', '1 2 3')
  await addVariable(page, 'w', '4\n5\n6', { plain: true })

  await button(page, 'Add a step').click()
  await dialog(page).getByRole('combobox').fill('decode')
  await expect(page.getByRole('option', { name: /^decode.*needs a plaintext/ })).toBeDisabled()
  await page.keyboard.press('Escape')

  await addStep(page, 'y', 'multiplyPlain')
  await expectValues(page, 'y', [4, 10, 18])

  await chooseForStep(page, 'y =', 'Edit')
  await expect(dialog(page).getByLabel('Operand c').getByRole('option')).toHaveText(['x'])
  await dialog(page).getByLabel('Call').selectOption('subPlain')
  await dialog(page).getByLabel('Operand p').selectOption('Numbers…')
  await dialog(page).getByLabel('Numbers for p').fill('10, 10, 1')
  await dialog(page).getByLabel('Name').fill('z')
  await button(dialog(page), 'Save').click()
  await expectValues(page, 'z', [-9, -8, 2])
  await expect(output(page, 'y')).toHaveCount(0)

  await chooseForStep(page, 'output z', 'Add a step below')
  await page.getByRole('option', { name: /^negate/ }).click()
  await dialog(page).getByLabel('Name').fill('z')
  await button(dialog(page), 'Add').click()
  await expectValues(page, 'z', [9, 8, -2])

  await addStep(page, 'average', 'mean')
  await expect(output(page, 'average')).toContainText('matches')
  expect(Number(await decrypted(page, 'average').textContent())).toBeCloseTo(5, 3)
  await chooseForStep(page, 'average =', 'Disable')
  await expect(output(page, 'average')).toHaveCount(0)
  await expect(output(page, 'z')).toContainText('matches')
  await expect(page.getByRole('contentinfo')).not.toContainText('error')
})

test('steps are moved, disabled, deleted, brought back, and run one by one', async ({ page }) => {
  await startWith(page, CHAIN)
  await expectValues(page, 'x', [12, 14, 16])

  await stepRow(page, 'addPlain')
    .locator('.step-number')
    .dragTo(stepRow(page, 'add(x, x)'), { targetPosition: { x: 100, y: 2 } })
  await expectValues(page, 'x', [22, 24, 26])
  expect(await programText(page)).toContain(
    'x = addPlain(x, 10)\n# First double it.\nx = add(x, x)',
  )

  const doubling = stepRow(page, 'add(x, x)').locator('[data-line]')
  await doubling.focus()
  await page.keyboard.press('Alt+ArrowUp')
  await expect(doubling).toBeFocused()
  await expectValues(page, 'x', [12, 14, 16])
  expect(await programText(page)).toBe(CHAIN)

  await chooseForStep(page, 'addPlain', 'Disable')
  await expectValues(page, 'x', [2, 4, 6])
  await chooseForStep(page, 'add(x, x)', 'Delete')
  await expectValues(page, 'x', [1, 2, 3])
  await chooseForStep(page, 'addPlain', 'Enable')
  await expectValues(page, 'x', [11, 12, 13])

  await page.keyboard.press('Control+z')
  await page.keyboard.press('Control+z')
  await button(page, 'Undo').click()
  await expectValues(page, 'x', [12, 14, 16])
  expect(await programText(page)).toBe(CHAIN)

  const notRun = stepRows(page).getByText('Not run')

  await button(page, 'Run one step').click()
  await expect(panel(page, 'Outputs')).toContainText('Stopped after line 2')
  await expect(notRun).toHaveCount(2)
  await expect(
    page.getByText('matches', { exact: true }).and(output(page, 'x').locator('*')),
  ).toHaveCount(0)
  await button(page, 'Run one step').click()
  await expect(notRun).toHaveCount(1)
  await chooseForStep(page, 'secret x', 'Run to here')
  await expect(notRun).toHaveCount(2)
  await button(page, 'Run').click()
  await expectValues(page, 'x', [12, 14, 16])
})

test('each step shows its trace, and a mistake stands under its line', async ({ page }) => {
  await startWith(
    page,
    `scheme ckks
degree 8192
coeff [60, 40, 40, 60]
scale 40 bits
secret x = [0.5, 0.25]
x2 = square(x)
y = add(x2, x)
output y`,
  )
  await expect(stepRow(page, 'secret x')).toContainText(/level 2size 2scale 240precision \d\d bits/)
  await expect(stepRow(page, 'x2 =')).toContainText(/level 2size 3scale 280.*bytes 590 kB/)
  await expect(stepRow(page, 'y =')).toContainText('scale-mismatch')
  await expect(panel(page, 'Outputs')).not.toContainText('matches')
})

test('a wrong result is marked wrong', async ({ page }) => {
  await startWith(page, 'scheme bfv\nplain 17 bits\nsecret x = [2, 1000]\ny = square(x)\noutput y')
  await expect(output(page, 'y').getByText('wrong', { exact: true })).toBeVisible()
  await expect(output(page, 'y').getByRole('row', { name: 'expected 4 1000000' })).toBeVisible()
  await expect(decrypted(page, 'y').locator('mark')).toHaveCount(1)
})

test('forms work beside a broken line, and mend it', async ({ page }) => {
  await startWith(page, 'scheme bfv\nsecret x = [1, 2]\ny = negate(x))\noutput y')
  await addStep(page, 'z', 'square')
  await chooseForStep(page, 'y =', 'Edit')
  await dialog(page).getByLabel('Text of the step').fill('y = negate(x)')
  await button(dialog(page), 'Save').click()
  await expectValues(page, 'y', [-1, -2])
  await expectValues(page, 'z', [1, 4])
})

test('a new name changes no result, and a double click opens a form once', async ({ page }) => {
  await page.setViewportSize({ width: 375, height: 667 })
  const long = 'a_result_with_a_name_that_is_too_long_for_a_phone'
  await startWith(
    page,
    `scheme bfv\npublic w = 3\nfn f(x) = x * w\nsecret a = [1, 2]\n${long} = f(a)\noutput ${long}`,
  )
  for (const [line, name] of [
    ['public w', 'x'],
    ['fn f', 'triple'],
  ]) {
    await chooseForStep(page, line, 'Edit')
    await dialog(page).getByLabel('Name').fill(name)
    await button(dialog(page), 'Save').click()
  }
  await expect(stepRow(page, `${long} =`)).toContainText('triple(a)')
  await expectValues(page, long, [3, 6])
  const boxes = await output(page, long)
    .locator('.output-title > *')
    .evaluateAll((parts) =>
      parts.map((part) => [part.offsetLeft, part.offsetLeft + part.offsetWidth, part.offsetHeight]),
    )
  expect(boxes.filter(([, right, height]) => right > 375 || height > 40)).toEqual([])
  expect(boxes[0][1]).toBeLessThanOrEqual(boxes.at(-3)[0])

  await button(page, 'Add a variable').dblclick({ delay: 60 })
  await expect(dialog(page).getByLabel('Values')).toBeFocused()
  await page.mouse.click(5, 660)
  await expect(dialog(page)).toBeHidden()
})

test('a loop is built by forms', async ({ page }) => {
  await startBlank(page)
  await choose(page, 'Scheme', 'bgv')
  await addVariable(page, 'x', '1, 5')
  await button(page, 'Add a step').click()
  await page.getByRole('option', { name: /^for/ }).click()
  await button(dialog(page), 'Add').click()
  await button(page, 'Add to the loop').click()
  await page.getByRole('option', { name: /^add\(/ }).click()
  await dialog(page).getByLabel('Name').fill('x')
  await button(dialog(page), 'Add').click()
  await expectValues(page, 'x', [8, 40])
  await button(stepRow(page, 'x = add'), '3 calls').click()
  await expect(page.getByRole('list', { name: /^SEAL calls/ }).getByRole('listitem')).toHaveCount(3)
})

test('a program opens as Windows saves it, and a binary file is refused', async ({ page }) => {
  await startBlank(page)
  const windows = `\ufeff${CHAIN.replaceAll('\n', '\r\n').replaceAll('x', 'größe')}`
  await openFile(page, 'ages.he', Buffer.from(windows, 'utf16le'))
  await expectValues(page, 'größe', [12, 14, 16])
  await openFile(page, 'key.he', Buffer.from([0x5e, 0xa1, 0x10, 4, 1, 0, 0, 0]))
  await expect(page.getByText('"key.he" is not a program')).toBeVisible()
  await expectValues(page, 'größe', [12, 14, 16])
})
