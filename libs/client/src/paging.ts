/** Each page of a list, fetched when it is asked for. `fetchPage` gets no cursor for the first. */
export async function* eachPage<Page extends { next_cursor: string | null }>(
  fetchPage: (cursor?: string) => Promise<Page>,
): AsyncGenerator<Page, void> {
  let cursor: string | undefined;
  do {
    const page = await fetchPage(cursor);
    yield page;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
