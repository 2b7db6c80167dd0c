import { Alert, Checkbox } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAll, useRead } from '../../../api/hooks.js';
import { usePrincipalName } from '../../../api/names.js';
import type { Memory } from '../../../api/types.js';
import { Loaded } from '../../../parts/loaded.js';
import { namesOf } from '../../../parts/words.js';
import { useMay } from '../../../session/may.js';

interface Props {
  memory: Memory;
  carries: boolean;
  onCarriesChange: (carries: boolean) => void;
}

/** Forecasts who will see the new version, from who sees this one. The revision's answer gives the real audience. */
export function SuccessorAudience({ memory: { memory_id }, carries, onCarriesChange }: Props): ReactNode {
  const may = useMay();
  const nameOf = usePrincipalName();
  const access = useRead('audit_access', { memory_id });
  const grants = useAll('list_grants', 'grants', { direction: 'by_me' });
  const ofThisMemory = (grants.data ?? []).filter((grant) => grant.memory_id === memory_id);
  const movable = ofThisMemory.filter(
    ({ origin, status }) => may.share && origin === 'share' && ['live', 'suspended'].includes(status),
  );
  const staying = ofThisMemory.filter((grant) => !carries || !movable.includes(grant));
  return (
    <>
      {movable.length > 0 && (
        <Checkbox
          label="Carry this memory’s grants to the new version"
          description="Grants of a whole project or context cover it either way."
          checked={carries}
          onChange={({ target }) => onCarriesChange(target.checked)}
        />
      )}
      <Loaded query={{ ...access, data: grants.data && access.data, error: access.error ?? grants.error }}>
        {({ readers, withheld }) => {
          const audience = [...readers, ...withheld.filter(({ reason }) => reason === 'not_valid')].filter(
            ({ grant_id }) => grant_id && !staying.some((grant) => grant.grant_id === grant_id),
          );
          return (
            <Alert color={audience.length ? 'yellow' : 'gray'} p="xs" role="status" className="written">
              {audience.length ? `${namesOf(audience, nameOf)} will` : 'Only you will'} see the new version.
            </Alert>
          );
        }}
      </Loaded>
    </>
  );
}
