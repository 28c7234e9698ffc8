// Loading this module of Node's takes 150 KB, which a program without telemetry need not pay.

export function channel(name: string): import('node:diagnostics_channel').Channel {
  return require('node:diagnostics_channel').channel(name)
}
