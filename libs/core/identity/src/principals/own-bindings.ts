import { Flag, Text, Time, type Scene } from '#verbs';

export class OwnBinding {
  @Text() binding_id!: string;
  @Text() issuer!: string;
  @Text() external_id!: string;
  @Text({ optional: true }) npub?: string;
  @Time() valid_from!: string;
  @Time({ optional: true }) valid_to?: string;
  @Flag() proven!: boolean;
}

/** The port through which whoami learns the external keys that are bound to the caller now. */
export abstract class OwnBindings {
  abstract of(scene: Scene): Promise<OwnBinding[]>;
}
