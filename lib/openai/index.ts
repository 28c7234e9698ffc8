export { toolxmlFetch, type ToolxmlFetchOptions } from '../http/fetch'
export type { Report } from '../turn/report'
