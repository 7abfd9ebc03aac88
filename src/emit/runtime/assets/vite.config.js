// node-seal looks for its WebAssembly by name, beside its own code.
const unhashed = { output: { assetFileNames: 'assets/[name][extname]' } }

export default {
  base: './',
  appType: 'mpa',
  build: { rolldownOptions: unhashed },
  // The client waits for its library at the top of a module.
  worker: { format: 'es', rolldownOptions: unhashed },
  optimizeDeps: { exclude: ['node-seal'], entries: ['worker.js'] },
  server: {
    host: '127.0.0.1',
    port: 8471,
    // This folder holds secret data, which no other page may read.
    cors: false,
    fs: { deny: ['.env', '*.keys', '**/.git/**'] },
  },
}
