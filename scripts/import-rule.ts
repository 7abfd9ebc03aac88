import { posix } from 'node:path'
import { parseSync, Visitor, type ESTree } from 'vite'

/** The folders of src/. Each may import only from itself and from those before it. */
const LAYERS = [
  'math',
  'model',
  'language',
  'kernels',
  'primitives',
  'circuit',
  'functions',
  'analysis',
  'compiler',
  'formats',
  'emit',
  'engines',
  'runtime',
  'diagnosis',
  'fixes',
  'pipelines',
  'session',
  'import',
  'bridge',
  'compare',
  'labs',
  'cli',
]

/** The files of src/ that never run in a browser. */
const NODE_ONLY = /^src\/(cli\/|engines\/seal\/node-wasm\.ts$)/
/** The Ring lab stands apart: only these files may import its mathematics. */
const RING_LAB = /^(src\/labs\/ring\/|app\/ring\/|src\/labs\/benchmarks\/ring\.ts$)/
/** These files become part of generated code, and Sealpad itself never runs them. */
const GENERATED_RUNTIME = /^src\/emit\/runtime\/js\//
const USER_INTERFACE = /^(react|react-dom|zustand|monaco-editor)(\/|$)/

function specifiers(file: string, source: string): string[] {
  const found: string[] = []
  const note = (node: { source: ESTree.Expression | null }): void => {
    if (node.source?.type === 'Literal') found.push(String(node.source.value))
  }
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    TSImportType: note,
    ExportAllDeclaration: note,
    ExportNamedDeclaration: note,
  }).visit(parseSync(file, source).program)
  return found
}

function layerOf(path: string): number {
  const [top, folder] = path.split('/')
  return top === 'src' ? LAYERS.indexOf(folder) : -1
}

function packageObjection(file: string, name: string): string | undefined {
  if (/^node-seal(\/|$)/.test(name) && !file.startsWith('src/engines/seal/')) {
    return 'only src/engines/seal may import node-seal'
  }
  if (name.startsWith('node:') && !NODE_ONLY.test(file)) return 'this file runs in the browser'
  if (USER_INTERFACE.test(name) && file.startsWith('src/')) return 'src/ has no user interface'
  return undefined
}

function pathObjection(file: string, target: string): string | undefined {
  if (NODE_ONLY.test(target) && !NODE_ONLY.test(file)) return 'this file runs in the browser'
  if (target.startsWith('src/labs/ring/') && !RING_LAB.test(file)) {
    return 'only the Ring lab and its suite may import src/labs/ring'
  }
  if (file.startsWith('app/') || target === 'package.json') return undefined
  if (layerOf(target) < 0) return 'src/ may import only from its own folders'
  if (layerOf(target) <= layerOf(file)) return undefined
  return `${LAYERS[layerOf(file)]} comes before ${LAYERS[layerOf(target)]}`
}

/** What is wrong with the imports of one file of src/ or app/, named from the project's root. */
export function importViolations(file: string, source: string): string[] {
  if (/\.test\.tsx?$/.test(file) || GENERATED_RUNTIME.test(file)) return []
  if (file.startsWith('src/') && layerOf(file) < 0) {
    return [`${file} is in none of the folders listed in scripts/import-rule.ts`]
  }
  return specifiers(file, source).flatMap((specifier) => {
    const objection = specifier.startsWith('.')
      ? pathObjection(file, posix.join(posix.dirname(file), specifier))
      : packageObjection(file, specifier)
    return objection ? [`${file} imports ${specifier}, but ${objection}`] : []
  })
}

/** Each circle of imports among these files once. Types and `import()` count like any other. */
export function importCircles(sources: ReadonlyMap<string, string>): string[] {
  const circles: string[] = []
  const visited = new Set<string>()
  function visit(file: string, trail: string[]): void {
    if (trail.includes(file)) {
      circles.push(
        `a circle of imports: ${[...trail.slice(trail.indexOf(file)), file].join(' → ')}`,
      )
    }
    const source = sources.get(file)
    if (visited.has(file) || source === undefined) return
    visited.add(file)
    for (const specifier of new Set(specifiers(file, source))) {
      if (specifier.startsWith('.'))
        visit(posix.join(posix.dirname(file), specifier), [...trail, file])
    }
  }
  for (const file of sources.keys()) visit(file, [])
  return circles
}
