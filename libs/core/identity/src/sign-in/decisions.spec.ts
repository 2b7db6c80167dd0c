import { anActor, anAgent, aPrincipal, JULY, JUNE, refused } from '../../../../../test/support/facts.js';
import { claim, LINK_LIFETIME_MS, signInIssued } from './decisions.js';

describe('a sign-in link', () => {
  const link = (actor, holder = aPrincipal()) =>
    signInIssued(actor, holder, 'hash', LINK_LIFETIME_MS.own, JUNE);

  it('is an owner token that lapses in ten minutes, within the limits of the one that asks', () => {
    expect(link(anActor({ token: { canShare: false, expiresAt: JULY } })).data).toMatchObject({
      role: 'owner',
      browser: 'link',
      lapses_at: '2026-06-01T00:10:00.000Z',
      can_share: false,
      expires_at: JULY,
    });
  });

  it('lets a person act as their agent under their own name, and is never made by an agent', () => {
    const atlas = aPrincipal({ id: 'atlas', kind: 'agent' });
    expect(link(anActor(), atlas)).toMatchObject({ owner: 'atlas', text: { name: 'Browser of Ann' } });
    expect(() => link(anAgent(), atlas)).toThrow(refused('forbidden', 'An agent cannot sign in'));
  });
});

describe('opening a link', () => {
  const lapse = (actor) => claim(actor, 'hash', false, JUNE).data.lapses_at;

  it('signs a person in for thirty days, and as an agent for one', () => {
    expect(lapse(anActor({ token: { browser: 'link' } }))).toBe(JULY);
    expect(lapse(anAgent({ token: { browser: 'link' } }))).toBe('2026-06-02T00:00:00.000Z');
  });

  it('works once', () => {
    expect(() => lapse(anActor({ token: { browser: 'session' } }))).toThrow(refused('conflict'));
  });
});
