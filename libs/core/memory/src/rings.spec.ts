import { anActor, anAgent, refused } from '../../../../test/support/facts.js';
import { declarationFor, overlay, place } from './rings.js';

const EVERY_ANCHOR = { task_id: 't', context_id: 'c', project_id: 'p' };

describe('the default ring', () => {
  it.each([anActor(), anAgent()])('is the context, else the project, for a $kind', (actor) => {
    expect(place(actor, undefined, EVERY_ANCHOR)).toEqual({ scope: 'context', ...EVERY_ANCHOR });
    expect(place(actor, undefined, { task_id: 't', project_id: 'p' }).scope).toBe('project');
  });

  it('is otherwise the user ring for a person, while an agent has to ask for that', () => {
    expect(place(anActor(), undefined, { task_id: 't' }).scope).toBe('user');
    expect(place(anAgent(), 'user', {}).scope).toBe('user');
    const unplaced = () => place(anAgent(), undefined, { task_id: 't' });
    expect(unplaced).toThrow(refused('anchor_required'));
    expect(unplaced).toThrow(/context_id.*active_project_id.*owner_scope "user"/);
  });
});

it.each(['task', 'context', 'project'])('gives the %s ring only with its anchor', (ring) => {
  expect(place(anActor(), ring, EVERY_ANCHOR).scope).toBe(ring);
  expect(() => place(anActor(), ring, {})).toThrow(refused('anchor_required', ring));
  expect(() => place(anActor(), ring, { ...EVERY_ANCHOR, [`${ring}_id`]: undefined })).toThrow(
    refused('anchor_required', ring),
  );
});

it('replaces the anchors that are declared, and keeps the others', () => {
  expect(overlay(EVERY_ANCHOR, { context_id: 'd' })).toEqual({ ...EVERY_ANCHOR, context_id: 'd' });
});

it.each([
  ['task', { task_id: 't' }],
  ['context', { context_id: 'c' }],
  ['project', { active_project_id: 'p' }],
  ['user', {}],
])('brings the %s ring into reach with %j', (scope, declaration) => {
  expect(declarationFor({ scope, ...EVERY_ANCHOR })).toEqual(declaration);
});
