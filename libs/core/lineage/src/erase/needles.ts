const startAt = (text: string, at: number): number =>
  (text.charCodeAt(at) << 20) ^ (text.charCodeAt(at + 1) << 10) ^ text.charCodeAt(at + 2);

/** Strings of three characters or more, looked for in one pass over a text, since an article brings thousands. */
export class Needles {
  private readonly byStart = new Map<number, string[]>();

  constructor(needles: string[]) {
    for (const needle of new Set(needles)) {
      const alike = this.byStart.get(startAt(needle, 0)) ?? [];
      alike.push(needle);
      this.byStart.set(startAt(needle, 0), alike);
    }
  }

  areIn(text: string): boolean {
    if (this.byStart.size === 0) return false;
    for (let at = 0; at + 2 < text.length; at++)
      if (this.byStart.get(startAt(text, at))?.some((needle) => text.startsWith(needle, at))) return true;
    return false;
  }
}
