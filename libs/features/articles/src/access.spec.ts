import { aDeclaration, aLineage, aReader } from '../../../../test/articles/facts.js';
import { pinnedTo } from '../../../../test/support/facts.js';
import { accessTo, isOwn, obstacleToRevising } from './access.js';

const ann = aReader('ann');
const member = aReader('cy', { shop: {} });
const stranger = aReader('dee');
const declared = aLineage({ declarations: [aDeclaration('shop', { version: 2 })] });
const published = aLineage({ published_from: 1 });

describe('reading', () => {
  it('shows a private article whole to its owner, and to nobody else', () => {
    expect(accessTo(aLineage(), ann)).toMatchObject({ via: 'own', fromVersion: 1 });
    expect(accessTo(aLineage(), member)).toBeUndefined();
  });

  it('shows nothing, even to the owner, once no revision is left', () => {
    expect(accessTo(aLineage({ head_version: undefined }), ann)).toBeUndefined();
  });

  it('shows members a declared article from the declared revision on', () => {
    expect(accessTo(declared, member)).toMatchObject({ via: 'shared', fromVersion: 2 });
    expect(accessTo(declared, stranger)).toBeUndefined();
  });

  it("goes by the earliest declaration in the reader's projects, and tells of no other", () => {
    const [inner, shop] = [aDeclaration('inner'), aDeclaration('shop', { version: 2 })];
    const twice = aLineage({ declarations: [inner, shop] });
    expect(accessTo(twice, aReader('bob', { inner: {}, shop: {} })).fromVersion).toBe(1);
    expect(accessTo(twice, member)).toEqual({ via: 'shared', fromVersion: 2, declarations: [shop] });
  });

  it('shows everybody only the newest revision of a published article', () => {
    expect(accessTo(published, stranger)).toMatchObject({ via: 'public', fromVersion: 2 });
  });

  it('shows others nothing of an article that was taken back to before it was shared', () => {
    const takenBack = { ...declared, published_from: 2, head_version: 1 };
    const ways = [ann, member, stranger].map((reader) => accessTo(takenBack, reader)?.via);
    expect(ways).toEqual(['own', undefined, undefined]);
  });

  it('keeps from a pinned token what was written or declared only in other projects', () => {
    const articles = [aLineage(), aLineage({ project_id: 'shop' }), declared];
    expect(articles.map((each) => isOwn(pinnedTo('shop'), each))).toEqual([true, true, true]);
    expect(articles.map((each) => isOwn(pinnedTo('other'), each))).toEqual([true, false, false]);
  });
});

describe('revising', () => {
  const obstacle = (lineage, reader) => obstacleToRevising(lineage, accessTo(lineage, reader), reader);
  const trusted = (token?) => aReader('bob', { shop: { mayRevise: true } }, token);

  it('is for the owner and for members who were given the right', () => {
    expect(obstacle(declared, ann)).toBeUndefined();
    expect(obstacle(declared, trusted())).toBeUndefined();
    expect(obstacle(declared, member)).toMatch(/can_revise.*propose_article/);
    expect(obstacle(published, stranger)).toMatch(/can_revise.*without revises\.$/);
  });

  it("takes its owner's owner token once it is published", () => {
    expect(obstacle(published, ann)).toBeUndefined();
    expect(obstacle(published, aReader('ann', {}, { role: 'restricted' }))).toMatch(/is published/);
    expect(obstacle({ ...declared, published_from: 1 }, trusted())).toMatch(/is published/);
  });

  it('takes a token that can share, if others read the article', () => {
    const quiet = aReader('ann', {}, { canShare: false });
    expect(obstacle(aLineage(), quiet)).toBeUndefined();
    expect(obstacle(published, quiet)).toMatch(/can_share/);
    expect(obstacle(declared, trusted({ canShare: false }))).toMatch(/can_share/);
  });

  it('takes a token that writes', () => {
    expect(obstacle(aLineage(), aReader('ann', {}, { readOnly: true }))).toMatch(/does not write/);
  });
});
