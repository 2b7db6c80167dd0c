import { refusal } from '../support/person.js';
import {
  addMember,
  inbox,
  inProject,
  lend,
  outcome,
  outcomes,
  people,
  recalled,
  share,
  useTeamServer,
} from './team.js';

const shared = useTeamServer();

describe('projects', () => {
  it('is managed by its owner and delegates, and declared by its members', async () => {
    const [ann, bob, cy] = await people(shared.server, 'Ann', 'Bob', 'Cy');
    const project_id = await ann.project();
    const remove = (by, member) => by.call('remove_member', { project_id, user_id: member.id });
    const use = (person) =>
      outcomes(
        person.recall('kiln', inProject(project_id)),
        person.call('get_project', { project_id }),
        person.project('Part', { parent_id: project_id }),
        person.call('update_project', { project_id, name: 'Renamed' }),
        addMember(person, project_id, cy),
      );

    expect(await use(bob)).toEqual(Array(5).fill('not_found'));
    await addMember(ann, project_id, bob);
    expect(await use(bob)).toEqual(['ok', 'ok', 'ok', 'forbidden', 'forbidden']);
    await addMember(ann, project_id, bob, { delegate: true });
    expect(await use(bob)).toEqual(Array(5).fill('ok'));

    await cy.remember('The kiln is hot.', inProject(project_id));
    await remove(cy, cy);
    await remove(ann, bob);
    expect(await use(bob)).toEqual(Array(5).fill('not_found'));
    expect(await use(cy)).toEqual(['ok', ...Array(4).fill('not_found')]);
  });

  it('writes to a joined project once its repository is accepted, and still reads the private one', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const team = await ann.project('Team', { repositories: ['https://example.com/pots/kiln.git'] });
    const repository = 'git@example.com:pots/kiln';

    const before = await bob.remember('The kiln was cold.', { repository });
    await addMember(ann, team, bob);
    await bob.call('accept_project_change', (await inbox(bob))[0].action.args);
    const after = await bob.remember('The kiln is hot.', { repository });
    expect([before.project_id === team, after.project_id === team]).toEqual([false, true]);
    expect(await recalled(bob, 'kiln', { repository })).toEqual(['The kiln is hot.', 'The kiln was cold.']);
    expect(await ann.recall('kiln', { repository })).toEqual([]);
  });

  it('pools projects for reach and for bound grants, and never in place of a grant', async () => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const [web, api] = [await ann.project(), await ann.project()];
    await addMember(ann, web, bob);
    await ann.remember('Private kiln.', inProject(api));
    await lend(ann, bob, 'Lent kiln.', inProject(api));
    await lend(ann, bob, 'Bound kiln.', {}, { bound_project_id: api });
    const sight = () => Promise.all([ann, bob].map((each) => recalled(each, 'kiln', inProject(web))));
    const apart = [['Bound kiln.'], []];

    expect(await sight()).toEqual(apart);
    const { pool_id } = await ann.call('create_pool', { project_ids: [web, api] });
    expect(await outcome(bob.call('dissolve_pool', { pool_id }))).toBe('not_found');
    expect(await sight()).toEqual([
      ['Bound kiln.', 'Lent kiln.', 'Private kiln.'],
      ['Bound kiln.', 'Lent kiln.'],
    ]);
    await ann.call('dissolve_pool', { pool_id });
    expect(await sight()).toEqual(apart);
  });

  it.each(['*', '%', 'project:%'])('takes the project id %s as one that does not exist', async (pattern) => {
    const [ann, bob] = await people(shared.server, 'Ann', 'Bob');
    const real = await ann.project();
    const use = (id) =>
      outcomes(
        ann.remember('The kiln is hot.', inProject(id)),
        ann.recall('kiln', inProject(id)),
        share(ann, bob, { project_id: id }),
        ann.withNewToken({ project_ids: [id] }),
      );
    expect([await use(real), await use(pattern)]).toEqual([Array(4).fill('ok'), Array(4).fill('not_found')]);

    const wording = async (id) =>
      (await refusal(bob.call('get_project', { project_id: id }))).detail.replace(id, '');
    expect(await wording(real)).toBe(await wording(pattern));
  });
});
