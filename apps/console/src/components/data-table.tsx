import { Button, Group, Pagination, Text, TextInput, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { ChevronLeft, ChevronRight, Search, SearchX } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { Turning } from '../api/reading-hooks.js';
import { formatCount, matchesSearch } from '../text/formats.js';
import { Empty } from './loaded.js';
import classes from './table.module.css';

const PAGE_SIZE = 25;
/** A shorter list is taken in at a glance. */
const SEARCHABLE_FROM = 8;

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** Each kind is as narrow as its content. The title of `actions` is not shown. */
  kind?: 'fit' | 'switch' | 'actions';
}

interface TableProps<Row> {
  /** A plural, such as "servers". */
  noun: string;
  rows: Row[];
  keyOf(row: Row): string;
  columns: (Column<NoInfer<Row>> | false)[];
}

interface DataTableProps<Row> extends TableProps<Row> {
  searchIn?(row: Row): string;
  filter?: { control: ReactNode; passes(row: Row): boolean };
  empty: ReactNode;
}

/** A list that the browser holds whole. It draws one page of it, however long it is. */
export function DataTable<Row>({ rows, searchIn, filter, empty, ...table }: DataTableProps<Row>): ReactNode {
  const [search, setSearch] = useState('');
  const [wantedPage, setPage] = useState(1);
  const top = useRef<HTMLDivElement>(null);
  if (rows.length === 0) return empty;

  const found = rows.filter(
    (row) => (filter?.passes(row) ?? true) && (!search || matchesSearch(searchIn!(row), search)),
  );
  const pages = Math.ceil(found.length / PAGE_SIZE);
  const page = Math.max(1, Math.min(wantedPage, pages));
  const shown = found.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
  const first = (page - 1) * PAGE_SIZE + 1;
  return (
    <div ref={top} className={classes.top}>
      {searchIn && (filter || search || rows.length >= SEARCHABLE_FROM) && (
        <Group gap="xs" className={classes.toolbar} onChange={() => setPage(1)}>
          <TextInput
            type="search"
            flex="1 1 12rem"
            aria-label={`Search ${table.noun}`}
            placeholder={`Search ${formatCount(rows.length)} ${table.noun}`}
            leftSection={<Search size={16} />}
            value={search}
            onChange={(event) => setSearch(event.currentTarget.value)}
          />
          {filter?.control}
        </Group>
      )}
      {found.length > 0 ? <Rows {...table} rows={shown} /> : <Empty icon={SearchX} title="Nothing matches" />}
      {pages > 1 && (
        <Group justify="space-between" gap="xs" className={classes.footer}>
          <Text size="sm" c="dimmed" role="status">
            {formatCount(first)}–{formatCount(first + shown.length - 1)} of {formatCount(found.length)}
          </Text>
          <Pagination
            data-repeats
            size="sm"
            total={pages}
            value={page}
            onChange={(next) => {
              setPage(next);
              top.current?.scrollIntoView();
            }}
            getControlProps={(control) => ({ 'aria-label': `Show the ${control} page` })}
          />
        </Group>
      )}
    </div>
  );
}

/** One page of a list that stays on the server. */
export function PagedTable<Row>({
  turning: { newer, older },
  empty,
  ...table
}: TableProps<Row> & { turning: Turning; empty: ReactNode }): ReactNode {
  const top = useRef<HTMLDivElement>(null);
  const turn = (action?: () => void): object => ({
    disabled: !action,
    onClick: () => {
      action?.();
      top.current?.scrollIntoView();
    },
  });
  return (
    <div ref={top} className={classes.top}>
      {table.rows.length > 0 ? <Rows {...table} /> : empty}
      {(newer ?? older) && (
        <Group justify="flex-end" gap="xs" className={classes.footer} data-repeats>
          <Button variant="default" size="xs" leftSection={<ChevronLeft size={14} />} {...turn(newer)}>
            Newer
          </Button>
          <Button variant="default" size="xs" rightSection={<ChevronRight size={14} />} {...turn(older)}>
            Older
          </Button>
        </Group>
      )}
    </div>
  );
}

function Rows<Row>({ noun, rows, keyOf, columns }: TableProps<Row>): ReactNode {
  const shown = columns.filter((column) => column !== false);
  return (
    <table className={classes.table} aria-label={noun}>
      <thead>
        <tr>
          {shown.map(({ title, kind }) => (
            <th key={title} scope="col" data-kind={kind}>
              {kind === 'actions' ? <VisuallyHidden>{title}</VisuallyHidden> : title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {shown.map(({ title, kind, cell }) => (
              <td key={title} data-kind={kind} data-title={title}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** What a row is, with a quieter line below. */
export function Subject({ detail, children }: { detail?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <div className={classes.subject}>{children}</div>
      {detail && (
        <Text size="xs" c="dimmed" lineClamp={2} mt={2} component="div">
          {detail}
        </Text>
      )}
    </>
  );
}

/** Looks like a link, and opens the row's details. */
export function RowOpener(props: { onClick(): void; children: ReactNode }): ReactNode {
  return <UnstyledButton className={classes.opener} aria-haspopup="dialog" {...props} />;
}
