// Holds the keys, and talks to the server.
import { del, get, set } from 'idb-keyval'
import { connect } from './client.mjs'

// Whatever can run script on this origin can read what is stored, so that is the user's choice.
const STORED_KEYS = 'keys for PROGRAM_PATH'

let keys = await get(STORED_KEYS)
let keepsKeys = keys !== undefined
let current = null

/** JSON has no large integers, so they go as strings. */
function forJson(_, value) {
  if (typeof value !== 'bigint') return value
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value)
}

async function answer({ url, token, inputs }) {
  if (current?.url !== url || current.token !== token) {
    const client = connect(url, { keys, token })
    current?.client.close()
    current = { url, token, client }
  }
  try {
    return JSON.stringify(await current.client.run(JSON.parse(inputs)), forJson)
  } finally {
    keys = current.client.saveKeys()
  }
}

addEventListener('message', async ({ data }) => {
  keepsKeys = data.keepsKeys
  const text = data.request && (await answer(data.request).catch(({ message }) => message))
  await (keepsKeys && keys ? set(STORED_KEYS, keys) : del(STORED_KEYS))
  if (data.request) postMessage({ text, keepsKeys })
})
postMessage({ text: '', keepsKeys })
