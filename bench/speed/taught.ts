// The six jobs in stock node-seal, the way its documentation and SEAL's examples teach it: default
// keys, a relinearization and a rescale after each product, and the plain diagonal method.
import initialize, {
  type Ciphertext,
  type GaloisKeys,
  type MainModule,
  type Plaintext,
  type RelinKeys,
} from 'node-seal'
import type { Attempt, Job, JobName } from './jobs.ts'

interface Setting {
  degree: number
  /** CKKS; BFV takes SEAL's default primes. */
  primeBits?: number[]
  plainBits?: number
  keys: ('relin' | 'galois')[]
}

const SCALE = 2 ** 40
const DEFAULT_PRIME_BITS: Record<number, number[]> = {
  4096: [36, 36, 37],
  8192: [43, 43, 44, 44, 44],
}

// The smallest degree that gives a right result, with the examples' primes and no spare level.
const SETTINGS: Record<JobName, Setting> = {
  dot: { degree: 4096, plainBits: 21, keys: ['relin', 'galois'] },
  squares: { degree: 8192, plainBits: 31, keys: ['relin', 'galois'] },
  cubic: { degree: 8192, primeBits: [60, 40, 40, 60], keys: ['relin'] },
  matrix: { degree: 8192, primeBits: [60, 40, 60], keys: ['galois'] },
  statistics: { degree: 8192, primeBits: [60, 40, 40, 60], keys: ['relin', 'galois'] },
  network: { degree: 8192, primeBits: [49, 40, 40, 40, 49], keys: ['relin', 'galois'] },
}

type Deletable = { delete(): void }

class Textbook {
  readonly slots: number
  readonly keys: { relin?: RelinKeys; galois?: GaloisKeys } = {}
  private readonly made: Deletable[] = []
  private readonly seal: MainModule
  private readonly isCkks: boolean
  private readonly evaluator
  private readonly encryptor
  private readonly decryptor
  private readonly encoder

  constructor(seal: MainModule, { degree, primeBits, plainBits, keys }: Setting) {
    this.seal = seal
    this.isCkks = primeBits !== undefined
    this.slots = this.isCkks ? degree / 2 : degree
    const security = seal.SecLevelType.tc128
    const parameters = new seal.EncryptionParameters(seal.SchemeType[primeBits ? 'ckks' : 'bfv'])
    parameters.setPolyModulusDegree(degree)
    parameters.setCoeffModulus(
      primeBits
        ? seal.CoeffModulus.Create(degree, Int32Array.from(primeBits))
        : seal.CoeffModulus.BFVDefault(degree, security),
    )
    if (plainBits) parameters.setPlainModulus(seal.PlainModulus.Batching(degree, plainBits))
    const context = this.own(new seal.SEALContext(parameters, true, security))
    const generator = this.own(new seal.KeyGenerator(context))
    const publicKey = this.own(generator.createPublicKey())
    if (keys.includes('relin')) this.keys.relin = this.own(generator.createRelinKeys())
    if (keys.includes('galois')) this.keys.galois = this.own(generator.createGaloisKeys())
    this.evaluator = this.own(new seal.Evaluator(context))
    this.encryptor = this.own(new seal.Encryptor(context, publicKey))
    this.decryptor = this.own(new seal.Decryptor(context, this.own(generator.secretKey())))
    this.encoder = this.own(
      this.isCkks ? new seal.CKKSEncoder(context) : new seal.BatchEncoder(context),
    )
  }

  private own<T extends Deletable>(object: T): T {
    this.made.push(object)
    return object
  }

  private result(fill: (to: Ciphertext) => void): Ciphertext {
    const to = this.own(new this.seal.Ciphertext())
    fill(to)
    return to
  }

  private encode(values: number[], scale = SCALE, like?: Ciphertext): Plaintext {
    const plain = this.own(new this.seal.Plaintext())
    if ('decodeFloat64' in this.encoder)
      this.encoder.encode(Float64Array.from(values), scale, plain)
    else this.encoder.encode(BigInt64Array.from(values, BigInt), plain)
    if (like) this.evaluator.plainModSwitchToInplace(plain, this.own(like.parmsId()))
    return plain
  }

  everywhere(value: number): number[] {
    return Array<number>(this.slots).fill(value)
  }

  encrypt(values: number[]): Ciphertext {
    return this.result((to) => this.encryptor.encrypt(this.encode(values), to))
  }

  decrypt(x: Ciphertext, count: number): number[] {
    const { encoder } = this
    const plain = this.own(new this.seal.Plaintext())
    this.decryptor.decrypt(x, plain)
    const slots: unknown =
      'decodeFloat64' in encoder ? encoder.decodeFloat64(plain) : encoder.decodeBigInt64(plain)
    return Array.from((slots as Float64Array).subarray(0, count), Number)
  }

  /** Brings `b` down to the level of `a`, and under CKKS overwrites its scale, as the examples do. */
  combine(call: 'add' | 'sub', a: Ciphertext, b: Ciphertext): Ciphertext {
    if (this.isCkks) {
      this.evaluator.cipherModSwitchToInplace(b, this.own(a.parmsId()))
      b.setScale(a.scale())
    }
    return this.result((to) => this.evaluator[call](a, b, to))
  }

  addPlain(x: Ciphertext, values: number[]): Ciphertext {
    return this.result((to) => this.evaluator.addPlain(x, this.encode(values, x.scale(), x), to))
  }

  multiply(a: Ciphertext, b: Ciphertext): Ciphertext {
    return this.result((to) => {
      if (a === b) this.evaluator.square(a, to)
      else this.evaluator.multiply(a, b, to)
      this.evaluator.relinearizeInplace(to, this.keys.relin!)
      if (this.isCkks) this.evaluator.rescaleToNextInplace(to)
    })
  }

  multiplyPlain(x: Ciphertext, values: number[]): Ciphertext {
    return this.result((to) => {
      this.evaluator.multiplyPlain(x, this.encode(values, SCALE, x), to)
      this.evaluator.rescaleToNextInplace(to)
    })
  }

  private rotate(x: Ciphertext, step: number): Ciphertext {
    const [{ evaluator }, keys] = [this, this.keys.galois!]
    return this.result((to) => {
      if (this.isCkks) evaluator.rotateVector(x, step, keys, to)
      else if (step === this.slots / 2) evaluator.rotateColumns(x, keys, to)
      else evaluator.rotateRows(x, step, keys, to)
    })
  }

  /** The sum of the first `count` slots, in the first one. */
  sum(x: Ciphertext, count: number): Ciphertext {
    let total = x
    for (let step = 1; step < count; step *= 2)
      total = this.combine('add', total, this.rotate(total, step))
    return total
  }

  /** `x` repeats every `size` slots, and so does the result; the matrix is padded to that square. */
  matrixTimes(matrix: number[][], x: Ciphertext, size: number): Ciphertext {
    const terms = Array.from({ length: size }, (_, shift) => {
      const diagonal = (slot: number): number => matrix[slot % size]?.[(slot + shift) % size] ?? 0
      const values = Array.from({ length: this.slots }, (_, slot) => diagonal(slot))
      return values.some(Boolean)
        ? this.multiplyPlain(shift ? this.rotate(x, shift) : x, values)
        : []
    })
    return terms.flat().reduce((a, b) => this.combine('add', a, b))
  }

  repeated(values: number[], size: number): Ciphertext {
    return this.encrypt(Array.from({ length: this.slots }, (_, slot) => values[slot % size] ?? 0))
  }

  free(): void {
    for (const object of this.made) object.delete()
  }
}

const SOLUTIONS: Record<JobName, (he: Textbook, job: Job<JobName>) => number[]> = {
  dot: (he, { vectors: { a, b } }) =>
    he.decrypt(he.sum(he.multiply(he.encrypt(a), he.encrypt(b)), a.length), 1),
  squares(he, { vectors: { x } }) {
    const squares = Array.from({ length: Math.ceil(x.length / he.slots) }, (_, part) => {
      const chunk = he.encrypt(x.slice(part * he.slots, (part + 1) * he.slots))
      return he.multiply(chunk, chunk)
    })
    const stacked = squares.reduce((a, b) => he.combine('add', a, b))
    return he.decrypt(he.sum(stacked, he.slots), 1)
  },
  cubic(he, { vectors }) {
    const x = he.encrypt(vectors.x)
    const cube = he.multiply(he.multiply(x, x), he.multiplyPlain(x, he.everywhere(Math.PI)))
    const terms = he.combine('add', cube, he.multiplyPlain(x, he.everywhere(0.4)))
    return he.decrypt(he.addPlain(terms, he.everywhere(1)), vectors.x.length)
  },
  matrix: (he, { vectors: { x }, matrices: { m } }) =>
    he.decrypt(he.matrixTimes(m, he.repeated(x, 64), 64), m.length),
  statistics(he, { vectors }) {
    const [x, count] = [he.encrypt(vectors.x), vectors.x.length]
    const meanOf = (y: Ciphertext): Ciphertext =>
      he.multiplyPlain(he.sum(y, count), he.everywhere(1 / count))
    const mean = meanOf(x)
    const variance = he.combine('sub', meanOf(he.multiply(x, x)), he.multiply(mean, mean))
    return [...he.decrypt(mean, 1), ...he.decrypt(variance, 1)]
  },
  network(he, { vectors: { x }, matrices: { w1, w2 } }) {
    const hidden = he.matrixTimes(w1, he.repeated(x, 32), 32)
    return he.decrypt(he.matrixTimes(w2, he.multiply(hidden, hidden), 32), w2.length)
  },
}

export async function load(): Promise<(job: Job<JobName>) => Attempt> {
  const seal = await initialize()
  return (job) => {
    const setting = SETTINGS[job.name]
    const start = performance.now()
    const he = new Textbook(seal, setting)
    const values = SOLUTIONS[job.name](he, job)
    const ms = performance.now() - start
    const primeBits = setting.primeBits ?? DEFAULT_PRIME_BITS[setting.degree]
    const publicBytes = 16 * setting.degree * primeBits.length
    const switching = publicBytes * (primeBits.length - 1)
    const galoisBytes = (he.keys.galois?.size() ?? 0) * switching
    const keyBytes = publicBytes + (he.keys.relin ? switching : 0) + galoisBytes
    he.free()
    const parameters = `${setting.degree} [${primeBits.join(', ')}]`
    return { ms, values, parameters, galoisBytes, keyBytes }
  }
}
