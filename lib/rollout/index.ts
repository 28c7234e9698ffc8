export { Rollout } from './rollout'
export type { Alert, AlertRule, RolloutOptions, Variant } from './types'
