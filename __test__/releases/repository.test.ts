import { afterEach, expect, test, vi } from 'vitest'
import { repositoryUrl, webAddress } from '../../scripts/release/repository'

afterEach(() => vi.unstubAllEnvs())

test.each([
  'https://example.com/a/b',
  'https://example.com/a/b.git/',
  'git+https://name:secret@example.com/a/b.git',
  'git@example.com:a/b.git',
  'ssh://git@example.com:2222/a/b.git',
])('the remote %s is published as its web address alone', (remote) => {
  expect(webAddress(remote)).toBe('https://example.com/a/b')
})

test.each(['', '../b', '/srv/b.git', 'file:///srv/b.git', 'C:\\b'])('the remote "%s" has no address', (remote) => {
  expect(webAddress(remote)).toBeUndefined()
})

test('a workflow names the repository that it runs in', () => {
  vi.stubEnv('GITHUB_SERVER_URL', 'https://example.com')
  vi.stubEnv('GITHUB_REPOSITORY', 'a/b')
  expect(repositoryUrl()).toBe('git+https://example.com/a/b.git')
})
