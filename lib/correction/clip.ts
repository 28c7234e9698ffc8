/** At most `limit` units of `text` and then an ellipsis, never ending in half a surrogate pair. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text
  const splitsPair = (text.charCodeAt(limit - 1) & 0xfc00) === 0xd800
  return `${text.slice(0, splitsPair ? limit - 1 : limit)}…`
}
