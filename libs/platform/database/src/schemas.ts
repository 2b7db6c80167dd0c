/** The log, the keys and whatever else migrations create. */
export const MAIN_SCHEMA = 'engram';

/** Tables that a replay of the log can rebuild. The projector creates and drops this schema. */
export const READ_MODEL_SCHEMA = 'engram_read';

/** The read models that a rebuild is making, and for a moment afterwards those that it has replaced. */
export const REBUILD_SCHEMA = 'engram_rebuild';
export const REPLACED_SCHEMA = 'engram_replaced';
