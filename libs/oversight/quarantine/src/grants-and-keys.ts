import { Injectable } from '@nestjs/common';
import type { BindingEndMoved } from '#bindings';
import { queryRecords, type NewEvent } from '#event-log';
import { GrantsAndKeys } from '#identity';
import { later, type Instant } from '#kernel';
import type { GrantRevoked } from '#sharing';
import type { Scene } from '#verbs';

/** What a quarantine has ended is ended again, so that undoing the quarantine cannot bring it back. */
@Injectable()
export class StoredGrantsAndKeys extends GrantsAndKeys {
  async endAll({ sql, now }: Scene, principalIds: string[]): Promise<NewEvent[]> {
    const grants = await queryRecords<{ id: string; grantor_id: string; grantee_id: string }>(
      sql,
      `SELECT id, grantor_id, grantee_id FROM grants
       WHERE grantor_id = ANY($1) AND (revoked_at IS NULL OR quarantined) ORDER BY revision`,
      [principalIds],
    );
    const bindings = await queryRecords<{
      id: string;
      principal_id: string;
      valid_from: Instant;
      valid_to?: Instant;
    }>(
      sql,
      `SELECT id, principal_id, valid_from, valid_to FROM bindings
       WHERE principal_id = ANY($1) AND (valid_to IS NULL OR valid_to > $2 OR quarantined) ORDER BY revision`,
      [principalIds, now],
    );
    return [
      ...grants.map(({ id, grantor_id, grantee_id }): GrantRevoked => ({
        type: 'grant.revoked',
        subject: id,
        owner: grantor_id,
        data: { grantee_id },
      })),
      ...bindings.map(({ id, principal_id, valid_from, valid_to }): BindingEndMoved => ({
        type: 'binding.retired',
        subject: id,
        owner: principal_id,
        data: { valid_to: [valid_to, later(now, valid_from)].sort()[0], was: { valid_to } },
      })),
    ];
  }
}
