import { loadSettings } from './settings.js';

it('listens on loopback by default, and lets a flag win over its variable', () => {
  expect(loadSettings({ ENGRAM_PORT: '' })).toMatchObject({
    host: '127.0.0.1',
    port: 7077,
    databaseUrl: undefined,
  });
  expect(loadSettings({ ENGRAM_PORT: '1' }, { port: '0' }).port).toBe(0);
});

it.each([
  ['ENGRAM_PORT', 'eighty'],
  ['ENGRAM_PORT', '70000'],
  ['ENGRAM_LOG_LEVEL', 'loud'],
  ['ENGRAM_DATABASE_URL', 'mysql://root:s3cret@db/engram'],
  ['ENGRAM_ALLOWED_ORIGINS', 'app.test'],
  ['ENGRAM_INDEX_MEMORY_MB', 'lots'],
])('refuses %s=%s by name, without quoting the value', (name, value) => {
  expect(() => loadSettings({ [name]: value })).toThrow(name);
  expect(() => loadSettings({ [name]: value })).not.toThrow(value);
});
