import { existsSync } from 'node:fs'
import { availableParallelism } from 'node:os'
import { defineConfig } from 'vitest/config'

/** These choose their engines themselves, or run no code of the package. */
const ONCE = ['__test__/engines/**', '__test__/pages/**']

const forced = process.env.TOOLXML_ENGINE
const engines = forced ? [forced] : existsSync('toolxml.wasm') ? ['native', 'wasm'] : ['native']

export default defineConfig({
  test: {
    testTimeout: 60_000,
    // The default leaves one core free, which on two is half of them.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    // Tests load the built package as users do, not a copy that Vite has transformed.
    server: { deps: { external: [/\/dist\//] } },
    projects: engines.map((engine, index) => ({
      extends: true,
      test: {
        name: engine,
        include: ['__test__/**/*.test.ts'],
        exclude: index > 0 ? ONCE : [],
        env: { TOOLXML_ENGINE: engine },
      },
    })),
  },
})
