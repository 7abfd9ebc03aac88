/** A name that a file takes from a library. In C++ it is a header, and `name` is empty. */
export interface Import {
  name: string
  from: string
  /** `module` binds the whole module, and `member` one of its names. */
  form: 'module' | 'default' | 'member'
  isType?: true
}

/** One top-level declaration of a runtime file. */
export interface Piece {
  name: string
  comment: string
  /** Without JavaScript's `export`. */
  code: string
  isType?: true
  /** The names that it may take from other pieces and from imports. */
  mentions: string[]
}

export interface RuntimeFile {
  /** The comment that the file opens with. */
  about: string
  imports: Import[]
  pieces: Piece[]
}

/** What `#runtime` gives. Paths start from this folder; `x.js` is `x.ts` without its types. */
export interface Catalogue {
  file(path: string): RuntimeFile
  text(path: string): string
}
