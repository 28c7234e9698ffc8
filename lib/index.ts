export type * from './parser/types'
