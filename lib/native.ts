import * as binding from '../binding.js'

/** The Rust core. Everything else in `lib/` reaches it through here. */
export const native: typeof binding = binding
