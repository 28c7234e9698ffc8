export type * from './parser/types'
export { presets, type Presets, type PresetTool } from './presets'
