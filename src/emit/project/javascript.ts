import { RUNTIME } from '#runtime'
import type { ProjectFile } from '../module/module.ts'
import { textFile, type Contents, type Packaging } from './packaging.ts'

const TYPE_CHECKING = { '@types/node': '24.19.5', typescript: '7.1.2' }
const FOR_THE_PAGE = { 'idb-keyval': '6.3.0', vite: '8.4.5' }

const COMPILER_OPTIONS = {
  strict: true,
  noEmit: true,
  erasableSyntaxOnly: true,
  verbatimModuleSyntax: true,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  target: 'ES2023',
  module: 'nodenext',
  types: ['node'],
}

/** node-seal 7 needs WebAssembly's newer exception handling, which Node 23 to 24.14 lack. */
const NODE_FOR_SEVEN = {
  range: '^22.19 || >=24.15',
  needs: 'Node 22 from 22.19 on, or Node 24.15 or later',
}
/** For `process.getBuiltinModule`. */
const NODE_FOR_OTHERS = {
  range: '^20.16 || >=22.3',
  needs: 'Node 20 from 20.16 on, or Node 22.3 or later',
}

const PAGE_NOTE = `**In a browser.** \`npm run page\` in \`client\` serves a form that runs the client in a worker, and \`npm run build\` writes it to \`client/dist\` as a static site. The build holds neither the sample nor any key. Set \`ALLOW_ORIGIN\` on the server to the site's origin, such as \`https://app.example.com\`.`

const json = (path: string, value: object): ProjectFile =>
  textFile(path, [JSON.stringify(value, null, 2)])

function pageFiles(fileName: string, programPath: string): ProjectFile[] {
  return ['index.html', 'page.js', 'worker.js', 'vite.config.js'].map((path) => ({
    path,
    content: RUNTIME.text(`assets/${path}`)
      .replace('./client.mjs', `./${fileName}`)
      .replace('PROGRAM_PATH', programPath),
  }))
}

export function javascriptPackaging(contents: Contents): Packaging {
  const { target, side, wire, fileName, packages, loadsFiles } = contents
  const isTyped = fileName.endsWith('.mts')
  const node = packages.some((one) => one.startsWith('node-seal@7'))
    ? NODE_FOR_SEVEN
    : NODE_FOR_OTHERS
  const hasPage = wire && side === 'client' && !loadsFiles && target !== 'node-seal-5'
  const devDependencies = { ...(isTyped && TYPE_CHECKING), ...(hasPage && FOR_THE_PAGE) }
  const manifest = {
    private: true,
    type: 'module',
    engines: { node: node.range },
    scripts: {
      start: `node ${fileName}`,
      ...(side !== 'server' && { test: `node ${fileName} --test` }),
      ...(hasPage && { page: 'vite', build: 'vite build' }),
      ...(isTyped && { check: 'tsc' }),
    },
    dependencies: Object.fromEntries(packages.map((one) => one.split(/(?!^)@/))),
    ...((isTyped || hasPage) && { devDependencies }),
  }
  const typeChecking = { compilerOptions: COMPILER_OPTIONS, files: [fileName] }
  return {
    files: [
      json('package.json', manifest),
      ...(isTyped ? [json('tsconfig.json', typeChecking)] : []),
      ...(hasPage ? pageFiles(fileName, wire.path) : []),
    ],
    needs: node.needs,
    prepare: ['npm install'],
    start: 'npm start',
    test: 'npm test',
    onWindows: (command) => command,
    products: ['node_modules', ...(hasPage ? ['dist'] : [])],
    image: {
      lines: [
        'FROM node:24-slim',
        'WORKDIR /app',
        'COPY package*.json ./',
        'RUN npm install --omit=dev',
        'COPY . .',
      ],
      command: ['node', fileName],
    },
    notes: hasPage ? [PAGE_NOTE] : [],
  }
}
