import { chunk } from 'es-toolkit';
import { ownMemories, type StoredMemory } from '#memory';
import { identify, rowsToFetch, type Finding, type Inquiry } from '../findings.js';
import { sparesAmong } from '../rules/redundancy.js';
import { wordingOf } from '../rules/wording.js';
import { surveyOnly, type Surveyed } from './survey.js';

const MAX_COPIES = 20;
const MAX_GROUPS = 2000;
const GROUPS_A_QUERY = 100;

const findingOf = ({ spare, kept }: { spare: StoredMemory; kept: StoredMemory }): Finding => ({
  ...identify('duplicate_memories', [spare.id, kept.id]),
  detail:
    spare.scope === kept.scope
      ? 'Two memories say the same in the same place.'
      : `A ${spare.scope} memory repeats one in the wider ${kept.scope} ring.`,
  remedy: { action: 'forget', description: `Forget ${spare.id}, and keep ${kept.id}.` },
});

/** Gathers the memories of a survey by their wording. */
export class Wordings {
  private readonly idsByWording = new Map<string, string[]>();

  add([id, content]: Surveyed): void {
    const wording = wordingOf(content);
    const ids = this.idsByWording.get(wording);
    if (!ids) this.idsByWording.set(wording, [id]);
    else if (ids.length < MAX_COPIES) ids.push(id);
  }

  async findings(inquiry: Inquiry): Promise<Finding[]> {
    const groups = [...this.idsByWording.values()].filter((ids) => ids.length > 1).slice(0, MAX_GROUPS);
    const found: Finding[] = [];
    for (const part of chunk(groups, GROUPS_A_QUERY)) {
      if (found.length >= rowsToFetch(inquiry)) break;
      const memories = await ownMemories(inquiry.scene).withIds(part.flat());
      const byId = new Map(memories.map((memory) => [memory.id, memory]));
      for (const ids of part) {
        const copies = ids.flatMap((id) => byId.get(id) ?? []);
        found.push(...sparesAmong(copies, inquiry.grants).map(findingOf));
      }
    }
    return found;
  }
}

export async function duplicatesAmong(inquiry: Inquiry, ids: string[]): Promise<Finding[]> {
  const wordings = new Wordings();
  for (const memory of await surveyOnly(inquiry.scene, ids)) wordings.add(memory);
  return wordings.findings(inquiry);
}
