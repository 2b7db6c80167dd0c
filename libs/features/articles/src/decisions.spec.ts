import { aDeclaration, aLineage, aReader } from '../../../../test/articles/facts.js';
import { anActor, refused } from '../../../../test/support/facts.js';
import { accessTo } from './access.js';
import { createArticle, publish, reviseArticle, unpublish } from './decisions.js';

const text = { title: 'Kiln', content: 'It is hot.' };
const [ann, bob] = [anActor(), anActor({ id: 'bob' })];
const admin = anActor({ id: 'root', roles: ['admin'] });

it('names a new article after its first revision', () => {
  const { subject, ...event } = createArticle(ann, text, 'shop');
  const data = { article_id: subject, version: 1, author_id: 'ann', project_id: 'shop' };
  expect(event).toEqual({ type: 'article.saved', owner: 'ann', data, text });
});

describe('a revision', () => {
  const lineage = aLineage({ declarations: [aDeclaration('shop')] });
  function revise(revises, { mayRevise = true, proposal_id = undefined } = {}) {
    const reader = aReader('bob', { shop: { mayRevise } });
    const opened = { lineage, reader, access: accessTo(lineage, reader) };
    return reviseArticle(opened, revises, text, { author_id: 'bob', proposal_id });
  }

  it("stays the owner's when a member writes it, and is refused to one who may not", () => {
    const data = { version: 3, revises: 'art_2', author_id: 'bob' };
    expect(revise('art_2')).toMatchObject({ subject: 'art_1', owner: 'ann', data, text });
    expect(() => revise('art_2', { mayRevise: false })).toThrow(refused('forbidden', 'can_revise'));
  });

  it('follows only the newest one', () => {
    expect(() => revise('art_1')).toThrow(refused('conflict', 'art_2. Read that one'));
    expect(() => revise('art_1', { proposal_id: 'prp_1' })).toThrow(refused('conflict', 'Reject this'));
  });
});

describe('publishing', () => {
  const published = aLineage({ published_from: 1 });

  it('starts at the newest revision, and is for the owner alone', () => {
    expect(publish(ann, aLineage())).toMatchObject([{ type: 'article.published', data: { version: 2 } }]);
    for (const other of [bob, admin]) expect(() => publish(other, aLineage())).toThrow(refused('forbidden'));
  });

  it('changes nothing the second time, unless the article was taken back to an earlier revision', () => {
    expect(publish(ann, published)).toEqual([]);
    expect(publish(ann, aLineage({ published_from: 3 }))).toMatchObject([{ data: { version: 2, was: 3 } }]);
  });

  it('is ended by the owner or an administrator', () => {
    for (const actor of [ann, admin])
      expect(unpublish(actor, published)).toMatchObject([{ type: 'article.unpublished', data: { was: 1 } }]);
    expect(() => unpublish(bob, published)).toThrow(refused('forbidden'));
    expect(unpublish(ann, aLineage())).toEqual([]);
  });
});
