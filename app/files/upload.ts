export interface Upload {
  name: string
  bytes: Uint8Array
}
