import { uniq } from 'es-toolkit';
import { answersFor } from '../account-model.js';
import { same, sameProjects } from '../answers.js';
import { listChanges } from '../checks/teams.js';
import { as } from '../focus.js';
import { hasJoined, leads, lineOf, NEEDS } from '../model.js';
import { isWaiting, newProject, updateRoutes } from '../repository-model.js';
import { leadOf } from './teams.js';

const MOST_PROJECTS = 7;

const namesOf = (repositories) => uniq(repositories.map(({ name }) => name));
const spellingsOf = (repositories) => repositories.map(({ spelling }) => spelling);

const isClaimed = (world, { id, owner }, names) =>
  world.projects.some(
    (each) =>
      each.owner === owner &&
      each.id !== id &&
      !each.isImplicit &&
      each.repositories.some((name) => names.includes(name)),
  );

function create(world, dice) {
  if (world.projects.filter(({ isImplicit }) => !isImplicit).length >= MOST_PROJECTS) return;
  const token = dice.tokenOf(dice.pick(world.principals));
  const repositories = [dice.repository()];
  const project = newProject(token.principal, { repositories: namesOf(repositories) });
  return {
    token,
    needs: 'write',
    args: { name: 'later', repositories: spellingsOf(repositories) },
    refusals: token.pins ? ['forbidden'] : [isClaimed(world, project, project.repositories) && 'conflict'],
    onAnswer(answer) {
      world.projects.push(Object.assign(project, { id: answer.project_id }));
      updateRoutes(world, token.principal, project);
      sameProjects([answer], [project]);
    },
  };
}

function update(world, dice, seen, wish) {
  const project = wish?.project ?? dice.teamProject();
  const token = dice.tokenOf(leadOf(world, dice, project), NEEDS.manage);
  const repositories =
    wish?.repositories ?? dice.some([dice.repository(project.repositories), dice.repository()], 75);
  const names = namesOf(repositories);
  const adds = names.some((name) => !project.repositories.includes(name));
  // Only the owner may learn what the owner's other projects hold.
  const isChecked = token.principal === project.owner && !project.isImplicit;
  return {
    token,
    needs: 'manage',
    args: { project_id: project.id, repositories: spellingsOf(repositories) },
    refusals: hasJoined(token.principal, project)
      ? [
          (!leads(token.principal, project) || (adds && !token.canShare)) && 'forbidden',
          isChecked && isClaimed(world, project, names) && 'conflict',
        ]
      : ['not_found'],
    onAnswer(answer) {
      seen('repository added by a delegate', adds, token.principal !== project.owner);
      seen(
        'repository removed',
        project.repositories.some((name) => !names.includes(name)),
      );
      project.repositories = names;
      updateRoutes(world, token.principal, project);
      sameProjects([answer], [project]);
    },
  };
}

const answerWith = (answer) => (world, dice, seen, wish) => {
  const asked = world.changes.filter((each) => each.isOpen && (each.answer || isWaiting(world, each)));
  const change = wish
    ? asked.find((each) => each === wish.find())
    : dice.mostly(asked, (each) => each.answer !== answer);
  if (!change) return;
  const { principal } = change;
  // Only a list tells a change's id.
  if (!change.id) return void world.script.push(as(principal.tokens[0], listChanges));
  const token = dice.tokenOf(dice.pick([principal, ...lineOf(principal)]), NEEDS.share);
  const isOverruled = change.answer === 'declined' && token.principal.above.includes(change.answeredBy);
  return {
    token,
    needs: 'write',
    args: { change_id: change.id },
    refusals: token.pins
      ? ['forbidden']
      : [
          !answersFor(token, principal) && 'not_found',
          answer === 'accepted' && (!token.canShare || isOverruled) && 'forbidden',
        ],
    onAnswer({ status }) {
      same(status, answer);
      seen(`${change.pool ? 'pool' : 'repository'} ${answer}`);
      seen('change answered for an agent', token.principal !== principal);
      if (!isOverruled) Object.assign(change, { answer, answeredBy: token.principal });
    },
  };
};

export default [
  { verb: 'accept_project_change', weight: 2, plan: answerWith('accepted') },
  { verb: 'decline_project_change', weight: 1.5, plan: answerWith('declined') },
  { verb: 'create_project', weight: 1, plan: create },
  { verb: 'update_project', weight: 3, plan: update },
];
