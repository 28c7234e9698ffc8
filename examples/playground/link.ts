// The work as a URL's fragment, which a browser sends to no server: JSON, gzipped, in base64.

import type { Work } from './types'

const PREFIX = '#work='
/** Chromium opens no address past 2 MiB. */
const MAX_FRAGMENT = 2_000_000
/** A small fragment can unpack to gigabytes. */
const MAX_BYTES = 16 * 2 ** 20

/** Nothing when the work is too long for a link. */
export async function toFragment(work: Work): Promise<string | undefined> {
  const json = new Blob([JSON.stringify(work)])
  if (json.size > MAX_BYTES) return undefined
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream('gzip'))).arrayBuffer()
  if ((packed.byteLength * 4) / 3 > MAX_FRAGMENT) return undefined
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(''))
  return PREFIX + base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')
}

/**
 * Nothing when the fragment is not the playground's.
 * @throws when it is damaged, as when a chat has cut the link short.
 */
export async function fromFragment(fragment: string): Promise<Work | undefined> {
  if (!fragment.startsWith(PREFIX)) return undefined
  const binary = atob(fragment.slice(PREFIX.length).replaceAll('-', '+').replaceAll('_', '/'))
  let bytes = 0
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      if ((bytes += chunk.length) > MAX_BYTES) throw new RangeError('the link holds too much')
      stream.enqueue(chunk)
    },
  })
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))])
  const unpacked = packed.stream().pipeThrough(new DecompressionStream('gzip')).pipeThrough(limit)
  const { reply, tools, finishReason } = await new Response(unpacked).json()
  if ([reply, tools, finishReason].some((part) => typeof part !== 'string')) throw new TypeError('the link is not work')
  return { reply, tools, finishReason }
}
