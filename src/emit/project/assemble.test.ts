import { expect, test } from 'vitest'
import { trafficOf } from '../halves/protocol.ts'
import { fileNameOf } from '../targets.ts'
import { splitProject, wholeProject } from './assemble.ts'
import { packaged } from './folder.ts'

const SAMPLE = { path: 'example-inputs.json', content: '{}', private: true }

const folder = (target, side, packages) => {
  const files = side === 'server' ? [] : [SAMPLE]
  const fileName = fileNameOf(target, side)
  return packaged({ target, side, wire: { path: '/v1/0' }, fileName, files, packages }, [])
}
const byPath = (files) => Object.fromEntries(files.map(({ path, content }) => [path, content]))

test('a README has commands for Windows, and says where a library has no wheels', () => {
  const files = byPath(wholeProject(folder('pyfhel', 'whole', ['pyfhel==3.5.0']), []))
  expect(files['README.md']).toContain('py -m venv .venv\n.venv\\Scripts\\pip install')
  expect(files['README.md']).toContain('Pyfhel has no wheels')
  expect(files['README.md']).not.toContain('&&')
})

test('a client has a page and the true Node versions, and a server a Dockerfile', () => {
  const nobody = { holds: [], learns: [] }
  const protocol = {
    client: nobody,
    server: nobody,
    ...trafficOf(null, []),
    guards: [],
    warnings: [],
  }
  const halves = [folder('node-seal', 'client', ['node-seal@7.0.0']), folder('cpp', 'server', [])]
  const files = byPath(splitProject(...halves, protocol, []))
  expect(JSON.parse(files['client/package.json']).engines.node).toBe('^22.19 || >=24.15')
  expect(files['client/worker.js']).toContain("from './client.mts'")
  expect(files['client/.gitignore'].split('\n')).toContain('example-inputs.json')
  expect(files['server/CMakeLists.txt']).toMatch(/project\(server [^]*v4\.4\.3[^]*httplib/)
  expect(files['server/Dockerfile']).toContain('CMD ["./server"]')
})
