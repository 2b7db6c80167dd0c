import { aGrant, aMemory, anActor, pinnedTo } from '../../../../test/support/facts.js';
import { Grants } from './grants.js';
import { RINGS } from './rings.js';
import { accessTo } from './visibility.js';

const ANCHORS = { task_id: 't', context_id: 'c', project_id: 'p' };
const EVERYWHERE = { task_id: 't', context_id: 'c', project_ids: ['p'] };

const viewer = (actor, situation = {}, ...grants) => ({
  actor,
  situation: { project_ids: [], ...situation },
  grants: new Grants(grants.map(aGrant)),
});
/** Of four memories with every anchor, one in each ring: the rings of those in reach. */
const reachedBy = (reader) =>
  RINGS.flatMap((scope) => accessTo(aMemory({ scope, ...ANCHORS }), reader)?.rings ?? []);

describe("one's own memory", () => {
  it.each([
    [{}, ['user']],
    [{ project_ids: ['p'] }, ['project', 'user']],
    [{ context_id: 'c' }, ['context', 'user']],
    [{ task_id: 't' }, ['task', 'user']],
    [{ task_id: 'c', context_id: 't', project_ids: ['q'] }, ['user']],
    [EVERYWHERE, RINGS],
  ])('is in reach of %j in the rings %j', (situation, rings) => {
    expect(reachedBy(viewer(anActor(), situation))).toEqual(rings);
  });

  it('is in reach of a task that it is lent to, and still exists for another', () => {
    const brief = aMemory({ scope: 'context', context_id: 'c', lent_to: ['t'] });
    expect(accessTo(brief, viewer(anActor(), { task_id: 't' }))).toEqual({ via: 'own', rings: ['task'] });
    expect(accessTo(brief, viewer(anActor(), { task_id: 'u' }))).toEqual({ via: 'own', rings: [] });
  });

  it('does not exist for a token that is pinned elsewhere, even in the user ring', () => {
    expect(accessTo(aMemory(ANCHORS), viewer(pinnedTo('p')))).toBeDefined();
    expect(accessTo(aMemory(ANCHORS), viewer(pinnedTo('q')))).toBeUndefined();
  });
});

describe("another's memory", () => {
  const bob = (token = {}) => anActor({ id: 'bob', roles: ['admin'], token });
  const sees = (reader, facts = {}) => accessTo(aMemory(facts), reader) !== undefined;
  const lent = { memory_id: 'mem_1' };

  it('exists only under a grant, even for an administrator', () => {
    expect(accessTo(aMemory(), viewer(bob(), {}, lent))).toEqual({ via: 'shared', rings: ['user'] });
    expect(sees(viewer(bob(), EVERYWHERE))).toBe(false);
  });

  it.each([{ context_id: 'c' }, { project_id: 'p' }])('needs its own ring in reach, under %j', (grant) => {
    expect(reachedBy(viewer(bob(), {}, grant))).toEqual(['user']);
    expect(reachedBy(viewer(bob(), { project_ids: ['p'] }, grant))).toEqual(['project', 'user']);
    expect(reachedBy(viewer(bob(), EVERYWHERE, grant))).toEqual(['context', 'project', 'user']);
  });

  it.each([{ bound_project_id: 'p' }, { bound_context_id: 'c' }])('is seen under %j only there', (bound) => {
    const situations = [EVERYWHERE, {}, { context_id: 'd', project_ids: ['q'] }];
    expect(situations.map((here) => sees(viewer(bob(), here, { ...lent, ...bound })))).toEqual([
      true,
      false,
      false,
    ]);
  });

  it("stays within the reader's pins, and so does the grant's binding", () => {
    const pinned = (project, grant) => viewer(bob({ projectIds: [project] }), EVERYWHERE, grant);
    const bound = { ...lent, bound_project_id: 'p' };
    expect([sees(pinned('p', lent), ANCHORS), sees(pinned('q', lent), ANCHORS)]).toEqual([true, false]);
    expect([sees(pinned('p', bound)), sees(pinned('q', bound))]).toEqual([true, false]);
  });

  it('is not reached across projects whose joining its owner has not accepted', () => {
    const reader = (project_groups) =>
      viewer(bob(), { project_ids: ['p', 'q'], project_groups }, { ...lent, bound_project_id: 'q' });
    const inProject = { scope: 'project', project_id: 'p' };
    expect(sees(reader({ ann: [['p', 'q']] }), inProject)).toBe(true);
    expect(sees(reader({ ann: [['p'], ['q']] }), inProject)).toBe(false);
  });
});
