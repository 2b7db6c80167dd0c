import { Treatments } from '#event-log';
import { intentsProjection } from './intents/projection.js';
import { linksProjection } from './links/projection.js';

const link = { project_id: 'p', relay: 'wss://relay.example', channel_id: 'c' };
const [PAST, NOW, FUTURE] = ['2029', '2030', '2031'];

let revision = 0;
const recorded = (type, subject, data = {}, more = {}) => ({
  id: `e${++revision}`,
  revision,
  type,
  subject,
  owner: 'o',
  data,
  causation: {},
  ...more,
});

const judge = (purpose, history, targets, links = []) =>
  new Treatments([linksProjection, intentsProjection]).rule(
    { purpose, history, targets, now: NOW, isSuspect: (event) => targets.includes(event) },
    { get: () => links },
  );
const eventsOf = ({ reversals }) => reversals.map(({ event }) => event);
const reasonsOf = ({ kept }) => kept.map(({ reason }) => reason);

it('unbinds a channel, and binds it again by its last name unless that has been done since', () => {
  const bound = recorded('channel.bound', 'l', { ...link, visibility: 'open' }, { text: { name: 'old' } });
  const noted = recorded('channel.noted', 'l', {}, { text: { name: 'new' } });
  expect(eventsOf(judge('quarantine', [bound, noted], [bound]))).toMatchObject([
    { type: 'channel.unbound', data: link },
  ]);

  const unbound = recorded('channel.unbound', 'l', link, { causation: { reverses: [bound.id] } });
  const history = [bound, noted, unbound];
  expect(eventsOf(judge('undo', history, [unbound]))).toMatchObject([
    { type: 'channel.bound', data: { ...link, visibility: 'open' }, text: { name: 'new' } },
  ]);
  expect(reasonsOf(judge('undo', history, [unbound], [link]))).toEqual(['later_work']);
});

it('switches inheritance off, and never on', () => {
  const [on, off] = [true, false].map((on) => recorded('channel.inheritance_switched', 'p', { on }));
  expect(eventsOf(judge('quarantine', [on], [on]))).toMatchObject([{ data: { on: false } }]);
  expect(reasonsOf(judge('quarantine', [on, off], [off]))).toEqual(['would_widen']);
});

it('cancels only the intents that are pending', () => {
  const targets = Object.entries({ pending: FUTURE, expired: PAST, done: FUTURE }).map(([id, expires_at]) =>
    recorded('intent.created', id, { expires_at }),
  );
  const ruling = judge('quarantine', [...targets, recorded('intent.completed', 'done')], targets);
  expect(eventsOf(ruling)).toMatchObject([{ type: 'intent.cancelled', subject: 'pending' }]);
  expect(reasonsOf(ruling)).toEqual(['intent_closed', 'no_effect']);
});
