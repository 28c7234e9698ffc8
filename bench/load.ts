// One cold start, in a process of its own: `suites/start.ts` bundles this and runs it. It prints a `Start`.

export interface Start {
  milliseconds: number
  residentBytes: number
}

const [path, job] = process.argv.slice(2)
// The first call of each sets it up, which is not the package's cost.
process.memoryUsage.rss()
process.hrtime.bigint()

const [residentBefore, before] = [process.memoryUsage.rss(), process.hrtime.bigint()]
const loaded = require(path)
const outcome = job && new loaded.XmlCorrectionPipeline().correct('<read_file>\n<path>a.ts\n</read_file>').outcome
const milliseconds = Number(process.hrtime.bigint() - before) / 1e6
const start: Start = { milliseconds, residentBytes: process.memoryUsage.rss() - residentBefore }

if (job && outcome !== 'call') throw new Error(`the first correct gave ${outcome}`)
console.log(JSON.stringify(start))
