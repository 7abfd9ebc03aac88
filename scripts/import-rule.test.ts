import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { importViolations } from './import-rule.ts'

test.each([
  ['src/model/a.ts', "import { b } from '../math/b.ts'"],
  ['src/engines/seal/a.ts', "import seal from 'node-seal'; import '../support.ts'"],
  ['src/cli/a.ts', "import 'node:fs'; import '../engines/seal/node-wasm.ts'"],
  ['app/keys/A.tsx', "import 'react'; import '../../src/session/b.ts'; const a = <p />"],
  ['app/ring/A.tsx', "import '../../src/labs/ring/b.ts'"],
  ['src/labs/benchmarks/ring.ts', "import '../ring/b.ts'"],
  ['src/math/a.test.ts', "import 'node-seal'; import '../cli/b.ts'"],
  ['src/emit/a.ts', 'const preamble = `import seal from "node-seal"`'],
])('%s may have %s', (file, source) => {
  expect(importViolations(file, source)).toEqual([])
})

test.each([
  ['src/math/a.ts', "import { b } from '../model/b.ts'", 'math comes before model'],
  ['src/math/a.ts', "import type { B } from '../model/b.ts'", 'math comes before model'],
  ['src/math/a.ts', "type B = import('../model/b.ts').B", 'math comes before model'],
  ['src/math/a.ts', "export * from '../model/b.ts'", 'math comes before model'],
  ['src/math/a.ts', "export { b } from '../model/b.ts'", 'math comes before model'],
  ['src/emit/cpp/a.ts', "await import('../../engines/b.ts')", 'emit comes before engines'],
  ['src/cli/a.ts', "import '../../app/b.ts'", 'only from its own folders'],
  ['src/engines/a.ts', "import 'node-seal'", 'only src/engines/seal'],
  ['app/a.ts', "import 'node-seal/allows'", 'only src/engines/seal'],
  ['src/session/a.ts', "import 'react'", 'no user interface'],
  ['src/formats/a.ts', "import 'node:zlib'", 'runs in the browser'],
  ['app/a.ts', "import '../src/engines/seal/node-wasm.ts'", 'runs in the browser'],
  ['app/shell/a.ts', "import '../../src/labs/ring/b.ts'", 'only the Ring lab'],
  ['src/labs/benchmarks/a.ts', "import '../ring/b.ts'", 'only the Ring lab'],
  ['src/other/a.ts', '', 'none of the folders'],
])('%s may not have %s', (file, source, reason) => {
  expect(importViolations(file, source)).toEqual([expect.stringContaining(reason)])
})

test('the check fails on a tree that breaks the rule', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'sealpad-'))
  onTestFinished(() => rmSync(cwd, { recursive: true }))
  mkdirSync(join(cwd, 'src/math'), { recursive: true })
  writeFileSync(join(cwd, 'src/math/a.ts'), "import '../cli/b.ts'")
  const check = join(import.meta.dirname, 'check-imports.ts')
  const { status, stderr } = spawnSync(process.execPath, [check], { cwd, encoding: 'utf8' })
  expect(stderr).toContain('src/math/a.ts imports ../cli/b.ts')
  expect(status).toBe(1)
})
