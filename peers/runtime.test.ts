// The Python and C++ files that generated code is made of. The linter and tsc see the JavaScript ones.
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { command, cppHttplib, cppSeal, python } from './libraries.ts'

const RUNTIME = resolve('src/emit/runtime')
const scratch = mkdtempSync(join(tmpdir(), 'sealpad-runtime-'))
afterAll(() => rmSync(scratch, { recursive: true }))

const inPython = async (...args) => command(await python('ruff'), ['-m', ...args], { cwd: RUNTIME })

test('the Python files are clean under ruff', async () => {
  const rules = ['--extend-select=B,E,F,I,UP', '--line-length=100', '--target-version=py311']
  expect(await inPython('ruff', 'check', '--no-cache', ...rules, 'python')).toContain('passed')
})

test('the Python files are clean under mypy', async () => {
  const flags = ['--ignore-missing-imports', '--disallow-untyped-defs', `--cache-dir=${scratch}`]
  expect(await inPython('mypy', ...flags, '--package', 'python')).toContain('no issues')
})

// A program has one header of each pair.
test.each([
  ['reals.hpp', 'printing.hpp'],
  ['integers.hpp', 'self_test.hpp'],
])('the C++ files are clean under -Wall -Wextra, without %s and %s', async (...absent) => {
  const headers = readdirSync(join(RUNTIME, 'cpp')).filter((name) => !absent.includes(name))
  const source = join(scratch, 'all.cpp')
  const first = headers.filter((name) => /^(reals|integers|objects)/.test(name))
  writeFileSync(source, [...first, ...headers].map((name) => `#include "${name}"\n`).join(''))
  const flags = [
    ...(await cppSeal()).compileFlags,
    `-I${RUNTIME}/cpp`,
    '-Wall',
    '-Wextra',
    '-Werror',
  ]
  expect(headers).toContain('service.hpp')
  expect(await command('g++', [...flags, '-fsyntax-only', source, ...(await cppHttplib())])).toBe(
    '',
  )
})
