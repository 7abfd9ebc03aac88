// Every client and every server, on one program with rounds, against one set of mishaps.
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { request } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import * as fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { describeProtocol } from '../../src/session/code.ts'
import { BAD_CIPHERTEXTS, BAD_KEYS, BAD_PAILLIER_VALUES, beyondTheModulus } from './bad-messages.ts'
import { ask, cleanUp, jsonFile, prepare, scratchFolder, serve, writeProject } from './projects.ts'
import { post, relay } from './relay.ts'

afterAll(cleanUp)

const programOf = (settings, first) => `${settings}
secret a = [3, -2, 5] in -10..10
public k = 2 in 1..9
b = ${first}
moved = rotate(a, 1)
client small = b + k in -60..60
t = small + moved
client again = 2 * t
y = again + moved + k + sum(a)
output y`

const SEAL = {
  program: programOf(
    'scheme bfv\nsecurity none\ndegree 1024\ncoeff [50, 50, 50, 51]\nplain 20 bits',
    'a * a',
  ),
  first: (x) => x * x,
  targets: ['node-seal', 'node-seal-5', 'seal-python', 'tenseal', 'pyfhel', 'cpp'],
  badValues: BAD_CIPHERTEXTS,
}
const PAILLIER = {
  program: programOf('scheme paillier\nmodulus 1024 bits', 'a * 7'),
  first: (x) => x * 7,
  targets: ['paillier-bigint', 'phe'],
  badValues: BAD_PAILLIER_VALUES,
}
const TARGETS = [...SEAL.targets, ...PAILLIER.targets]
/** The other targets share the HTTP code of one of these. */
const TRANSPORTS = ['node-seal', 'seal-python', 'cpp', ...PAILLIER.targets]
const WITH_KEYS = TRANSPORTS.filter((target) => SEAL.targets.includes(target))

const familyOf = (target) => (SEAL.targets.includes(target) ? SEAL : PAILLIER)
const rightFor = (target, a = [3, -2, 5], k = 2) => ({
  y: a.map(
    (x, i) => 2 * (familyOf(target).first(x) + k) + 3 * a[(i + 1) % 3] + k + a[0] + a[1] + a[2],
  ),
})

const halves = {}
beforeAll(async () => {
  for (const target of TARGETS) {
    const project = writeProject(familyOf(target).program, { target, serverTarget: target })
    const [client, server] = await Promise.all(
      ['client', 'server'].map((side) => prepare(project, target, side)),
    )
    halves[target] = {
      client,
      server,
      running: await serve(server, { ALLOW_ORIGIN: 'https://app.example' }),
    }
  }
})

const urlOf = (target) => halves[target].running.url
const usualClient = (target) => halves[familyOf(target).targets[0]].client
const newId = () => randomBytes(16).toString('hex')
const said = ({ status, bytes }) => `${status} ${bytes}`
const isKeys = ({ path }) => path.endsWith('/keys')
/** Such as "keys 0 1 2". */
const turnsOf = (crossings) => crossings.map(({ path }) => path.split('/').at(-1)).join(' ')

/** The messages of a real run, to send again: `turn` does so under the id of another run. */
async function recorded(target, url = urlOf(target), variables = {}) {
  const { url: via, crossings } = await relay([url])
  await ask(usualClient(target), via, variables)
  const [keys, stages] = [crossings.find(isKeys), crossings.filter((one) => !isKeys(one))]
  const pathOf = (run, stage) => stages[0].path.replace(/\w+\/0$/, `${run}/${stage}`)
  const turn = (run, stage, body = stages[stage].sent) => post(url + pathOf(run, stage), body)
  return { keys, stages, pathOf, turn }
}

test.each(TARGETS)('the %s client speaks the rounds with every server', async (target) => {
  for (const server of familyOf(target).targets) {
    expect([server, await ask(halves[target].client, urlOf(server))]).toEqual([
      server,
      rightFor(target),
    ])
  }
})

test.each(SEAL.targets)(
  'the %s client sends the bytes that the Protocol tab states',
  async (target) => {
    const source = { program: SEAL.program, files: new Map() }
    const { keys, passages } = describeProtocol(source, { target, serverTarget: target }).protocol
    const { url, crossings } = await relay([urlOf(target)])
    await ask(halves[target].client, url)
    expect(crossings.map(({ sent, bytes }) => [sent.length, bytes.length])).toEqual([
      [keys.bytes, 32],
      ...passages.flatMap(({ exchanges }) =>
        exchanges.map((one) => [one.request.bytes, one.response.bytes]),
      ),
    ])
  },
)

describe.each(TARGETS)('the %s server', (target) => {
  test('names what is wrong with each bad message, and goes on serving', async () => {
    const { keys, stages, turn } = await recorded(target)
    for (const [fault, [spoil, cause]] of Object.entries(familyOf(target).badValues)) {
      const answer = said(await turn(newId(), 0, spoil(stages[0].sent)))
      expect(`${fault}: ${answer}`).toMatch(new RegExp(`: 400 .*(${cause.source})`))
    }
    for (const [fault, [spoil, cause]] of Object.entries(keys ? BAD_KEYS : {})) {
      const answer = said(await post(urlOf(target) + keys.path, spoil(keys.sent)))
      expect(`${fault}: ${answer}`).toMatch(new RegExp(`: 400 .*(${cause.source})`))
    }
    expect(await ask(usualClient(target), urlOf(target))).toEqual(rightFor(target))
  })

  test('takes a new public value only if the client has the same', async () => {
    const variables = { PUBLIC_INPUTS: jsonFile({ k: 7 }) }
    const { url, stop } = await serve(halves[target].server, variables)
    expect(await ask(usualClient(target), url, variables)).toEqual(rightFor(target, undefined, 7))
    await expect(ask(halves[target].client, url)).rejects.toThrow(
      'different values of the public k',
    )
    await stop()
  })
})

describe.each(TARGETS)('the %s client', (target) => {
  async function meddled(meddle, variables = {}) {
    const { url, crossings } = await relay([urlOf(target)], meddle)
    expect(await ask(halves[target].client, url, variables)).toEqual(rightFor(target))
    return turnsOf(crossings)
  }

  test('names what is wrong with each bad answer', async () => {
    for (const [spoil, cause] of Object.values(familyOf(target).badValues)) {
      const spoiled = (one) => (isKeys(one) ? one : { status: 200, bytes: spoil(one.bytes) })
      expect(await meddled(spoiled).catch(({ message }) => message)).toMatch(cause)
    }
  })

  test('keeps its keys in KEY_FILE, and then does not send them again', async () => {
    const KEY_FILE = join(scratchFolder(), 'client.keys')
    await meddled(undefined, { KEY_FILE })
    const saved = readFileSync(KEY_FILE)
    expect(statSync(KEY_FILE).mode & 0o077).toBe(0)
    expect(await meddled(undefined, { KEY_FILE })).toBe('0 1 2')
    expect(readFileSync(KEY_FILE).equals(saved)).toBe(true)
    // Another server has to be sent the evaluation keys, which must fit the restored secret key.
    const other = familyOf(target).targets.find((one) => one !== target)
    expect(await ask(halves[target].client, urlOf(other), { KEY_FILE })).toEqual(rightFor(target))

    const unfit = {
      'are damaged': saved.subarray(0, -1),
      'not the saved keys': Buffer.from('a list of things to buy\n'),
      'of another program': Buffer.from(saved.toString('latin1').replace('/v1/', '/v0/'), 'latin1'),
    }
    for (const [cause, bytes] of Object.entries(unfit)) {
      writeFileSync(KEY_FILE, bytes)
      await expect(meddled(undefined, { KEY_FILE })).rejects.toThrow(cause)
      expect(readFileSync(KEY_FILE).equals(bytes)).toBe(true)
    }
  })

  if (!TRANSPORTS.includes(target)) return
  const keys = SEAL.targets.includes(target) ? 'keys ' : ''
  const firstTime = (stage, mishap) => {
    let hasHappened = false
    return (one) => {
      if (hasHappened || !one.path.endsWith(`/${stage}`)) return one
      hasHappened = true
      return mishap
    }
  }

  test('repeats a message whose answer is lost, and starts again where it must', async () => {
    expect(await meddled(firstTime(0, 'lost'))).toBe(`${keys}0 0 1 2`)
    expect(await meddled(firstTime(1, { status: 502, bytes: 'Bad gateway' }))).toBe(
      `${keys}0 1 1 2`,
    )
    expect(await meddled(firstTime(2, 'lost'))).toBe(`${keys}0 1 2 2 0 1 2`)
    if (keys)
      expect(await meddled(firstTime(0, { status: 410, bytes: '' }))).toBe('keys 0 keys 0 1 2')
    if (keys)
      expect(await meddled(firstTime(1, { status: 410, bytes: '' }))).toBe('keys 0 1 keys 1 0 1 2')
  })

  test('gives up with a reason', async () => {
    const always = (answer) =>
      meddled(() => answer, { SERVER_TIMEOUT: answer === 'late' ? '0.5' : '' })
    await expect(always('lost')).rejects.toThrow('Is the server running?')
    await expect(always('late')).rejects.toThrow('in 0.5 seconds')
    await expect(always({ status: 200, bytes: Buffer.alloc(3e6) })).rejects.toThrow('too long')
    await expect(always({ status: 409, bytes: 'Never\never' })).rejects.toThrow('status 409: Never')
  })

  test('checks a range between two rounds', async () => {
    const INPUTS = jsonFile({ a: [9, 0, 0] })
    await expect(ask(halves[target].client, urlOf(target), { INPUTS })).rejects.toThrow(
      /small.*-60.*60/,
    )
  })
})

describe.each(TRANSPORTS)('the HTTP of the %s server', (target) => {
  let silence
  beforeAll(() => {
    const socket = connect(new URL(urlOf(target)).port, '127.0.0.1').on('error', () => {})
    socket.write('POST /hea')
    silence = once(socket.resume(), 'close')
  })

  /** Sends only the head of a request. */
  const statusOfHead = (url, headers) =>
    new Promise((done, fail) => {
      const sending = request(url, { method: 'POST', headers }, ({ statusCode }) => {
        done(statusCode)
        sending.destroy()
      })
      sending.on('error', fail).flushHeaders()
    })

  test('refuses requests that break the protocol', async () => {
    const { stages, pathOf } = await recorded(target)
    const url = urlOf(target) + stages[0].path
    expect(await statusOfHead(url, { 'Content-Length': 2 ** 33 })).toBe(413)
    expect(await statusOfHead(url, { 'Transfer-Encoding': 'chunked' })).toBe(411)
    expect((await fetch(url)).status).toBe(405)
    for (const path of [pathOf(newId(), 3), pathOf('x', 0), '/', `/${'a'.repeat(5000)}`]) {
      expect((await post(urlOf(target) + path, '')).status).toBe(404)
    }
    const large = await post(url.replace('/v1/', '/v2/'), Buffer.alloc(2e7))
    expect(said(large)).toMatch(/^404 .*another program/)
  })

  test('lets in pages of this machine and of ALLOW_ORIGIN', async () => {
    const wanted = { 'access-control-request-headers': 'authorization,x-tenant' }
    const preflight = async (origin) => {
      const { status, headers } = await fetch(urlOf(target), {
        method: 'OPTIONS',
        headers: { origin, ...wanted },
      })
      return [
        status,
        ...['origin', 'headers'].map((name) => headers.get(`access-control-allow-${name}`)),
      ]
    }
    for (const origin of ['http://localhost:5173', 'http://127.0.0.1', 'https://app.example']) {
      expect(await preflight(origin)).toEqual([204, origin, 'authorization,x-tenant'])
    }
    for (const origin of ['http://localhost.example', 'http://127.0.0.11', 'null']) {
      expect(await preflight(origin)).toEqual([403, null, null])
    }
  })

  test('wants its token except for the health route, and logs each request without ids', async () => {
    const SERVER_TOKEN = newId()
    const { url, log, stop } = await serve(halves[target].server, { SERVER_TOKEN })
    const { client } = halves[target]
    expect(await (await fetch(`${url}/health`)).text()).toBe('ok\n')
    await expect(ask(client, url)).rejects.toThrow('status 401')
    await expect(ask(client, url, { SERVER_TOKEN: SERVER_TOKEN.slice(1) })).rejects.toThrow(
      'status 401',
    )
    expect(await ask(client, url, { SERVER_TOKEN })).toEqual(rightFor(target))
    await stop()

    const first = SEAL.targets.includes(target) ? 'keys' : 'evaluate'
    const format = /^time=\S+Z route=(\w+) status=(\d+) bytes_in=\d+ bytes_out=\d+ ms=\d+$/
    const lines = log()
      .trim()
      .split('\n')
      .map((line) => line.replace(format, '$1 $2'))
    const served = [...(first === 'keys' ? ['keys 200'] : []), ...Array(3).fill('evaluate 200')]
    expect(lines).toEqual(['health 200', `${first} 401`, `${first} 401`, ...served])
  })

  test('does not start on another host without a token, nor on a port in use', async () => {
    const { server, running } = halves[target]
    // The loopback in a spelling that the server does not know, so that a failure opens nothing.
    await expect(serve(server, { HOST: '127.1' })).rejects.toThrow('Set SERVER_TOKEN')
    await expect(serve(server, { PORT: 'eighty' })).rejects.toThrow('PORT must be a number')
    await expect(serve(server, { PORT: new URL(running.url).port })).rejects.toThrow(
      /in use|Could not listen/,
    )
  })

  test('answers a repeated round again, and refuses one that is out of turn', async () => {
    const { turn } = await recorded(target)
    const run = newId()
    const statuses = []
    for (const stage of [1, 0, 2, 0, 1, 1, 2, 2, 1]) statuses.push((await turn(run, stage)).status)
    expect(statuses).toEqual([409, 200, 409, 200, 200, 200, 200, 409, 409])
    expect(said(await turn(run, 1))).toMatch(/not at stage 1, or has expired/)
  })

  test.each(['in memory', 'in a folder'])(
    'expires what it holds between rounds %s',
    async (where) => {
      const KEY_FOLDER = where === 'in memory' ? '' : scratchFolder()
      const { keys, stages } = await recorded(target)
      const { url, stop } = await serve(halves[target].server, { KEY_FOLDER, ROUND_TIMEOUT: '0.2' })
      const id = keys && String((await post(url + keys.path, keys.sent)).bytes)
      const turn = ({ path, sent }) => post(url + path.replace(/(?<=evaluate\/)\w+/, id), sent)
      expect((await turn(stages[0])).status).toBe(200)
      await setTimeout(300)
      expect((await turn(stages[1])).status).toBe(409)
      await stop()
    },
  )

  test('shares a key folder with a second server, and outlasts a restart', async () => {
    const { client, server } = halves[target]
    const [KEY_FOLDER, KEY_FILE] = [scratchFolder(), join(scratchFolder(), 'client.keys')]
    const copies = await Promise.all([1, 2].map(() => serve(server, { KEY_FOLDER })))
    const balancer = await relay(copies.map(({ url }) => url))
    expect(await ask(client, balancer.url, { KEY_FILE })).toEqual(rightFor(target))
    expect(balancer.crossings.map(({ status }) => status).join()).toMatch(/^(200,){2,3}200$/)
    await Promise.all(copies.map(({ stop }) => stop()))

    const restarted = await serve(server, { KEY_FOLDER })
    const { url, crossings } = await relay([restarted.url])
    expect(await ask(client, url, { KEY_FILE })).toEqual(rightFor(target))
    expect(turnsOf(crossings)).toBe('0 1 2')
    expect(
      readdirSync(KEY_FOLDER, { recursive: true }).filter((path) => /rounds./.test(path)),
    ).toEqual([])
    await restarted.stop()
  })

  test('has dropped a connection that went silent in its header', async () => {
    expect(await silence).toHaveLength(1)
  })
})

describe.each(WITH_KEYS)('the memory of the %s server', (target) => {
  test('has room for 16 clients, and forgets the one that it heard from least recently', async () => {
    const { keys, stages } = await recorded(target)
    const register = async () => String((await post(urlOf(target) + keys.path, keys.sent)).bytes)
    const statusFor = async (id) =>
      (await post(urlOf(target) + stages[0].path.replace(/(?<=evaluate\/)\w+/, id), stages[0].sent))
        .status
    const [used, idle] = [await register(), await register()]
    expect(await statusFor(used)).toBe(200)
    for (let other = 0; other < 15; other++) await register()
    expect([await statusFor(used), await statusFor(idle), await statusFor('x')]).toEqual([
      200, 410, 410,
    ])
  })

  test('has room for 256 runs between two rounds', async () => {
    const { turn } = await recorded(target)
    const runs = Array.from({ length: 257 }, newId)
    for (const run of runs) await turn(run, 0)
    expect([(await turn(runs[0], 1)).status, (await turn(runs[1], 1)).status]).toEqual([409, 200])
  })

  test('survives any change to a header or a count', async () => {
    const { keys, stages } = await recorded(target)
    const change = ({ path, sent }) => {
      const starts = [...sent.keys()].filter(
        (at) => sent.subarray(at, at + 4).toString('hex') === '5ea11004',
      )
      return fc
        .tuple(fc.constantFrom(...starts), fc.nat(88), fc.constantFrom(0, 1, 2, 3, 127, 255))
        .map(([start, offset, value]) => [path, sent, start + offset, value])
    }
    const property = fc.asyncProperty(
      fc.oneof(change(keys), change(stages[0])),
      async ([path, sent, at, value]) => {
        const body = Buffer.from(sent)
        body[at] = value
        expect(said(await post(urlOf(target) + path, body))).toMatch(/^(200|400|410)/)
      },
    )
    await fc.assert(property, { seed: 1, numRuns: 200 })
    expect(await ask(usualClient(target), urlOf(target))).toEqual(rightFor(target))
  })
})

test.each(['node-seal', 'node-seal-5'])(
  'the %s server outlasts 400 objects that SEAL refuses',
  async (target) => {
    const { url } = await serve(halves[target].server, { KEY_FOLDER: scratchFolder() })
    const { stages, turn } = await recorded(target, url)
    const damaged = beyondTheModulus(stages[0].sent)
    for (let refused = 0; refused < 400; refused++) {
      expect(said(await turn(newId(), 0, damaged))).toMatch(/^400 SEAL refuses/)
    }
    expect(await ask(usualClient(target), url)).toEqual(rightFor(target))
  },
)
