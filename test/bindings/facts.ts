export const day = (n) => `2026-03-0${n}T00:00:00.000Z`;
export const key = { issuer: 'nostr', external_id: 'k' };

/** Ann's unproven binding of the key, between two days. */
export const binding = (from, to?, more = {}) => ({
  id: 'b',
  principal_id: 'ann',
  ...key,
  valid_from: day(from),
  valid_to: to && day(to),
  recorded_at: day(from),
  proven: false,
  ...more,
});
