// Checks the import rule on src/ and app/ of the current folder.
import { globSync, readFileSync } from 'node:fs'
import { importCircles, importViolations } from './import-rule.ts'

const files = globSync('{src,app}/**/*.{ts,tsx}').map((file) => file.replaceAll('\\', '/'))
const sources = new Map(files.map((file) => [file, readFileSync(file, 'utf8')]))
const violations = [
  ...[...sources].flatMap(([file, source]) => importViolations(file, source)),
  ...importCircles(sources),
]

for (const violation of violations) console.error(violation)
console.log(`Import rule: ${violations.length} violations in ${files.length} files`)
process.exitCode = violations.length > 0 || files.length === 0 ? 1 : 0
