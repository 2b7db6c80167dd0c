import { createHash } from 'node:crypto';
import { noteEncode, npubEncode, nsecEncode } from 'nostr-tools/nip19';
import { holdsSecretKey, parseKey, parsePublicKey } from './keys.js';

const bytesOf = (seed) => Uint8Array.from(createHash('sha256').update(String(seed)).digest());
const hexOf = (seed) => Buffer.from(bytesOf(seed)).toString('hex');
const nsec = nsecEncode(bytesOf('secret'));
const hex = hexOf('public');
const npub = npubEncode(hex);

it.each([
  ['plain', nsec],
  ['in upper case', nsec.toUpperCase()],
  ['in mixed case', `Nsec${nsec.slice(4)}`],
  ['with a bad checksum', `${nsec.slice(0, -1)}b`],
  ['cut short', nsec.slice(0, 30)],
  ['in a sentence', `my key is "nostr:${nsec}".`],
  ['after an npub', npub + nsec],
  ['in groups', nsec.replace(/.{4}/g, '$& ')],
  ['with an invisible character', `ns\u200bec${nsec.slice(4)}`],
  ['percent-encoded', `%6E${nsec.slice(1)}`],
  ['in full width', `ｎｓｅｃ${nsec.slice(4)}`],
  ...['sec1', 'nsecl', 'nsec', 'nesc1', 'msec1', 'nsc1'].map((prefix) => [
    `as ${prefix}`,
    prefix + nsec.slice(5),
  ]),
])('refuses a secret key %s, and does not quote it', (_, text) => {
  expect(holdsSecretKey(text)).toBe(true);
  for (const issuer of ['nostr', 'slack:T1'])
    expect(() => parseKey({ issuer, external_id: text })).toThrow(/^An argument holds a secret key/);
});

it('takes no public key, and no talk of keys, for a secret', () => {
  const texts = [
    'Never paste an nsec1 key here, because everybody would see it',
    'tv_nsec = 100',
    'insecure',
  ];
  for (let seed = 0; seed < 2000; seed++)
    texts.push(npubEncode(hexOf(seed)), noteEncode(hexOf(seed)), hexOf(seed));
  expect(texts.filter(holdsSecretKey)).toEqual([]);
});

it('gives every spelling of a public key one form', () => {
  for (const text of [hex, hex.toUpperCase(), npub, npub.toUpperCase(), ` nostr:${npub}\n`])
    expect(parsePublicKey(text)).toBe(hex);
});

it.each([
  npubEncode('abcd'),
  npubEncode(`${hex}00`),
  `${npub.slice(0, -1)}b`,
  noteEncode(hex),
  hex.slice(1),
  '',
])('refuses %s as a public key', (text) =>
  expect(() => parsePublicKey(text)).toThrow(/^That is not a Nostr public key/),
);

it('keeps a plain id as it is, and refuses an issuer that only looks right', () => {
  expect(parseKey({ issuer: 'slack:T1', external_id: 'U0aB' })).toEqual({
    issuer: 'slack:T1',
    external_id: 'U0aB',
  });
  expect(() => parseKey({ issuer: 'slack:T1', external_id: 'U1 ' })).toThrow('external_id');
  for (const issuer of ['Nostr', 'nostr:main', 'slack', 'slack:'])
    expect(() => parseKey({ issuer, external_id: hex })).toThrow('issuer must be');
});
