import { endSeenTokens } from './decisions.js';

const token = (id, facts = {}) => ({ id, principal_id: 'ann', can_share: true, revoked_at: null, ...facts });
const ann = (limits = {}) => ({ id: 'ann', token: { id: 'first', canShare: true, ...limits } });
const ended = (actor, tokens) => endSeenTokens(actor, tokens).map(({ subject }) => subject);

it('ends every token that works or could be brought back, the accepting one included', () => {
  const tokens = [
    token('first'),
    token('of an agent', { principal_id: 'atlas' }),
    token('revoked', { revoked_at: new Date(), revoked_because: 'revoked' }),
    token('parked', { revoked_at: new Date(), revoked_because: 'quarantined' }),
  ];
  expect(ended(ann(), tokens)).toEqual(['first', 'of an agent', 'parked']);
});

it('keeps the browser that accepts signed in', () => {
  expect(ended(ann({ id: 'link', browser: 'link' }), [token('first'), token('link')])).toEqual(['first']);
});

it('refuses a token that would leave the person weaker, and not one that is all they had', () => {
  expect(() => ended(ann({ expiresAt: '2030-01-01' }), [token('first')])).toThrow('only tokens that expire');
  expect(() => ended(ann({ canShare: false }), [token('stronger')])).toThrow('cannot share');
  expect(ended(ann({ canShare: false }), [token('first', { can_share: false })])).toEqual(['first']);
});
