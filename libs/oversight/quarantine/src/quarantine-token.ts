import { IsNull } from 'typeorm';
import { Imprinter } from '#articles';
import { looseEnds } from '#contradictions';
import { type Recorded, type Reversal, type Sql } from '#event-log';
import { overseenToken, tokenQuarantined } from '#identity';
import { idsOf, invalidArgument, newId } from '#kernel';
import { Departures, followingRemovals, REMOVAL_WARNING } from '#projects';
import { defineCommand, Flag, Handles, Text, Time, WriteArgs, Writer, type Call, type Scene } from '#verbs';
import { coveredBy, type Cover, type QuarantineImposed } from './events.js';
import { Evidence } from './evidence.js';
import { QuarantineRow } from './projection.js';
import { demandQuarantine } from './read-quarantines.js';
import { LISTED, reportOf } from './report.js';
import { demandOversight, demandRightToDisclose, eventsOf, lockoutWarnings } from './safeguards.js';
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

/** Tells the events that this quarantine or a standing one covers. A quarantine that a suspect token imposed does not count. */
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
    await this.evidence.awaitChannels();
    if (call.args.dry_run) return this.rehearse(call);
    const { result: id } = await this.writer.write(call, async (scene) => {
      const { imposed, reversals } = await this.decide(scene, call.args);
      return { events: [imposed, ...eventsOf(reversals, call)], result: imposed.subject };
    });
    await this.imprinter.catchUp();
    return quarantineView(await demandQuarantine(call.scene, id));
  }

  /** A dry run decides on one snapshot of the database, so that it needs no lock. */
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
    const credentials = idsOf(tokens);
    await demandOversight(scene, credentials);

    const ruling = await this.evidence.rule(sql, {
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
      ...(await looseEnds(sql, ruling, LISTED)),
      ...(endings.length > 0 ? [REMOVAL_WARNING] : []),
    ];
    const { listed, unread } = await this.evidence.keptInChannels(sql, { credentials, since });
    const kept = [...ruling.kept, ...listed];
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
