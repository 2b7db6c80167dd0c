import { Text } from '#verbs';

/** The arguments of a recall that bring a memory into reach. */
export class Declare {
  @Text({ optional: true }) task_id?: string;
  @Text({ optional: true }) context_id?: string;
  @Text({ optional: true }) active_project_id?: string;
}
