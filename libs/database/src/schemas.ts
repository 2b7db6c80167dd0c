/** The log, the keys and whatever else migrations create. */
export const MAIN_SCHEMA = 'engram';

/** Tables that a replay of the log can rebuild. The projector creates and drops this schema. */
export const READ_MODEL_SCHEMA = 'engram_read';
