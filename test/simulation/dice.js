import { hasLapsed } from './account-model.js';
import { newestOf, projectsOf } from './article-model.js';
import { hasJoined, lineOf, liveGrants, mayDeclare, names, SECRET } from './model.js';
import { REPOSITORIES, repositoryName, SPELLINGS } from './repository-model.js';

export const TASKS = ['t1', 't2'];
export const CONTEXTS = ['c1', 'c2', 'c3'];
export const TOPICS = ['Zanzibar', 'Quito', 'Helsinki', 'Nairobi', 'Osaka'];
/** In every text, so that recalling it has to give all that is in reach. */
export const COMMON_WORD = 'lantern';
/** In every article. Articles share no word with memories. */
export const ARTICLE_WORD = 'charter';
export const ROLES = ['brief', 'reference'];

/** Turns one step's random numbers into choices that mostly make sense in the world as it stands, but not always. */
export class Dice {
  #at = 0;

  constructor(world, rolls) {
    this.world = world;
    this.rolls = rolls;
  }

  #roll() {
    return this.rolls[this.#at++ % this.rolls.length];
  }

  chance(percent) {
    return this.#roll() % 100 < percent;
  }

  pick(options) {
    return options[this.#roll() % options.length];
  }

  maybe(percent, options) {
    return this.chance(percent) ? this.pick(options) : undefined;
  }

  some(options, percent = 50) {
    return options.filter(() => this.chance(percent));
  }

  mostly(options, isApt, percent = 88) {
    const apt = options.filter(isApt);
    return this.pick(apt.length > 0 && this.chance(percent) ? apt : options);
  }

  /** Half the time a recent one, when more of the world existed. */
  moment(percent) {
    const moments = [...this.world.moments.keys()];
    return this.maybe(percent, this.chance(50) ? moments.slice(-25) : moments);
  }

  /** With this chance, one clock or both. */
  clocks(percent) {
    if (!this.chance(percent)) return {};
    const valid = this.moment(65);
    return { valid, known: this.moment(valid === undefined ? 100 : 50) };
  }

  /** With this chance, an hour at which something is to end: mostly soon, and now and then one that has passed. */
  hour(percent) {
    if (!this.chance(percent)) return undefined;
    return this.world.hour + (this.chance(6) ? 0 : this.pick([1, 1, 2, 3]));
  }

  content() {
    const fact = `the ${this.pick(['red', 'green'])} ${COMMON_WORD} hangs in ${this.pick(TOPICS)}`;
    return this.chance(this.world.theme.odds.secret) ? `${fact}, password: ${SECRET}` : fact;
  }

  /** No two are the same, so a text tells which revision it is of. */
  articleText() {
    const letters = [...String(this.world.moments.length)].map((digit) => 'bcdfghjklm'[digit]);
    return `${ARTICLE_WORD} edition q${letters.join('')}a`;
  }

  /** Mostly one that others read. */
  article() {
    const isShared = (article) => article.published || projectsOf(this.world, article).length > 0;
    return this.mostly(this.world.articles, isShared, 70);
  }

  revision(article) {
    return this.chance(85) ? newestOf(article) : this.pick(article.revisions);
  }

  /** Mostly of its owner, or of somebody in a project that declares it. */
  readerOf(article, isApt = () => true) {
    const projects = projectsOf(this.world, article);
    const isNear = (principal) =>
      principal === article.owner || projects.some((each) => hasJoined(principal, each));
    return this.tokenOf(this.mostly(this.world.principals, isNear, 80), isApt);
  }

  /** Seldom any that has been revoked or has expired. */
  #tokensOf({ tokens }) {
    return this.chance(4) ? tokens : tokens.filter((token) => !hasLapsed(this.world, token));
  }

  anyToken() {
    return this.pick(this.#tokensOf(this.pick(this.world.principals)));
  }

  /** Now and then it is somebody else's. */
  tokenOf(principal, isApt = (token) => !token.readOnly) {
    return this.chance(8) ? this.anyToken() : this.mostly(this.#tokensOf(principal), isApt, 80);
  }

  /** Of the principal, of an owner above it, or of somebody with a role. */
  overseerOf(principal, isApt) {
    const officials = this.world.principals.filter(({ roles }) =>
      roles.some((role) => role !== 'agent_manager'),
    );
    const official = this.pick([this.world.admin, ...officials]);
    return this.tokenOf(this.pick([principal, ...lineOf(principal), official]), isApt);
  }

  project(token) {
    return this.mostly(this.world.projects, (project) => mayDeclare(this.world, token, project));
  }

  /** Mostly one that somebody meant to make. */
  teamProject() {
    return this.mostly(this.world.projects, ({ isImplicit }) => !isImplicit, 70);
  }

  situation(token, percent = 55) {
    return {
      task: this.maybe(percent, TASKS),
      context: this.maybe(percent, CONTEXTS),
      project: this.chance(percent) ? this.project(token) : undefined,
    };
  }

  /** In any spelling. It is mostly one of these, if any is given. */
  repository(likely = []) {
    const all = REPOSITORIES.map((each) => repositoryName(this.world, each));
    const name = this.mostly(all, (each) => likely.includes(each));
    const [, host, path] = /^([^/]+)\/(.+)$/.exec(name);
    return { name, spelling: this.pick(SPELLINGS)(host, path), isInHeader: this.chance(35) };
  }

  /** As often as the world's theme has it, the situation with a repository in place of its project. */
  byRepository(situation) {
    if (!this.chance(this.world.theme.odds.repository)) return situation;
    return { ...situation, project: undefined, repository: this.repository(situation.project?.repositories) };
  }

  /** A reader, a memory and a situation at or just beside the point where a grant, or ownership, would show it. */
  aim(chosenGrant) {
    const { grants, memories, pools } = this.world;
    const isPooled = ({ ring, project }) =>
      ring === 'project' && pools.some((pool) => !pool.dissolved && pool.projects.includes(project));
    const pooledAndNamed = memories.filter(
      (each) => isPooled(each) && grants.some((grant) => names(grant, each)),
    );
    const targets = pooledAndNamed.length > 0 && this.chance(25) ? pooledAndNamed : memories;
    const grant =
      chosenGrant ??
      (this.chance(70)
        ? this.mostly(this.chance(60) ? liveGrants(this.world) : grants, (each) =>
            targets.some((memory) => names(each, memory)),
          )
        : undefined);
    const memory = this.mostly(chosenGrant ? memories : targets, (each) => !grant || names(grant, each), 95);
    if (!memory) return { token: this.anyToken(), situation: {} };
    const token = this.tokenOf(grant?.grantee ?? memory.owner, () => true);
    const project = grant?.boundProject ?? memory.project;
    const pooled = pools.flatMap((pool) => (pool.projects.includes(project) ? pool.projects : []));
    const exact = {
      task: this.maybe(60, [...memory.lentTo]) ?? memory.task,
      context: grant?.boundContext ?? memory.context,
      project: this.maybe(50, pooled) ?? project,
    };
    const stray = this.situation(token);
    for (const key of this.some(Object.keys(exact), 22)) exact[key] = stray[key];
    return { token, memory, situation: this.byRepository(exact) };
  }
}
