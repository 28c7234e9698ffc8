// What publishers and readers of events agree on.

/** The `node:diagnostics_channel` on which every pipeline publishes. */
export const TELEMETRY_CHANNEL = 'toolxml:telemetry'

/** The `version` of each line of an event file. */
export const FILE_VERSION = 1
