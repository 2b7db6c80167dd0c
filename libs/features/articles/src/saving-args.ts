import { REPOSITORY_BYTES } from '#projects';
import { Text, WriteArgs } from '#verbs';

export class SavingArgs extends WriteArgs {
  @Text({ optional: true, about: 'The article_id of the newest revision, which this replaces.' })
  revises?: string;
  @Text({ optional: true }) context_id?: string;
  @Text({ optional: true }) active_project_id?: string;
  @Text({ optional: true, maxBytes: REPOSITORY_BYTES }) repository?: string;
}
