import { binding, day, key } from '../../../../test/bindings/facts.js';
import { anActor, anAgent, aPrincipal, refused } from '../../../../test/support/facts.js';
import { bind, bindOverClaims, retire } from './decisions.js';

const [actor, holder] = [anActor(), aPrincipal()];

it("lets a person bind their own key and their agent's, and no agent bind or retire its own", () => {
  const agent = aPrincipal({ id: 'atlas', owner_ids: ['ann'] });
  const ownerOf = (by, whose) => bind(by, whose, { ...key, valid_from: day(1) }, []).owner;
  expect([ownerOf(actor, holder), ownerOf(actor, agent)]).toEqual(['ann', 'atlas']);
  expect(() => ownerOf(anActor({ id: 'root', roles: ['admin'] }), holder)).toThrow(refused('forbidden'));
  expect(() => ownerOf(anAgent(), agent)).toThrow(refused('forbidden', 'never by the agent'));
  const retiring = (by) => retire(by, { binding: binding(1), holder: agent }, undefined, day(2));
  expect(retiring(actor)).toMatchObject([{ type: 'binding.retired', owner: 'atlas' }]);
  expect(() => retiring(anAgent())).toThrow(refused('forbidden', 'never by the agent'));
});

it('refuses to backdate into a retired binding, or to run into a scheduled one', () => {
  const from = (n, rival) => bind(actor, holder, { ...key, valid_from: day(n) }, [rival]);
  expect(from(3, binding(1, 3)).data.valid_from).toBe(day(3));
  expect(() => from(2, binding(1, 3))).toThrow('already binds');
  expect(() => from(2, binding(8, undefined, { principal_id: 'bob' }))).toThrow('somebody else');
});

it("takes a key from somebody's mere claim, but not from a proven or a retired binding", () => {
  const take = (to?, facts?) =>
    bindOverClaims(
      actor,
      holder,
      { ...key, valid_from: day(3) },
      [binding(1, to, { principal_id: 'bob', ...facts })],
      day(5),
    );
  expect(take()).toMatchObject([
    { type: 'binding.retired', owner: 'bob', data: { valid_to: day(3) } },
    { type: 'binding.created', owner: 'ann' },
  ]);
  expect(() => take(undefined, { proven: true })).toThrow(refused('conflict'));
  expect(() => take(4)).toThrow(refused('conflict'));
});

it('moves an end only earlier, and never before the start', () => {
  const end = (held, asked?) =>
    retire(actor, { binding: held, holder }, asked && day(asked), day(5)).map(({ data }) => data.valid_to);
  expect(end(binding(2))).toEqual([day(5)]);
  expect(end(binding(2, 8))).toEqual([day(5)]);
  expect(end(binding(7))).toEqual([day(7)]);
  expect(end(binding(2, 4), 3)).toEqual([day(3)]);
  expect(end(binding(2, 4))).toEqual([]);
  expect(() => end(binding(2, 4), 5)).toThrow('only moves earlier');
  expect(() => end(binding(2), 1)).toThrow('before the binding starts');
});

it('records the retirement of a binding that a quarantine has already ended', () => {
  const held = { binding: binding(2, 4, { quarantined: true }), holder };
  expect(retire(actor, held, undefined, day(5))).toMatchObject([{ data: { valid_to: day(4) } }]);
});
