import { selectOwnContradictions } from '#contradictions';
import { identify, rowsToFetch, type Finding, type Inquiry } from '../findings.js';

export async function findContradictions(inquiry: Inquiry, only?: string[]): Promise<Finding[]> {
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
