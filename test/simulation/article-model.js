/** Who may read and change an article or a proposal. Like model.js, it shares no code with the server. */
import { hasJoined, leads, NEEDS, withinPins } from './model.js';

export const newestOf = (article) => article.revisions.at(-1);

export const sitsIn = ({ principal, pins }, project) =>
  hasJoined(principal, project) && withinPins(pins, project);
export const leadsIn = (token, project) => sitsIn(token, project) && leads(token.principal, project);

export const declarationIn = (project, article) => project.declared.find((each) => each.article === article);
export const projectsOf = (world, article) =>
  world.projects.filter((project) => declarationIn(project, article));
export const briefOf = (project) => project.declared.findLast(({ role }) => role === 'brief')?.article;
export const roleIn = (project, article) => (briefOf(project) === article ? 'brief' : 'reference');

export function ownsArticle(world, { principal, pins }, article) {
  const projects = projectsOf(world, article);
  return (
    article.owner === principal &&
    withinPins(pins, article.project) &&
    (projects.length === 0 || projects.some((project) => withinPins(pins, project)))
  );
}

/** The projects in which a token can tell that the article is declared. */
export const knownProjectsOf = (world, token, article) =>
  projectsOf(world, article).filter((project) =>
    ownsArticle(world, token, article) ? withinPins(token.pins, project) : sitsIn(token, project),
  );

export function mayRead(world, token, { article, version }) {
  if (article.erased) return false;
  if (ownsArticle(world, token, article)) return true;
  if (article.published && version === newestOf(article).version) return true;
  return projectsOf(world, article).some(
    (project) => sitsIn(token, project) && declarationIn(project, article).version <= version,
  );
}

export const mayOpen = (world, token, article) => mayRead(world, token, newestOf(article));
export const shelfOf = (world, token) => world.articles.filter((article) => mayOpen(world, token, article));

export function viaOf(world, token, article) {
  if (ownsArticle(world, token, article)) return 'own';
  if (knownProjectsOf(world, token, article).length === 0) return 'public';
  return article.owner === token.principal ? 'own' : 'shared';
}

export function mayRevise(world, token, article) {
  const { principal } = token;
  const projects = projectsOf(world, article);
  if (article.published) return article.owner === principal && NEEDS.manage(token) && token.canShare;
  const isTrusted = (project) =>
    leadsIn(token, project) || (sitsIn(token, project) && project.members.get(principal).can_revise);
  const need = projects.length > 0 ? NEEDS.share : NEEDS.write;
  return need(token) && (article.owner === principal || projects.some(isTrusted));
}

export const knowsProposal = (token, { proposer, project }) =>
  leadsIn(token, project) || (proposer === token.principal && withinPins(token.pins, project));

export const awaiting = (world, token) =>
  world.proposals.filter(({ status, project }) => status === 'pending' && leadsIn(token, project));

/** What was put to a project's leads, and has not become anybody's word as it stands. */
export const isDraft = (world, article) =>
  projectsOf(world, article).length === 0 &&
  world.proposals.some(
    ({ draft, status, target }) => draft.article === article && (status !== 'approved' || target),
  );

/** To everybody else, a draft that is published is an article like any other. */
export const isDraftFor = (world, token, article) =>
  isDraft(world, article) && article.owner === token.principal;

/** The simulation's articles are one sentence, so each leaves one imprint, unless its owner has that text there. */
function imprintNewest(world, article) {
  const { imprint } = article;
  const { content } = newestOf(article);
  const declaredIn = projectsOf(world, article).sort(
    (a, b) => declarationIn(a, article).order - declarationIn(b, article).order,
  );
  const home = declaredIn.includes(article.project) ? article.project : (declaredIn[0] ?? article.project);
  const isHeld = world.articles.some(
    ({ imprint: other }) =>
      other !== imprint &&
      other.current &&
      other.content === content &&
      other.owner === imprint.owner &&
      other.ring === imprint.ring &&
      other.project === home,
  );
  const isNew = !isHeld && (article.wasDraft || imprint.content !== content);
  if (isNew && (home || !imprint.current)) {
    if (imprint.content) article.formerImprints.push({ ...imprint, current: false });
    imprint.project = home;
  }
  Object.assign(imprint, { current: isNew || (!isHeld && imprint.current), content });
}

export function addRevision(world, article, { id, content, author }) {
  article.revisions.push({ id, content, author, article, version: article.revisions.length + 1 });
  if (!isDraft(world, article)) imprintNewest(world, article);
}

/** To be called after whatever may have made an article a draft, or ended that. */
export function followDraft(world, article, seen) {
  const isNow = isDraft(world, article);
  if (isNow) article.imprint.current = false;
  else if (article.wasDraft && !article.erased) {
    imprintNewest(world, article);
    seen('draft imprinted again');
  }
  article.wasDraft = isNow;
}

export function undeclare(project, article) {
  project.declared = project.declared.filter((each) => each.article !== article);
}

let declarations = 0;

export function declare(project, { article, version }, role) {
  undeclare(project, article);
  project.declared.push({ article, version, role, order: declarations++ });
}
