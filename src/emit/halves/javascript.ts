// Ties a program's functions to the runtime's client or server, in TypeScript or JavaScript.
import { ownKeysOf, type Glue, type Half } from './half.ts'
import { wireTable, type Notation } from './wire-table.ts'

function table(half: Half): Omit<Glue, 'main'> {
  const part = half.wire.family === 'seal' ? 'SealPart' : 'PaillierPart'
  const notation: Notation = {
    indent: '  ',
    null: 'null',
    booleans: ['false', 'true'],
    quoted: (text) => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`,
    list: ['[', ']'],
    record: () => ['{ ', ' }'],
    member: (name) => `${name}: `,
    tripName: (nth) => `TRIP_${nth + 1}`,
    constant: (name, type) => [`const ${name}${half.typed ? `: ${type}<${part}>` : ''} = `, ''],
  }
  const types = ['Wire', part, ...(half.wire.stages.length > 1 ? ['Trip'] : [])]
  return { text: wireTable(half, 'WIRE', notation), uses: half.typed ? types : [] }
}

const call = (maker: string, members: string[]): string =>
  `${maker}({\n${['wire: WIRE', ...members].map((member) => `  ${member},\n`).join('')}})`

function client(half: Half): Glue {
  const maker = `${half.wire.family}Client`
  const ownKeys = ownKeysOf(half).map(
    ({ name, kind }) => `${name}: '${kind === 'secretKey' ? 'SecretKey' : 'PublicKey'}'`,
  )
  const members = [
    ...(half.wire.family === 'seal' ? [`ownKeys: { ${ownKeys.join(', ')} }`] : []),
    'setUp',
    'generateKeys',
    'loadPublicInputs',
    'sharedPublics',
    'converse',
  ]
  return {
    text: `/**
 * \`connect(serverUrl, { keys, token, headers, timeout })\` makes the keys, and gives a client with
 * \`run(secretInputs)\`, \`saveKeys()\` and \`close()\`. The secret key is never sent.
 */
export const connect = ${call(maker, members)}`,
    uses: [maker, 'runClient'],
    main: 'printOutputs(await runClient(connect, loadSecretInputs()))',
  }
}

/** The functions from bytes to bytes that suit a program. */
function byteFunctions({ wire }: Half): string[] {
  const answer = wire.keys?.length === 0 ? 'answerWithoutKeys: answer' : 'answer'
  return [...(wire.keys ? ['loadKeys'] : []), wire.stages.length > 1 ? 'answerStage' : answer]
}

function server(half: Half): Glue {
  const maker = `${half.wire.family}Server`
  const members = [
    ...(half.wire.family === 'paillier' ? [`modulusBits: ${half.modulusBits}`] : []),
    'setUp',
    'loadPublicInputs',
    'sharedPublics',
    'serve',
  ]
  return {
    text: `// \`createService()\` gives a server of node:http. The rest work on bytes, for any other framework.
export const { ${['createService', ...byteFunctions(half)].join(', ')} } = ${call(maker, members)}`,
    uses: [maker, 'listen'],
    main: 'listen(createService())',
  }
}

export function javascriptGlue(half: Half): Glue {
  const wire = table(half)
  const { text, uses, main } = half.side === 'client' ? client(half) : server(half)
  return { text: `${wire.text}\n\n${text}`, uses: [...wire.uses, ...uses], main }
}
