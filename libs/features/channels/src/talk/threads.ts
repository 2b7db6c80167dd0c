import { groupBy } from 'es-toolkit';

interface Post {
  id: string;
  created_at: number;
  reply_to?: string;
  root_id?: string;
}

/**
 * Each post comes before its replies, whatever the timestamps say. Those only order siblings, and the order given
 * breaks their ties. A post whose parent is missing hangs under its root, or else stands alone.
 * With `top`, only that post and what hangs under it.
 */
export function inThreadOrder<Each extends Post>(posts: Each[], top?: string): Each[] {
  const byTime = posts.toSorted((a, b) => a.created_at - b.created_at);
  const present = new Set([top, ...posts.map(({ id }) => id)]);
  const parentOf = ({ reply_to, root_id }: Post): string =>
    [reply_to, root_id].find((id) => id && present.has(id)) ?? '';
  const replies: Partial<Record<string, Each[]>> = groupBy(byTime, parentOf);
  // With no `top` every post is a start in the end, which takes in those on a cycle.
  const starts = top
    ? [...byTime.filter(({ id }) => id === top), ...(replies[top] ?? [])]
    : [...(replies[''] ?? []), ...byTime];

  const ordered = new Set<Each>();
  const stack = starts.reverse();
  for (let post = stack.pop(); post; post = stack.pop()) {
    if (ordered.has(post)) continue;
    ordered.add(post);
    for (const reply of replies[post.id]?.toReversed() ?? []) stack.push(reply);
  }
  return [...ordered];
}
