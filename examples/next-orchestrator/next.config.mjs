import { createRequire } from 'node:module'

const isNext14 = createRequire(import.meta.url)('next/package.json').version.startsWith('14.')

// A native addon cannot be bundled. An app needs only the setting of its own version.
/** @type {import('next').NextConfig} */
const config = isNext14
  ? { experimental: { serverComponentsExternalPackages: ['toolxml'] } }
  : { serverExternalPackages: ['toolxml'] }

export default config
