import { useState } from 'react';
import type { KeyInfo, NewKey } from '../../../src/server/schemas.ts';
import { apiPath } from '../../client/http.ts';
import { useAction, useCall, useList, useSession } from '../api.ts';
import { When } from '../parts/labels.tsx';
import { Heading, Table } from '../parts/layout.tsx';
import { Empty, Fault, ShowList } from '../parts/states.tsx';

/** Makes and revokes the keys that let people into their teams' inbox. */
export function Keys({ teams }: { teams: readonly string[] }) {
  const { access } = useSession();
  const call = useCall();
  const list = useList<KeyInfo>('v1/keys');
  const { run, busy, error } = useAction();
  const [made, setMade] = useState<NewKey>();

  async function create(form: HTMLFormElement): Promise<void> {
    const fields = new FormData(form);
    const others = String(fields.get('others')).split(',');
    const chosen = [...fields.getAll('team').map(String), ...others.map((team) => team.trim()).filter(Boolean)];
    const name = String(fields.get('name')).trim();
    if (name === '') throw new Error('Type the person’s name.');
    if (chosen.length === 0) throw new Error('Pick at least one team.');
    // A team chat or the monitor may ask a team that no workflow names.
    const unknown = chosen.filter((team) => !teams.includes(team)).join(', ');
    if (unknown && !confirm(`No workflow sends anything to ${unknown}. Make the key anyway?`)) return;
    setMade(await call<NewKey>('POST', 'v1/keys', { name, teams: [...new Set(chosen)] }));
    form.reset();
    list.reload();
  }

  function revoke({ id, name }: KeyInfo): void {
    if (!confirm(`Revoke the key of ${name}? It stops working at once.`)) return;
    if (made?.id === id) setMade(undefined);
    run(() => call('DELETE', apiPath`v1/keys/${id}`).finally(list.reload));
  }

  return (
    <div className="page">
      <Heading title="Keys" about="A person’s key opens the inbox of their teams, and puts their name in the log." />
      <form
        className="card padded stack"
        onSubmit={(event) => {
          event.preventDefault();
          const form = event.currentTarget;
          run(() => create(form));
        }}
      >
        <fieldset className="row" aria-label="Teams">
          {teams.map((team) => (
            <label key={team} className="check">
              <input type="checkbox" name="team" value={team} /> {team}
            </label>
          ))}
          <input
            name="others"
            className="grow"
            size={26}
            aria-label="Other teams"
            placeholder="Other teams, with commas"
          />
        </fieldset>
        <div className="composer">
          <input name="name" aria-label="The person’s name" placeholder="The person’s name" maxLength={200} required />
          <button type="submit" className="primary" aria-disabled={busy}>
            Make a key
          </button>
        </div>
        <Fault error={error} />
        {made && (
          <label className="field notice good">
            <span role="status">The sign-in link for {made.name}. It is shown only now.</span>
            <input
              aria-label={`The sign-in link for ${made.name}`}
              readOnly
              value={`${access.base}#key=${made.key}`}
              onFocus={(event) => event.target.select()}
            />
          </label>
        )}
      </form>
      <ShowList
        list={list}
        empty={<Empty title="Nobody has a key yet">Make one for each person who answers requests.</Empty>}
      >
        {(keys) => (
          <Table wraps label="Keys" columns={['Person', 'Teams', 'Made', 'Action']}>
            {keys.map((key) => (
              <tr key={key.id}>
                <th scope="row">{key.name}</th>
                <td>{key.teams.join(', ')}</td>
                <td>
                  <When time={key.createdAt} />
                </td>
                <td>
                  <button type="button" aria-label={`Revoke the key of ${key.name}`} onClick={() => revoke(key)}>
                    Revoke
                  </button>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </ShowList>
    </div>
  );
}
