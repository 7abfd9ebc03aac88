import type {
  Ciphertext,
  EncryptionParameters,
  Evaluator,
  MainModule,
  ParmsIdType,
  Plaintext,
  SEALContext,
} from 'node-seal'
import type { Compression } from '../../model/files.ts'
import type { SealParameters } from '../../model/parameters.ts'
import type { State } from '../../model/plan.ts'
import { filling, scoped, type Deletable } from './scope.ts'

export interface Saveable {
  saveToArray(mode: MainModule['ComprModeType'][Compression]): unknown
}

interface Loadable {
  loadFromArray(context: SEALContext, bytes: Uint8Array): void
  delete(): void
}

/** node-seal refuses a Node Buffer, which is a subclass. */
const plainBytes = (bytes: Uint8Array): Uint8Array =>
  new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length)

/** A SEAL context, with the objects that live as long as it does. */
export class Context {
  readonly seal: MainModule
  readonly parameters: SealParameters
  readonly native: SEALContext
  readonly nativeParameters: EncryptionParameters
  readonly evaluator: Evaluator
  /** By level. */
  readonly parmsIds: ParmsIdType[] = []
  private readonly owned: Deletable[] = []
  private readonly levels = new Map<string, number>()

  /** The compiler has checked the security level, which is no part of keys or ciphertexts. */
  constructor(seal: MainModule, parameters: SealParameters) {
    this.seal = seal
    this.parameters = parameters
    this.nativeParameters = scoped((own) => {
      const native = this.own(new seal.EncryptionParameters(seal.SchemeType[parameters.scheme]))
      native.setPolyModulusDegree(parameters.degree)
      const primes = own(new seal.VectorModulus())
      for (const prime of parameters.primes) primes.push_back(own(new seal.Modulus(prime)))
      native.setCoeffModulus(primes)
      if (parameters.plainModulus)
        native.setPlainModulus(own(new seal.Modulus(parameters.plainModulus)))
      return native
    })
    this.native = this.own(
      new seal.SEALContext(this.nativeParameters, true, seal.SecLevelType.none),
    )
    this.evaluator = this.own(new seal.Evaluator(this.native))
    for (let data = this.native.firstContextData(); ; data = data.nextContextData()) {
      const level = this.own(data).chainIndex()
      this.parmsIds[level] = this.own(data.parmsId())
      this.levels.set(String(this.parmsIds[level].values()), level)
      if (level === 0) break
    }
  }

  own<T extends Deletable>(object: T): T {
    this.owned.push(object)
    return object
  }

  delete(): void {
    for (const object of this.owned.splice(0).reverse()) object.delete()
  }

  get top(): number {
    return this.parmsIds.length - 1
  }

  isCiphertext(object: Ciphertext | Plaintext): object is Ciphertext {
    return object instanceof this.seal.Ciphertext
  }

  stateOf(object: Ciphertext | Plaintext): State {
    const level = scoped((own) => this.levels.get(String(own(object.parmsId()).values())) ?? null)
    const size = this.isCiphertext(object) ? object.size() : 1
    return { level, size, scale: object.scale(), ntt: object.isNttForm() }
  }

  ciphertext(fill: (destination: Ciphertext) => void): Ciphertext {
    return filling(new this.seal.Ciphertext(), fill)
  }

  plaintext(fill: (destination: Plaintext) => void): Plaintext {
    return filling(new this.seal.Plaintext(), fill)
  }

  load<T extends Loadable>(empty: T, bytes: Uint8Array): T {
    return filling(empty, (object) => object.loadFromArray(this.native, plainBytes(bytes)))
  }

  save(object: Saveable, compression: Compression = 'none'): Uint8Array {
    return object.saveToArray(this.seal.ComprModeType[compression]) as Uint8Array
  }
}
