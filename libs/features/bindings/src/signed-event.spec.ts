import { createHash } from 'node:crypto';
import { finalizeEvent, getEventHash, getPublicKey, verifyEvent } from 'nostr-tools/pure';
import { verifiedEvent } from './signed-event.js';

const key = new Uint8Array(32).fill(7);
const sign = (fields = {}) =>
  finalizeEvent(
    { kind: 9, created_at: 1_800_000_000, tags: [['h', 'room']], content: 'héllo 🐝\n', ...fields },
    key,
  );
const signed = sign();
const plain = JSON.parse(JSON.stringify(signed));
const refusedFor = (start) => ({ reason: expect.stringMatching(new RegExp(`^${start}`)) });

it('gives a copy of the seven signed fields, also of a frozen event', () => {
  const { event } = verifiedEvent(Object.freeze({ ...plain, extra: 1 }));
  expect(event).toEqual(plain);
  expect(Reflect.ownKeys(event)).toHaveLength(7);
  expect(event.tags[0]).not.toBe(plain.tags[0]);
});

it('does not believe a cached verdict', () => {
  const altered = { ...signed, content: 'other' };
  expect(verifyEvent(altered)).toBe(true);
  expect(verifiedEvent(altered)).toEqual(refusedFor('id is not the hash'));
  expect(verifiedEvent({ ...altered, id: getEventHash(altered) })).toEqual(refusedFor('sig is not'));
});

it.each([getPublicKey(new Uint8Array(32).fill(8)), 'f'.repeat(64)])('refuses a forgery for %s', (pubkey) => {
  const forged = { ...plain, pubkey };
  expect(verifiedEvent({ ...forged, id: getEventHash(forged) })).toEqual(refusedFor('sig is not'));
});

it.each([[null], [undefined], ['text'], [9], [[]]])('refuses %p', (raw) => {
  expect(verifiedEvent(raw)).toEqual(refusedFor('An event must'));
});

it('refuses what is signed but malformed, and takes what is just within bounds', () => {
  const malformed = {
    kind: [9.5, -1, 65_536],
    created_at: [1.5, -1, 253_402_300_800, 1e21],
    tags: [
      [[]],
      [['']],
      [['h', '\0']],
      [['h', '\ud800']],
      [['h', 'x'.repeat(262_144)]],
      Array(20_001).fill(['p']),
    ],
    content: ['\0', '\udc00', 'é'.repeat(32_769)],
  };
  for (const [field, values] of Object.entries(malformed))
    for (const value of values) expect(verifiedEvent(sign({ [field]: value }))).toEqual(refusedFor(field));
  for (const fields of [
    { kind: 0, created_at: 0, tags: [], content: '' },
    { kind: 65_535, created_at: 253_402_300_799, tags: [['e', '']], content: 'é'.repeat(32_768) },
  ])
    expect(verifiedEvent(sign(fields)).event).toMatchObject(fields);
});

it.each(['id', 'pubkey', 'sig'])('refuses %s in upper case', (field) => {
  expect(verifiedEvent({ ...plain, [field]: plain[field].toUpperCase() })).toEqual(
    refusedFor(`${field} must`),
  );
});

it('neither crashes on, accepts nor quotes any of 5,000 seeded mutations', () => {
  let draws = 0;
  const below = (count) => createHash('sha256').update(`fuzz ${draws++}`).digest().readUInt32BE() % count;
  const oneOf = (values) => values[below(values.length)];
  const atoms = [
    undefined,
    null,
    true,
    -0,
    0.5,
    NaN,
    Infinity,
    2 ** 53,
    10n,
    '',
    'MARK',
    'MARK\0',
    '\ud83d',
    plain.id,
  ];
  const junk = (depth) =>
    oneOf([
      () => oneOf(atoms),
      () => below(70_000),
      () => (depth > 0 ? Array.from({ length: below(4) }, () => junk(depth - 1)) : Array(2)),
      () => ({ length: 1, toString: null, toJSON: 'MARK' }),
    ])();
  const reasons = new Set();
  for (let round = 0; round < 5000; round++) {
    const raw = { ...plain };
    for (let changes = 1 + below(2); changes > 0; changes--) {
      const field = oneOf(Object.keys(plain));
      const text = String(plain[field]);
      const at = below(text.length);
      raw[field] = below(8)
        ? junk(3)
        : text.slice(0, at) + (text[at] === '0' ? '1' : '0') + text.slice(at + 1);
    }
    if (Object.keys(plain).some((field) => raw[field] !== plain[field]))
      reasons.add(verifiedEvent(raw).reason);
  }
  expect(reasons).not.toContain(undefined);
  expect([...reasons].join()).not.toContain('MARK');
  expect(reasons.size).toBeGreaterThanOrEqual(9);
});
