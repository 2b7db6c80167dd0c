import { Neighbours } from './neighbours.js';

const entry = (revision: number, more = {}) => ({
  id: `m${revision}`,
  revision,
  scope: 'user' as const,
  isCurrent: true,
  ...more,
});

it('finds an old memory by a rare term, behind a thousand that share the common ones', () => {
  const neighbours = new Neighbours();
  neighbours.add(entry(1), ['ledger', 'servic', 'port', '80']);
  for (let revision = 2; revision < 1000; revision++)
    neighbours.add(entry(revision), [`s${revision}`, 'servic', 'port', '90']);
  neighbours.add(entry(1000), ['ledger', 'servic', 'port', '90']);
  expect(neighbours.of('m1000', 1000)[0]).toBe('m1');
});

it("leaves out later memories, retired ones and another project's", () => {
  const neighbours = new Neighbours();
  const projects = ['atlas', 'atlas', 'nova', 'atlas', 'atlas'];
  projects.forEach((project_id, at) => neighbours.add(entry(at + 1, { project_id }), ['standup', `${at}`]));
  expect(neighbours.of('m4', 4)).toEqual(['m2', 'm1']);
  neighbours.update(entry(2, { project_id: 'atlas', isCurrent: false }));
  expect(neighbours.of('m4', 4)).toEqual(['m1']);
});

it('finds an old memory behind a batch of its like', () => {
  const neighbours = new Neighbours();
  for (let revision = 1; revision <= 500; revision++)
    neighbours.add(entry(revision), ['standup', `${revision}`]);
  expect(neighbours.of('m500', 2)).toEqual(['m1']);
});
