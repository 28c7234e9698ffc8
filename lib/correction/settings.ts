// Checks what the programmer passes in, so that a wrong setting fails at once and by name.

import { wrongType } from '../checks'
import type { AttemptOptions, GuidanceStyle, XmlCorrectionConfig } from './types'

export const LEVELS: readonly GuidanceStyle[] = ['basic', 'detailed', 'comprehensive']

export function readConfig(options: Partial<XmlCorrectionConfig>): XmlCorrectionConfig {
  return {
    enabled: flag('enabled', options.enabled ?? true),
    detectionThreshold: share('detectionThreshold', options.detectionThreshold ?? 0),
    maxCorrectionAttempts: count('maxCorrectionAttempts', options.maxCorrectionAttempts ?? 3),
    guidanceLevel: oneOf('guidanceLevel', options.guidanceLevel ?? 'detailed', LEVELS),
    telemetryEnabled: flag('telemetryEnabled', options.telemetryEnabled ?? false),
    performanceMonitoring: flag('performanceMonitoring', options.performanceMonitoring ?? false),
  }
}

/** Attempts count from 1. A host that counts from 0 means its first too. */
export function readAttempt(options?: AttemptOptions): number {
  return count('attempt', options?.attempt ?? 1) || 1
}

/** The first reply is always taken, so 0 acts as 1. */
export function attemptLimit({ maxCorrectionAttempts }: XmlCorrectionConfig): number {
  return Math.max(1, maxCorrectionAttempts)
}

export function flag(name: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw wrongType(name, 'a boolean', value)
  return value
}

export function string(name: string, value: unknown): string {
  if (typeof value !== 'string') throw wrongType(name, 'a string', value)
  return value
}

export function share(name: string, value: unknown): number {
  if (typeof value !== 'number') throw wrongType(name, 'a number', value)
  if (!(value >= 0 && value <= 1)) throw new RangeError(`${name} must be from 0 to 1, not ${value}`)
  return value
}

export function count(name: string, value: unknown): number {
  if (typeof value !== 'number') throw wrongType(name, 'a number', value)
  if (!Number.isInteger(value) || value < 0) throw new RangeError(`${name} must be a whole number, not ${value}`)
  return value
}

export function oneOf<T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(string(name, value) as T)) return value as T
  throw new RangeError(`${name} must be one of ${choices.join(', ')}, not ${JSON.stringify(value)}`)
}

export function list<T>(name: string, value: readonly T[]): readonly T[] {
  if (!Array.isArray(value)) throw wrongType(name, 'an array', value)
  return value
}

export function record<T>(name: string, value: T): T {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw wrongType(name, 'an object', value)
  return value
}

export function callable<T>(name: string, value: T): T {
  if (typeof value !== 'function') throw wrongType(name, 'a function', value)
  return value
}
