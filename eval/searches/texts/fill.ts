import type { Random } from '../random'

const words = (list: string): string[] => list.split(' ')

/** Words that tools, arguments and wrappers are named with are common on purpose. */
const SLOTS: Record<string, string[]> = {
  verb: words('read write search bash edit task call recall invoke run'),
  Widget: words('Edit Task Search Read Write Button Function Tool'),
  name: words('path content query command name input result output args arguments limit value item fd buf tool action'),
  // A value that opens its own tag has two readings, so none of these names a long value.
  hole: words('path name query input result output item'),
  file: words('a.ts src/app.py README.md ../lib/db.c /etc/hosts C:\\temp\\new.txt docs/été.md 木.txt'),
  number: words('0 1 3 16 007 42 1.10 4096'),
  word: words('cache retry user system assistant thought answer final analysis plan notes function 🌲'),
}

/** Replaces each slot, such as `%verb%`, with one of its words. */
export const fill = (template: string, random: Random): string =>
  template.replace(/%(\w+)%/g, (slot, name: string) => (name in SLOTS ? random.pick(SLOTS[name]) : slot))

/** From `least` to `most` of the templates, filled. */
export function some(templates: string[], least: number, most: number, random: Random): string[] {
  return Array.from({ length: least + random.below(most - least + 1) }, () => fill(random.pick(templates), random))
}
