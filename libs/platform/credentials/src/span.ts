/** Where a credential stands in a text. The end is one past its last character. */
export type Span = readonly [start: number, end: number];
