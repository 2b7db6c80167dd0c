import { oversees } from '../account-model.js';
import { same } from '../answers.js';
import auditChecks from '../checks/audit.js';
import memoryChecks from '../checks/memories.js';
import teamChecks from '../checks/teams.js';
import { as, only } from '../focus.js';
import { lineOf, NEEDS, twinOf } from '../model.js';
import { tokenFrom } from '../world.js';
import grantCommands from './grants.js';
import lineageCommands, { carry } from './lineage.js';
import memoryCommands from './memories.js';
import recapCommands from './recaps.js';

/**
 * An incident: a new token makes a few changes in a row, and is quarantined. Nobody else acts in between, so the model
 * only has to go back to its copy of the world from before the changes, and for an undo to the one from after them.
 */

const MISCHIEF = [
  ...memoryCommands,
  ...lineageCommands,
  ...lineageCommands,
  ...only(grantCommands, ['share_memory', 'revoke_grant']),
  ...only(recapCommands, ['suggest_memories']),
];
const AFTERMATH = [
  ...only(memoryChecks, ['recall', 'list_memories']),
  ...only(teamChecks, ['list_grants', 'list_inbox']),
  ...only(auditChecks, ['audit_access']),
];

const STATE = ['current', 'superseded', 'spells', 'endsAt', 'cutAt', 'ring', 'task', 'context', 'project'];

/** Things made since that moment go back to how they were made, and then count as never meant. */
function rewind(world, moment) {
  const since = world.moments.slice(moment);
  const firstSince = (kind, thing) => since.find((each) => each[kind].has(thing))[kind].get(thing);
  const { memories, grants, items, answers } = world.moments[moment];
  for (const change of world.changes) change.answer = answers.get(change);
  for (const memory of world.memories) {
    const { superseded } = memory;
    const then = firstSince('memories', memory);
    Object.assign(memory, Object.fromEntries(STATE.map((key) => [key, then[key]])), {
      lentTo: new Set(then.lentTo),
    });
    if (!memories.has(memory))
      Object.assign(memory, {
        current: false,
        superseded,
        spells: then.spells.map((spell) => ({ ...spell, end: spell.start })),
        lentTo: new Set(),
      });
  }
  for (const grant of world.grants) {
    const { memory } = firstSince('grants', grant);
    if (memory !== grant.memory && memory.current) carry([grant], memory);
    if (!grants.has(grant)) grant.revoked = true;
  }
  for (const item of world.recaps.flatMap((recap) => recap.items))
    item.status = items.get(item) ?? 'withdrawn';
}

function aftermath(dice, suspect) {
  const [owner] = suspect.principal.tokens;
  const everything = as(owner, only(memoryChecks, ['list_memories'])[0]);
  return [
    everything,
    as(suspect, dice.pick(AFTERMATH)),
    ...dice.some(AFTERMATH, 40).map((check) => as(owner, check)),
  ];
}

function overseerCall(world, dice, { principal }, isAllowed) {
  const picked = dice.tokenOf(dice.pick([world.admin, ...lineOf(principal)]), NEEDS.manage);
  const token = isAllowed(picked) ? picked : picked.principal.tokens[0];
  return { token, needs: 'manage', refusals: [!oversees(token, principal) && 'not_found'] };
}

const undo = (suspect, quarantine_id, moment) => ({
  verb: 'undo_quarantine',
  plan(world, dice) {
    const call = overseerCall(world, dice, suspect, () => true);
    return {
      ...call,
      args: { quarantine_id },
      refusals: [...call.refusals, !call.token.canShare && 'forbidden'],
      onAnswer() {
        rewind(world, moment);
        for (const [grant, { revoked }] of world.moments[moment].grants) grant.revoked = revoked;
        world.script.push(...aftermath(dice, suspect));
      },
    };
  },
});

const quarantine = (suspect, moment) => ({
  verb: 'quarantine_token',
  plan(world, dice, seen) {
    // Whether a token that cannot share may quarantine depends on what would be restored, which is not modelled.
    const call = overseerCall(world, dice, suspect, ({ canShare }) => canShare);
    return {
      ...call,
      args: { token_id: suspect.id },
      onAnswer({ quarantine_id, token_ids, undone }) {
        same(token_ids, [suspect.id]);
        for (const { type } of undone.by_type) seen(`quarantined: ${type}`);
        suspect.revoked = true;
        rewind(world, moment);
        world.script.push(...aftermath(dice, suspect));
        if (dice.chance(60)) world.script.push(undo(suspect, quarantine_id, world.moments.length - 1));
      },
    };
  },
});

function beginIncident(world, dice) {
  const principal = dice.pick(world.memories)?.owner;
  if (!principal) return;
  // A quarantine brings no memory back beside one that stands in for it, which is not modelled.
  if (world.memories.some((each) => each.owner === principal && each.current && twinOf(world, each))) return;
  return {
    token: principal.tokens[0],
    needs: 'manage',
    args: { name: 'suspect', role: 'restricted' },
    onAnswer(answer) {
      const suspect = tokenFrom(world, answer, principal, 'suspect', { role: 'restricted' });
      principal.tokens.push(suspect);
      const mischief = Array.from({ length: 8 }, () => as(suspect, dice.pick(MISCHIEF)));
      world.script.push(...mischief, quarantine(suspect, world.moments.length - 1));
    },
  };
}

export default [{ verb: 'create_token', weight: 3, plan: beginIncident }];
