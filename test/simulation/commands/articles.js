import { ok } from 'node:assert';
import { administers } from '../account-model.js';
import { declaring, idsOf, same, sameArticles, sameSet } from '../answers.js';
import {
  addRevision,
  briefOf,
  declarationIn,
  declare,
  followDraft,
  knownProjectsOf,
  leadsIn,
  mayOpen,
  mayRead,
  mayRevise,
  newestOf,
  ownsArticle,
  projectsOf,
  roleIn,
  sitsIn,
  undeclare,
  viaOf,
} from '../article-model.js';
import { ARTICLE_WORD, ROLES } from '../dice.js';
import { hasJoined, leads, NEEDS } from '../model.js';
import { destinationOf } from '../repository-model.js';

function save(world, dice, seen) {
  const repeated = dice.maybe(8, world.articles);
  const token = dice.tokenOf(repeated?.owner ?? dice.pick(world.principals));
  const situation = dice.byRepository({
    project: repeated ? repeated.project : dice.situation(token, 45).project,
  });
  const destination = destinationOf(world, token, situation);
  const { project } = destination;
  const content = repeated ? newestOf(repeated).content : dice.articleText();
  const isTwin = (article) =>
    mayOpen(world, token, article) &&
    viaOf(world, token, article) === 'own' &&
    article.project === project &&
    newestOf(article).content === content;
  return {
    token,
    needs: 'write',
    args: { title: ARTICLE_WORD, content, ...declaring(situation) },
    destination: world.articles.some(isTwin) ? undefined : destination,
    refusals: [destination.refusal],
    onAnswer(answer) {
      const twins = world.articles.filter(isTwin);
      seen('duplicate article', twins.length > 0);
      same(answer.duplicate, twins.length > 0);
      if (answer.duplicate) return ok(idsOf(twins.map(newestOf)).includes(answer.article_id));
      const owner = token.principal;
      const article = {
        owner,
        project,
        revisions: [],
        formerImprints: [],
        imprint: { owner, project, ring: project ? 'project' : 'user' },
      };
      world.articles.push(article);
      addRevision(world, article, { id: answer.article_id, content, author: owner });
      sameArticles(world, token, [answer], article.revisions);
    },
  };
}

function revise(world, dice, seen) {
  const article = dice.article();
  if (!article) return;
  const token = dice.readerOf(article, NEEDS.write);
  const revision = dice.revision(article);
  const content = dice.articleText();
  return {
    token,
    needs: 'write',
    args: { title: ARTICLE_WORD, content, revises: revision.id },
    refusals: mayOpen(world, token, article)
      ? [!mayRevise(world, token, article) && 'forbidden', revision !== newestOf(article) && 'conflict']
      : ['not_found'],
    onAnswer(answer) {
      seen(
        token.principal === article.owner ? 'article revised by its owner' : 'article revised by a member',
      );
      addRevision(world, article, { id: answer.article_id, content, author: token.principal });
      sameArticles(world, token, [answer], [newestOf(article)]);
    },
  };
}

function declareArticle(world, dice, seen) {
  const isLed = (article) => world.projects.some((project) => leads(article.owner, project));
  const article = dice.mostly(world.articles, (each) => !each.erased && isLed(each));
  if (!article) return;
  const project = dice.mostly(world.projects, (each) => leads(article.owner, each));
  const token = dice.tokenOf(dice.chance(85) ? article.owner : project.owner, NEEDS.share);
  const revision = dice.revision(article);
  const asked = dice.maybe(40, ROLES);
  const standing = declarationIn(project, article);
  const showsMore = !standing || revision.version < standing.version;
  const isKnown = sitsIn(token, project) && mayOpen(world, token, article);
  return {
    token,
    needs: 'share',
    args: { project_id: project.id, article_id: revision.id, role: asked },
    refusals: [
      !(isKnown && mayRead(world, token, revision)) && 'not_found',
      isKnown &&
        (!leadsIn(token, project) || (showsMore && !ownsArticle(world, token, article))) &&
        'forbidden',
    ],
    onAnswer(answer) {
      const usual = standing || briefOf(project) ? roleIn(project, article) : 'brief';
      declare(project, revision, asked ?? usual);
      followDraft(world, article, seen);
      sameArticles(world, token, [answer], [revision]);
    },
  };
}

function undeclareArticle(world, dice, seen) {
  const article = dice.article();
  if (!article) return;
  const project = dice.mostly(world.projects, (each) => declarationIn(each, article));
  const member = dice.mostly(world.principals, (each) => hasJoined(each, project));
  const token = dice.tokenOf(dice.pick([article.owner, member]));
  const isOwner = viaOf(world, token, article) === 'own';
  const knowsProject = sitsIn(token, project) || knownProjectsOf(world, token, article).includes(project);
  return {
    token,
    needs: 'write',
    args: { project_id: project.id, article_id: dice.revision(article).id },
    refusals:
      mayOpen(world, token, article) && knowsProject
        ? [!isOwner && !leadsIn(token, project) && 'forbidden']
        : ['not_found'],
    onAnswer() {
      undeclare(project, article);
      followDraft(world, article, seen);
    },
  };
}

const setPublished = (published) => (world, dice) => {
  const article = dice.mostly(
    world.articles,
    (each) => !each.erased && Boolean(each.published) !== published,
  );
  if (!article) return;
  const token = dice.tokenOf(dice.chance(75) ? article.owner : world.admin, NEEDS.manage);
  const isEntitled = ownsArticle(world, token, article) || (!published && administers(token));
  return {
    token,
    needs: 'manage',
    args: { article_id: dice.revision(article).id },
    refusals: [
      published && !token.canShare && 'forbidden',
      mayOpen(world, token, article) ? !isEntitled && 'forbidden' : 'not_found',
    ],
    onAnswer: () => (article.published = published),
  };
};

function erase(world, dice) {
  const article = dice.pick(world.articles);
  if (!article) return;
  const token = dice.chance(75)
    ? dice.tokenOf(article.owner, NEEDS.manage)
    : dice.readerOf(article, NEEDS.manage);
  return {
    token,
    needs: 'manage',
    args: { article_id: dice.revision(article).id },
    refusals: [
      !ownsArticle(world, token, article) && (mayOpen(world, token, article) ? 'forbidden' : 'not_found'),
    ],
    onAnswer({ article_ids, article_copies }) {
      const proposals = world.proposals.filter(({ draft }) => draft.article === article);
      same(article_ids, idsOf(article.revisions));
      sameSet(
        article_copies.map(({ article_id }) => article_id),
        proposals.flatMap(({ target, result }) => (target && result ? result.id : [])),
      );
      for (const proposal of proposals) if (proposal.status === 'pending') proposal.status = 'withdrawn';
      for (const project of projectsOf(world, article)) undeclare(project, article);
      // A recall that is not yet on record loses its query to any erasure.
      for (const recall of world.recalls) recall.mayBeErased ||= recall.token.principal === article.owner;
      Object.assign(article, { erased: true, published: false });
      article.imprint.current = false;
    },
  };
}

export default [
  { verb: 'save_article', weight: 11, plan: save },
  { verb: 'save_article', weight: 9, plan: revise },
  { verb: 'declare_article', weight: 9, plan: declareArticle },
  { verb: 'undeclare_article', weight: 3, plan: undeclareArticle },
  { verb: 'publish_article', weight: 3, plan: setPublished(true) },
  { verb: 'unpublish_article', weight: 2, plan: setPublished(false) },
  { verb: 'erase_article', weight: 2, plan: erase },
];
