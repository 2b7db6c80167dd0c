/** The columns that events change. `memories` has their present values, and `past_states` all the earlier ones. */
export const STATE_COLUMNS =
  'scope, task_id, context_id, project_id, lent_to, status, valid_from, valid_to, earlier_validity, reason, tier';
