import type { Envelope } from './events.js';

/**
 * Picks the events of complete commits. A commit that another one interrupts is void. `consumed` counts the
 * events up to the end of the last complete commit: what follows may still be completed.
 */
export function completeCommits<Event extends Pick<Envelope, 'commit'>>(
  events: Event[],
): { complete: Event[]; consumed: number } {
  const complete: Event[] = [];
  let consumed = 0;
  let open: Event[] = [];
  events.forEach((event, position) => {
    if (open[0]?.commit.id !== event.commit.id) open = [];
    open.push(event);
    if (open.length < event.commit.count) return;
    for (const member of open) complete.push(member);
    consumed = position + 1;
  });
  return { complete, consumed };
}
