// `channel.ts`, for a bundle, which may have no `require`.

export { channel } from 'node:diagnostics_channel'
