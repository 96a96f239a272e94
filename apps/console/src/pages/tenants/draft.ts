import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Tenant } from '~/data/directory';
import { type Editable, readEditable } from '~/data/editable';
import { useSession } from '~/session/session';
import { byPart, type Part, PARTS, type PartTexts, textsOf } from './parts';
import { redo } from './redo';

export type Stored = Editable<Tenant> & { texts: PartTexts };

interface Edit {
  /** What the edit began from. Later readings do not move it, or its ETag would guard nothing. */
  base: Stored;
  texts: PartTexts;
  /** Parts in which saving would undo some of another editor's change. */
  clashes: Part[];
}

export interface Draft extends Edit {
  changed: Part[];
  type: (part: Part, text: string) => void;
  /** Reads the tenant again, and drops the edit. */
  reset: () => Promise<void>;
  /** Reads the tenant again, and redoes the edit on top of it. */
  catchUp: () => Promise<void>;
}

/** A tenant, and the unsaved edit of it. The draft is undefined until the tenant has been read. */
export function useDraft(id: string): [UseQueryResult<Stored>, Draft | undefined] {
  const { api } = useSession();
  const query = useQuery({
    queryKey: ['tenant', id],
    queryFn: async ({ signal }): Promise<Stored> => {
      const stored = await readEditable<Tenant>(api, 'tenants', id, signal);
      return { ...stored, texts: textsOf(stored.document) };
    },
  });
  const [edit, setEdit] = useState<Edit>();
  const { data } = query;
  const current = useMemo(
    () => edit ?? (data && { base: data, texts: data.texts, clashes: [] }),
    [edit, data],
  );
  if (!current) return [query, undefined];

  const { base, texts } = current;
  function change(next: Edit): void {
    setEdit(PARTS.some((part) => next.texts[part] !== next.base.texts[part]) ? next : undefined);
  }
  return [
    query,
    {
      ...current,
      changed: PARTS.filter((part) => texts[part] !== base.texts[part]),
      type: (part, text) => change({ ...current, texts: { ...texts, [part]: text } }),
      async reset() {
        await query.refetch();
        setEdit(undefined);
      },
      async catchUp() {
        const { data: theirs = base } = await query.refetch({ throwOnError: true });
        const redone = byPart((part) => redo(base.texts[part], texts[part], theirs.texts[part]));
        change({
          base: theirs,
          texts: byPart((part) => redone[part] ?? texts[part]),
          clashes: PARTS.filter((part) => redone[part] === undefined || current.clashes.includes(part)),
        });
      },
    },
  ];
}
