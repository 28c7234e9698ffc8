import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

/** The npm that started this script. */
export function npmCli(): string {
  const cli = process.env.npm_execpath
  if (!cli) throw new Error('Start this script with `npm run`')
  return cli
}

/** Runs npm, and returns what it printed. No shell sees the arguments. */
export function npm(cwd: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(process.execPath, [npmCli(), ...args], { cwd, encoding: 'utf8' })
  if (status !== 0) throw new Error(`npm ${args.join(' ')} failed:\n${stdout}${stderr}`)
  return stdout
}

/** Packs the package in `folder`. Returns the tarball's path, and the paths of the files in it. */
export function pack(folder: string, destination: string): { tarball: string; files: string[] } {
  const printed = npm(folder, 'pack', '--json', '--ignore-scripts', '--pack-destination', destination)
  const [{ filename, files }] = Object.values<{ filename: string; files: { path: string }[] }>(JSON.parse(printed))
  return { tarball: join(destination, filename), files: files.map(({ path }) => path) }
}
