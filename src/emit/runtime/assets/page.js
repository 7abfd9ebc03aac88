// The form. Keys, encryption and the server are the worker's business, so the page never freezes.
const form = document.querySelector('form')
const { server, token, inputs, keep, send, shown } = form.elements
const worker = new Worker(new URL('./worker.js', import.meta.url), { type: 'module' })

worker.addEventListener('message', ({ data }) => {
  keep.checked = data.keepsKeys
  shown.value = data.text
  send.disabled = false
})
worker.addEventListener('error', ({ message }) => {
  shown.value = `The client could not start in this browser. ${message ?? ''}`
})

keep.addEventListener('change', () => worker.postMessage({ keepsKeys: keep.checked }))
form.addEventListener('submit', (event) => {
  event.preventDefault()
  send.disabled = true
  shown.value = 'Working…'
  worker.postMessage({
    keepsKeys: keep.checked,
    request: { url: server.value, token: token.value, inputs: inputs.value },
  })
})

// The sample is secret data, so a build leaves it out.
if (import.meta.env.DEV) {
  const sample = await fetch('./example-inputs.json')
  if (sample.ok) inputs.value ||= await sample.text()
}
