/** The oldest browsers that the app is built for. app/shell/Unsupported.tsx and docs/hosting.md name them. */
export const BROWSERS = ['chrome117', 'edge117', 'firefox121', 'safari16.4']
