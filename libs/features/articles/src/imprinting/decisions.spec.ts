import { aDeclaration, aLineage } from '../../../../../test/articles/facts.js';
import { aMemory, JULY, JUNE } from '../../../../../test/support/facts.js';
import { followRevision, homeOf, isWithheld, withhold } from './decisions.js';

const glaze = { title: 'Glaze', content: 'It is blue.' };
const imprint = aMemory(glaze);

const follow = (facts) =>
  followRevision(
    {
      lineage: aLineage(),
      wanted: [],
      earlier: [],
      following: [],
      withheld: [],
      heldElsewhere: new Set(),
      ...facts,
    },
    JULY,
  );
const types = (facts) => follow(facts).map(({ type }) => type);

it("remembers a new section for the owner, in the ring of the article's project if it has one", () => {
  const data = { scope: 'user', article_id: 'art_1', importance: 0.3, valid_from: JULY };
  expect(follow({ wanted: [glaze] })).toMatchObject([
    { type: 'memory.remembered', owner: 'ann', data, text: glaze },
  ]);
  expect(follow({ wanted: [glaze], lineage: aLineage({ project_id: 'shop' }), home: 'shop' })).toMatchObject([
    { data: { scope: 'project', project_id: 'shop' } },
  ]);
});

it('makes no imprint of what the owner already holds', () => {
  expect(follow({ wanted: [glaze], heldElsewhere: new Set([glaze.content]) })).toEqual([]);
});

it('leaves the imprint of an unchanged section, and forgets that of a removed one', () => {
  const before = { earlier: [glaze], following: [imprint] };
  expect(types({ ...before, wanted: [glaze] })).toEqual([]);
  expect(types(before)).toEqual(['memory.forgotten']);
});

it.each([{ content: 'It is green.' }, { title: 'Pottery > Glaze' }])('revises an imprint to %j', (change) => {
  const text = { ...glaze, ...change };
  expect(follow({ wanted: [text], earlier: [glaze], following: [imprint] })).toMatchObject([
    { type: 'memory.superseded', subject: 'mem_1' },
    { type: 'memory.revised', data: { revises: 'mem_1', article_id: 'art_1' }, text },
  ]);
});

it('brings back an imprint that its owner has removed only once its text changes', () => {
  const after = (change) => types({ earlier: [glaze], wanted: [{ ...glaze, ...change }] });
  expect(after({})).toEqual([]);
  expect(after({ title: 'Pottery > Glaze' })).toEqual([]);
  expect(after({ content: 'It is green.' })).toEqual(['memory.remembered']);
});

it("withholds a draft's imprints, and makes them anew when it is a draft no more", () => {
  const [{ data }] = withhold([imprint]);
  expect(data).toMatchObject({ status: 'current', valid_to: JUNE });
  expect([isWithheld(data), isWithheld(imprint)]).toEqual([true, false]);
  expect(types({ wanted: [glaze], earlier: [glaze], withheld: [{ ...imprint, ...data }] })).toEqual([
    'memory.forgotten',
    'memory.remembered',
  ]);
});

it('anchors imprints where the article is declared, and by preference where it was written', () => {
  const home = (...ids) =>
    homeOf(aLineage({ project_id: 'written', declarations: ids.map((id) => aDeclaration(id)) }));
  expect([home(), home('shop'), home('shop', 'written')]).toEqual(['written', 'shop', 'written']);
});
