/**
 * Some states lie several particular steps deep, and chance alone would seldom get there. A scene scripts those steps
 * in the world as it stands. It expects nothing itself: each step is an ordinary entry, given a wish for its choices.
 */
import auditChecks from '../checks/audit.js';
import { listContradictions } from '../checks/contradictions.js';
import { recall } from '../checks/memories.js';
import teamChecks, { listChanges } from '../checks/teams.js';
import { COMMON_WORD } from '../dice.js';
import { aimed, as, loaded, only, wishing } from '../focus.js';
import { changeOf, isStopped, leads, lineOf, SECRET } from '../model.js';
import { disabling } from './accounts.js';
import grantCommands from './grants.js';
import memoryCommands from './memories.js';
import projectCommands from './projects.js';
import teamCommands from './teams.js';
import { creating } from './tokens.js';

const ENTRIES = [
  disabling,
  ...teamChecks,
  ...grantCommands,
  ...memoryCommands,
  ...projectCommands,
  ...teamCommands,
];

/** Made with the principal's strongest token, and with no end. */
const step = (principal, verb, wish, methods) =>
  loaded(
    {
      tokenOf: () => principal.tokens[0],
      anyToken: () => principal.tokens[0],
      hour: () => undefined,
      ...methods,
    },
    wishing(wish, only(ENTRIES, [verb])[0]),
  );

const write = (principal, situation, methods) =>
  step(
    principal,
    'remember',
    { isPlain: true },
    { situation: () => situation, byRepository: () => situation, ...methods },
  );
const lend = (grantor, grantee, project) => step(grantor, 'share_memory', { grantee, project });
const read = ({ tokens: [token] }, situation) => aimed({ token, situation }, recall);

function answer(world, dice, principal, terms, project) {
  const verb = dice.pick(['accept_project_change', 'accept_project_change', 'decline_project_change']);
  const find = () => changeOf(world, principal, terms());
  return [
    step(principal, 'list_inbox'),
    as(principal.tokens[0], listChanges),
    dice.chance(30) ? write(principal, { project }) : step(dice.pick(lineOf(principal)), verb, { find }),
  ];
}

/** A project, and a member for whom its owner does not decide. */
function outsider(world, dice, isApt = () => true) {
  const pairs = world.projects
    .filter(isApt)
    .flatMap((project) =>
      [...project.members.keys()]
        .filter(
          (member) => !lineOf(member).includes(project.owner) && ![member, project.owner].some(isStopped),
        )
        .map((member) => ({ project, member })),
    );
  return dice.pick(pairs) ?? {};
}

const writePinned = (principal, project, repository) => [
  wishing(
    { token: principal.tokens[0], limits: { role: 'project_collaborator', pins: [project] } },
    creating,
  ),
  write(principal, { repository }, { tokenOf: () => principal.tokens.at(-1) }),
];

function addRepository(world, dice) {
  const { project, member } = outsider(world, dice);
  if (!project) return;
  const repository = dice.repository();
  const lead = dice.pick(world.principals.filter((each) => leads(each, project) && each !== member));
  world.script.push(
    lend(member, project.owner, project),
    step(lead, 'update_project', { project, repositories: [repository] }),
    ...(dice.chance(40) ? writePinned(member, project, repository) : []),
    write(member, { repository }),
    read(project.owner, { repository }),
    ...answer(world, dice, member, () => ({ project, repository: repository.name }), project),
    write(member, { repository }),
    read(project.owner, { repository }),
  );
}

function addPool(world, dice) {
  const siblingsOf = (project) =>
    world.projects.filter((each) => each !== project && each.owner === project.owner);
  const { project, member } = outsider(world, dice, (each) => siblingsOf(each).length > 0);
  if (!project) return;
  const other = dice.pick(siblingsOf(project));
  world.script.push(
    write(member, { project }),
    lend(member, project.owner, project),
    step(project.owner, 'create_pool', { projects: [project, other] }),
    read(project.owner, { project: other }),
    ...answer(world, dice, member, () => ({ pool: world.pools.at(-1) }), project),
    read(project.owner, { project: other }),
  );
}

function leave(world, dice) {
  const project = dice.pick(world.projects.filter(({ members }) => members.size > 0));
  if (!project) return;
  const { owner } = project;
  const member = dice.pick([...project.members.keys()]);
  const lead = dice.pick(world.principals.filter((each) => leads(each, project)));
  const reads = [read(member, { project }), read(owner, { project })];
  world.script.push(
    write(member, { project }),
    write(owner, { project }),
    lend(member, owner, project),
    lend(owner, member, project),
    ...reads,
    step(lead, 'remove_member', { project, member }),
    ...reads,
    step(owner, 'add_member', { project, member }),
  );
}

function lockOut(world, dice) {
  const target = dice.pick(world.principals.filter(({ isAgent }) => isAgent));
  const owner = dice.pick(target.above);
  const set = (principal, disabled) => step(principal, 'update_principal', { target, disabled });
  world.script.push(
    set(owner, true),
    set(owner, false),
    set(world.admin, true),
    set(owner, false),
    set(world.admin, false),
  );
}

/** A person says two things that differ in one value, and may both be true. */
function clash(world, dice) {
  const person = dice.pick(world.principals.filter(({ isAgent }) => !isAgent));
  const say = (number) => write(person, {}, { content: () => `My lantern number is ${number}` });
  world.script.push(say('555-0140'), say('555-0173'), as(person.tokens[0], listContradictions));
}

/** One client of a person recalls, and another looks that recall up. */
function pry(world, dice) {
  const { tokens } = dice.pick(world.principals);
  const lookUp = (verb) =>
    as(
      tokens.find(({ role }) => role === 'restricted'),
      only(auditChecks, [verb])[0],
    );
  world.script.push(
    aimed({ token: tokens[0], situation: {} }, recall),
    lookUp('get_recall'),
    lookUp('audit_reads'),
  );
}

function shareAroundSecret(world, dice) {
  const { project, member } = outsider(world, dice);
  const content = () => `the red ${COMMON_WORD} hangs in Quito, password: ${SECRET}`;
  world.script.push(
    write(member, { project }, { content }),
    lend(member, project.owner, project),
    read(project.owner, { project }),
  );
}

/** These two are played only at the start of a world. */
export const pryingScene = { plan: pry };
export const secretScene = { plan: shareAroundSecret };

export const teamScenes = [addPool, addRepository, leave].map((plan) => ({ weight: 0.35, plan }));
export const lockOutScene = { weight: 0.3, plan: lockOut };
export const clashScene = { weight: 0.4, plan: clash };
