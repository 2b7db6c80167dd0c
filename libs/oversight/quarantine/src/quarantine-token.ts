import { IsNull } from 'typeorm';
import { Imprinter } from '#articles';
import type { Recorded, Sql } from '#event-log';
import { overseenToken } from '#identity';
import { invalidArgument, newId } from '#kernel';
import { Departures } from '#projects';
import { defineCommand, Flag, Handles, Text, Time, WriteArgs, Writer, type Call, type Scene } from '#verbs';
import { coveredBy, type Cover, type QuarantineImposed } from './events.js';
import { Evidence } from './evidence.js';
import { followingRemovals, REMOVAL_WARNING } from './following-removals.js';
import { looseEnds } from './loose-ends.js';
import { QuarantineRow } from './projection.js';
import { demandQuarantine } from './read-quarantines.js';
import { reportOf } from './report.js';
import { demandOversight, demandRightToDisclose, eventsOf, lockoutWarnings } from './safeguards.js';
import { tokenQuarantined } from './undoing/accounts.js';
import type { Reversal } from './undoing/docket.js';
import { keptByDefault, rule } from './undoing/rule.js';
import { Quarantine, quarantineView, tokensView } from './views.js';

export class QuarantineTokenArgs extends WriteArgs {
  @Text() token_id!: string;
  @Time({ optional: true, about: 'Included. Default: all that it ever did.' }) since?: string;
  @Flag({ optional: true, about: 'Only reports, and changes nothing.' }) dry_run?: boolean;
}

export const QuarantineToken = defineCommand({
  name: 'quarantine_token',
  route: 'POST /v1/tokens/{token_id}/quarantine',
  title: 'Quarantine a token',
  description:
    'Revokes a token and undoes what it did, with the tokens and agents that it minted. Later work by others is kept ' +
    'and reported. Open to its principal, to the owners above it and to administrators.',
  authority: 'manage',
  args: QuarantineTokenArgs,
  answer: Quarantine,
});

/** What this quarantine and the standing ones cover, less any that a suspect token imposed on another. */
async function suspicion(sql: Sql, cover: Cover): Promise<(event: Recorded) => boolean> {
  const rows = await sql.find(QuarantineRow, {
    select: { id: true, credentials: true, since: true, imposed_with: true, imposed_at: true },
    where: { undone_at: IsNull() },
    order: { revision: 'DESC' },
  });
  const covers = [coveredBy(cover)];
  for (const { credentials, since, imposed_with, imposed_at } of rows) {
    const imposing = { credential: imposed_with, recorded_at: imposed_at.toISOString() };
    if (!covers.some((isCovered) => isCovered(imposing)))
      covers.push(coveredBy({ credentials, since: since?.toISOString() }));
  }
  return (event) => covers.some((isCovered) => isCovered(event));
}

@Handles(QuarantineToken)
export class QuarantineTokenHandler {
  constructor(
    private readonly writer: Writer,
    private readonly evidence: Evidence,
    private readonly imprinter: Imprinter,
    private readonly departures: Departures,
  ) {}

  async execute(call: Call<QuarantineTokenArgs>): Promise<Quarantine> {
    await this.evidence.barrier();
    if (call.args.dry_run) return this.rehearse(call);
    const { result: id } = await this.writer.write(call, async (scene) => {
      const { imposed, reversals } = await this.decide(scene, call.args);
      return { events: [imposed, ...eventsOf(reversals, call)], result: imposed.subject };
    });
    await this.imprinter.catchUp();
    return quarantineView(await demandQuarantine(call.scene, id));
  }

  /** On one snapshot, so that it needs no lock. */
  private async rehearse({ scene, args }: Call<QuarantineTokenArgs>): Promise<Quarantine> {
    const { imposed } = await scene.sql.transaction('REPEATABLE READ', (sql) =>
      this.decide({ ...scene, sql }, args),
    );
    const { token_id, since, credentials, report } = imposed.data;
    return { dry_run: true, token_id, user_id: imposed.owner, since, ...tokensView(credentials), ...report };
  }

  private async decide(
    scene: Scene,
    { token_id, since }: QuarantineTokenArgs,
  ): Promise<{ imposed: QuarantineImposed; reversals: Reversal[] }> {
    const { sql, actor, now } = scene;
    const { token } = await overseenToken(scene, token_id);
    if (since !== undefined && since > now)
      throw invalidArgument('since is in the future. Give an earlier time, or only revoke the token.');
    const { tokens, targets } = await this.evidence.follow(sql, token, since);
    const credentials = tokens.map(({ id }) => id);
    await demandOversight(scene, credentials);

    const ruling = rule({
      ...(await this.evidence.around(sql, targets)),
      purpose: 'quarantine',
      restoresTokens: false,
      actor,
      now,
      targets,
      isSuspect: await suspicion(sql, { credentials, since }),
    });
    await demandRightToDisclose(scene, ruling.reversals);

    const working = tokens.filter(({ revoked_at }) => !revoked_at);
    const reversed = new Set(ruling.reversals.map(({ event }) => event.subject));
    const revocations = working
      .filter(({ id }) => !reversed.has(id))
      .map(({ id, principal_id }) => ({
        event: tokenQuarantined({ subject: id, owner: principal_id }),
        reverses: [],
      }));
    const endings = await followingRemovals(scene, this.departures, ruling.reversals);
    const warnings = [
      ...(await lockoutWarnings(scene, working)),
      ...(await looseEnds(sql, ruling)),
      ...(endings.length > 0 ? [REMOVAL_WARNING] : []),
    ];
    const { first, unread } = await this.evidence.inChannels(sql, { credentials, since });
    const kept = [...ruling.kept, ...first.map(keptByDefault)];
    const report = reportOf({ ...ruling, kept }, warnings, unread);
    return {
      imposed: {
        type: 'quarantine.imposed',
        subject: newId('quarantine'),
        owner: token.principal_id,
        data: { token_id, since, credentials, report },
      },
      reversals: [...revocations, ...ruling.reversals, ...endings],
    };
  }
}
