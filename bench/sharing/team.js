import { range } from 'es-toolkit';
import { notes } from '../speed/corpus.js';
import { progress } from '../support/report.js';
import { rememberAll } from '../support/server.js';

/** Each owner remembers an equal part of `all`. Gives the ids, owner by owner. */
async function distribute(owners, all) {
  const ids = [];
  for (const [at, owner] of owners.entries()) {
    const part = all.filter((_, index) => index % owners.length === at);
    ids.push(await rememberAll(owner, part));
  }
  if (new Set(ids.flat()).size < all.length)
    throw new Error('The server merged notes, so the size would be wrong.');
  return ids;
}

/**
 * Two readers who see the same notes: `grantee` by one grant each, and `ownOnly` as its own. The owners also hold
 * `hidden` notes that they share with nobody. Gives the readers' tokens.
 */
export async function loadTeam(server, { grants, owners: ownerCount, hidden }) {
  await server.admin.call('update_settings', { sharing: true });
  const tokens = {
    grantee: await server.createUser('Grantee'),
    ownOnly: await server.createUser('Own only'),
  };
  const { user_id: grantee } = await server.as(tokens.grantee).call('whoami');
  const owners = [];
  for (const at of range(ownerCount)) owners.push(server.as(await server.createUser(`Owner ${at}`)));

  progress(`loading ${grants} grants and ${hidden} hidden memories`);
  const visible = notes(0, grants);
  await distribute([server.as(tokens.ownOnly)], visible);
  for (const [at, ids] of (await distribute(owners, visible)).entries())
    for (const memory_id of ids) await owners[at].call('share_memory', { grantee, memory_id });
  await distribute(owners, notes(grants, grants + hidden));

  for (const client of [...owners, server.as(tokens.ownOnly)]) await server.settle(client);
  return tokens;
}
