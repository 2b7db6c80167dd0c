import { selectOwnContradictions } from '#contradictions';
import { conflict, notFound, type Instant } from '#kernel';
import { isOwn, loadFacts } from '#memory';
import {
  identify,
  MAX_FINDINGS_A_KIND,
  parseFindingId,
  rowsToFetch,
  type Finding,
  type Inquiry,
  type Kind,
} from '../findings.js';
import { Spellings, spellingsAt } from './duplicate-entities.js';
import { duplicatesAmong, Wordings } from './duplicate-memories.js';
import { findStale } from './stale.js';
import { survey } from './survey.js';
import { findUnanswered } from './unanswered.js';
import { findUnreachable } from './unreachable.js';

async function findContradictions(inquiry: Inquiry, only?: string[]): Promise<Finding[]> {
  const open = await selectOwnContradictions(
    inquiry.scene,
    `status = 'open' AND ($4::text[] IS NULL OR retiring_id = ANY($4) AND keeping_id = ANY($4))`,
    [only ?? null],
    rowsToFetch(inquiry),
  );
  return open.map((contradiction): Finding => {
    const { retiring_id: older, keeping_id: newer } = contradiction;
    return {
      ...identify('contradiction', [older, newer]),
      detail: 'Two memories may contradict each other.',
      remedy: {
        action: 'resolve',
        contradiction,
        description: `Retire the older, ${older}, and keep ${newer}.`,
      },
    };
  });
}

export interface Cutoffs {
  unusedSince: Instant;
  idleSince: Instant;
}

export async function examine(inquiry: Inquiry, cutoffs: Cutoffs): Promise<Record<Kind, Finding[]>> {
  const [spellings, wordings] = [new Spellings(), new Wordings()];
  await survey(inquiry.scene, (memory) => {
    spellings.add(memory);
    wordings.add(memory);
  });
  const reported = (findings: Finding[]): Finding[] =>
    findings.filter(({ topic }) => !inquiry.dismissed.has(topic)).slice(0, MAX_FINDINGS_A_KIND);
  return {
    contradiction: reported(await findContradictions(inquiry)),
    duplicate_entities: reported(await spellings.findings(inquiry)),
    duplicate_memories: reported(await wordings.findings(inquiry)),
    stale: reported(await findStale(inquiry, cutoffs.unusedSince)),
    unreachable: reported(await findUnreachable(inquiry, cutoffs.idleSince)),
    unanswered: reported(await findUnanswered(inquiry)),
  };
}

/**
 * How each kind of finding is checked again. The cut-off can be now, since the stamp in an id changes with any use
 * since the report.
 */
const LOOK_AGAIN: Record<Kind, (inquiry: Inquiry, parts: string[]) => Promise<Finding[]>> = {
  contradiction: findContradictions,
  duplicate_entities: spellingsAt,
  duplicate_memories: duplicatesAmong,
  stale: (inquiry, [id]) => findStale(inquiry, inquiry.scene.now, [id]),
  unreachable: (inquiry, [id]) => findUnreachable(inquiry, inquiry.scene.now, id),
  unanswered: (inquiry, [id]) => findUnanswered(inquiry, id),
};

/** Judges one finding again, from the few rows that its id names. */
export async function reexamine(inquiry: Inquiry, id: string): Promise<Finding> {
  const { sql, actor } = inquiry.scene;
  const parsed = parseFindingId(id);
  if (!parsed) throw notFound('finding', id);
  const finding = (await LOOK_AGAIN[parsed.kind](inquiry, parsed.parts)).find((each) => each.id === id);
  if (finding) return finding;

  const named = parsed.parts.filter((part) => part.startsWith('mem_'));
  const own = [...(await loadFacts(sql, named)).values()].filter((memory) => isOwn(actor, memory));
  if (own.length === 0 || own.length < named.length) throw notFound('finding', id);
  throw conflict('This finding no longer holds as it was reported. Get a new report with check_knowledge.');
}
