import { aRoom, described, roster } from '../../../../../test/channels/facts.js';
import { Room } from '../talk/room.js';
import { missingFor, whatToForward } from './standing.js';

it('puts a link in effect while its binder is in the channel, and otherwise names what is missing', () => {
  const binder = { isPresent: true, provenKeys: ['ann'] };
  const room = aRoom(roster(1, ['ann']));
  expect(missingFor(binder, room)).toBeUndefined();
  expect(missingFor(binder, new Room([roster(1, ['ann'])], undefined))).toBe('relay_key');
  expect(missingFor({ ...binder, isPresent: false }, room)).toBe('binder');
  expect(missingFor({ ...binder, provenKeys: [] }, room)).toBe('proven_key');
  for (const elsewhere of [aRoom(), aRoom(roster(1, ['bob'])), aRoom(described('relay', true))])
    expect(missingFor(binder, elsewhere)).toBe('membership');
});

it('asks for talk only of a bound room that the relay calls a channel', () => {
  const asked = (states, isBound, hasIntent = false) =>
    whatToForward(new Room(states, 'relay'), { isBound, hasIntent });
  expect(asked([described('relay')], true, true)).toBe('talk');
  expect(asked([described('relay')], false, true)).toBe('intents');
  for (const states of [[], [described('eve')], [described('relay'), described('relay', true)]])
    expect(asked(states, true)).toBe('state');
});
