// Ties a program's functions to the runtime's client or server, in Python.
import { ownKeysOf, type Glue, type Half } from './half.ts'
import { wireTable, type Notation } from './wire-table.ts'

const snakeCase = (name: string): string =>
  name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`)

const NOTATION: Notation = {
  indent: '    ',
  null: 'None',
  booleans: ['False', 'True'],
  quoted: (text) => JSON.stringify(text),
  list: ['[', ']'],
  record: (type) => [`${type}(`, ')'],
  // A tuple has a method `count`.
  member: (name) => `${name === 'count' ? 'number' : snakeCase(name)}=`,
  tripName: (nth) => `TRIP_${nth + 1}`,
  constant: (name) => [`${name} = `, ''],
}

const subclass = (
  name: string,
  base: string,
  about: string,
  program: string,
  members: string[],
): string =>
  `class ${name}(${base}):
    """${about}"""

    wire = WIRE
    program = ${program}(
${members.map((member) => `        ${member},\n`).join('')}    )`

function client(half: Half, family: string): Glue {
  const ownKeys = ownKeysOf(half).map(({ name, kind }) => `"${name}": "${kind}"`)
  const [base, program] = [`${family}Client`, `${family}ClientProgram`]
  const about = 'Holds the keys. `run` encrypts the inputs, has the server compute, and decrypts.'
  return {
    text: subclass('Client', base, about, program, [
      ...(half.wire.family === 'seal' ? [`{${ownKeys.join(', ')}}`] : []),
      'Keys',
      'set_up',
      'generate_keys',
      'load_public_inputs',
      'shared_publics',
      'converse',
    ]),
    uses: [base, program, 'run_client'],
    main: 'print_outputs(run_client(Client, load_secret_inputs()))',
  }
}

function server({ wire, modulusBits }: Half, family: string): Glue {
  const [base, program] = [`${family}Session`, `${family}ServerProgram`]
  const method = wire.stages.length > 1 ? 'answer_stage' : 'answer'
  const about = `The computation for one client. \`${method}\` takes bytes and gives bytes.`
  const session = subclass('Session', base, about, program, [
    ...(wire.family === 'paillier' ? [String(modulusBits)] : []),
    'Keys',
    'set_up',
    'load_public_inputs',
    'shared_publics',
    'serve',
  ])
  return {
    text: `${session}


def create_app() -> FastAPI:
    """The service, to run as it is or to mount in another application."""
    Session.prepare()
    return app_of(WIRE, Session)`,
    uses: [base, program, 'FastAPI', 'app_of', 'listen'],
    main: 'listen(create_app())',
  }
}

export function pythonGlue(half: Half): Glue {
  const family = half.wire.family === 'seal' ? 'Seal' : 'Paillier'
  const table = wireTable(half, 'WIRE', NOTATION)
  const { text, uses, main } = half.side === 'client' ? client(half, family) : server(half, family)
  const types = ['Wire', 'Trip', 'Body', 'Limits', `${family}Part`]
  return {
    text: `${table}\n\n\n${text}`,
    uses: [...types.filter((type) => table.includes(`${type}(`)), ...uses],
    main,
  }
}
