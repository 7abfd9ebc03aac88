export default {
  base: './',
  appType: 'mpa',
  // The client waits for its WebAssembly at the top of a module.
  worker: { format: 'es' },
  // node-seal finds its WebAssembly beside its own file.
  optimizeDeps: { exclude: ['node-seal'], include: ['idb-keyval'] },
  server: {
    host: '127.0.0.1',
    port: 8471,
    // This folder holds secret data, which no other page may read.
    cors: false,
    fs: { deny: ['.env', '*.keys', '**/.git/**'] },
  },
}
