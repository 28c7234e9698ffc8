import type * as binding from '../binding.js'

function load(): typeof binding {
  try {
    return require('../binding.js')
  } catch (cause) {
    const message = `toolxml cannot load its native binary for ${process.platform}-${process.arch}.
- Installed from a registry: the binary is an optional dependency. Install again on this platform, without --omit=optional. If it is still missing, delete node_modules and the lock file first.
- Installed from a git URL or a tarball, or in a checkout: it must be built on this platform, with Rust 1.88 or later. Install without --ignore-scripts, or run \`npm run build\` in the checkout.
- Bundled: mark "toolxml" as external, and ship its folder of node_modules beside the bundle.
docs/install.md in the package has the details. The cause of this error lists the files that were tried.`
    throw Object.assign(new Error(message, { cause }), { code: 'TOOLXML_NO_BINARY' })
  }
}

/** The Rust core. Everything else in `lib/` reaches it through here. */
export const native: typeof binding = load()
