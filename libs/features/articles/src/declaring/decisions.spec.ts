import { aDeclaration, aLineage } from '../../../../../test/articles/facts.js';
import { declare, undeclare } from './decisions.js';

const [first, second] = [1, 2].map((version) => ({ id: `art_${version}`, version }));
const shop = { id: 'shop', hasBrief: true };
const brief = aLineage({ declarations: [aDeclaration('shop')] });
const was = { article_id: 'art_1', version: 1, role: 'brief' };

it("makes a project's first article its brief and later ones references, unless a role is given", () => {
  const roleOf = (project, asked?) => declare(aLineage(), second, project, asked)[0].data.role;
  expect(roleOf({ ...shop, hasBrief: false })).toBe('brief');
  expect(roleOf(shop)).toBe('reference');
  expect(roleOf(shop, 'brief')).toBe('brief');
});

it('keeps the role when another revision is declared, and records nothing for the same one', () => {
  expect(declare(brief, second, shop)).toMatchObject([
    { type: 'article.declared', data: { article_id: 'art_2', version: 2, role: 'brief', was } },
  ]);
  expect(declare(brief, first, shop)).toEqual([]);
});

it('declares again a brief that a later one has displaced', () => {
  const declarations = [aDeclaration('shop', { role: 'reference', declared_as: 'brief' })];
  expect(declare(aLineage({ declarations }), first, shop, 'brief')).toMatchObject([
    { data: { role: 'brief', was } },
  ]);
});

it('undeclares an article only where it is declared', () => {
  expect(undeclare(brief, 'shop')).toMatchObject([
    { type: 'article.undeclared', data: { project_id: 'shop', was } },
  ]);
  expect(undeclare(brief, 'other')).toEqual([]);
});
