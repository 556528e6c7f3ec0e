import { useState } from 'react';
import type { ProjectInfo, WorkflowInfo } from '../../../src/server/schemas.ts';
import { useList } from '../api.ts';
import { figure } from '../format.ts';
import { Badge } from '../parts/labels.tsx';
import { Heading, Search, Table } from '../parts/layout.tsx';
import { Empty, ShowList } from '../parts/states.tsx';
import { hrefOf } from '../route.ts';
import { Findings, Verdict } from './findings.tsx';

const [MAX_PAGES, MAX_ROWS] = [20, 200];
const POLL_MS = 5000;

function Row({ workflow: { name, description, role, internal, usage, diagnostics } }: { workflow: WorkflowInfo }) {
  const share = (usage.outcomes.completed ?? 0) / usage.runs;
  return (
    <tr>
      <th scope="row">
        <a href={hrefOf('workflows', name)}>{name}</a> {role && <Badge tone="cool">Verifies</Badge>}{' '}
        {internal && <Badge>Internal</Badge>}
        <small>{description}</small>
      </th>
      <td>
        <Verdict diagnostics={diagnostics} />
      </td>
      <td>{figure(usage.runs)}</td>
      <td>
        {usage.runs > 0 ? (
          <span className="share">
            <span className="bar">
              <i style={{ width: `${share * 100}%` }} />
            </span>
            {Math.round(share * 100)}%
          </span>
        ) : (
          '–'
        )}
      </td>
    </tr>
  );
}

/** The project's workflows, with what `check` finds and how their runs ended. */
export function WorkflowList({ project }: { project: ProjectInfo }) {
  const list = useList<WorkflowInfo>('v1/workflows?limit=1000', POLL_MS, MAX_PAGES);
  const [search, setSearch] = useState('');
  const wanted = search.trim().toLowerCase();
  const found = list.data?.filter(({ name, description = '' }) =>
    `${name} ${description}`.toLowerCase().includes(wanted),
  );
  const errors = project.diagnostics.filter(({ severity }) => severity === 'error');
  const about = `${project.mode === 'exact' ? 'Exact' : 'Guided'} mode, with ${project.model ?? 'no model'}. Runs are counted for each workflow’s current text.`;
  return (
    <div className="page">
      <Heading title="Workflows" about={about} />
      {errors.length > 0 && (
        <p className="notice bad">The latest edit has errors, so the last good workflows still run.</p>
      )}
      <Findings diagnostics={errors} />
      {project.warnings.map((warning) => (
        <p key={warning} className="notice warm">
          {warning}
        </p>
      ))}
      <search className="row">
        <Search label="Search names and descriptions" value={search} onChange={setSearch} />
      </search>
      <ShowList
        list={{ ...list, data: found }}
        empty={
          <Empty title={wanted ? 'No workflow matches' : 'No workflows yet'}>
            A workflow is a Markdown file in the project’s <code>workflows</code> folder.
          </Empty>
        }
      >
        {(items) => (
          <>
            <Table label="Workflows" columns={['Workflow', 'Check', 'Ended runs', 'Completed']}>
              {items.slice(0, MAX_ROWS).map((workflow) => (
                <Row key={workflow.name} workflow={workflow} />
              ))}
            </Table>
            {items.length > MAX_ROWS && <p className="quiet">Search to find the other {items.length - MAX_ROWS}.</p>}
          </>
        )}
      </ShowList>
    </div>
  );
}
