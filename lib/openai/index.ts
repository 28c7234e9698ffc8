export { toolxmlFetch, type ToolxmlFetchOptions } from '../http/fetch'
export type { AdapterOptions } from '../turn/options'
export type { Report } from '../turn/report'
