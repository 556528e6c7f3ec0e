import { HeddleError, messageOf } from '../../errors.ts';
import {
  acceptProposal,
  checkProposal,
  getProposal,
  listProposals,
  type Proposal,
  rejectProposal,
} from '../../learn/proposals.ts';
import { graphOf } from '../../workflow/diagram.ts';
import { ProposalDetail, ProposalInfo, ProposalPage, ProposalsQuery } from '../learn-schemas.ts';
import { type Route, route, type Site } from '../route.ts';
import { Acting } from '../schemas.ts';
import { actorOf } from './inbox.ts';

function infoOf({ text, diff, evidence, leftOut, ...info }: Proposal): ProposalInfo {
  return { ...info, createdAt: new Date(info.createdAt).toISOString() };
}

/** Reviewing what `heddle learn` has drafted and proposed. */
export function learnRoutes({ runtime }: Site): Route[] {
  const { store } = runtime;

  async function accept(id: string, by: string): Promise<Proposal> {
    const accepted = await acceptProposal(store, id, { project: runtime.project, by });
    try {
      runtime.reload();
    } catch (fault) {
      const cause = messageOf(fault);
      throw new HeddleError(
        `${accepted.file} was written, but does not run until this is mended: ${cause}`,
        'conflict',
      );
    }
    return accepted;
  }

  return [
    route({
      method: 'get',
      path: '/v1/proposals',
      name: 'listProposals',
      summary: 'List drafted workflows and proposed changes, newest first',
      access: ['operator'],
      query: ProposalsQuery,
      response: ProposalPage,
      async handle({ query: { status, limit, cursor } }) {
        // The cursor is a proposal's id. It is looked for among all, since it may have been decided meanwhile.
        const all = await listProposals(store);
        const last = all.findIndex(({ id }) => id === cursor);
        if (cursor !== undefined && last < 0)
          throw new HeddleError('That cursor is not from this list. Give the `next` of the page before.');
        const rest = all.slice(last + 1).filter((each) => each.status === status);
        return { items: rest.slice(0, limit).map(infoOf), next: rest.length > limit ? rest[limit - 1]?.id : undefined };
      },
    }),
    route({
      method: 'get',
      path: '/v1/proposals/{id}',
      name: 'getProposal',
      summary: 'One proposal, with its text, diff, graph and evidence',
      access: ['operator'],
      response: ProposalDetail,
      async handle({ params }) {
        const proposal = await getProposal(store, params.id);
        const { workflow, diagnostics } = checkProposal(runtime.project, proposal);
        const { text, diff, evidence, leftOut = [] } = proposal;
        return {
          ...infoOf(proposal),
          text,
          diff,
          evidence,
          leftOut,
          diagnostics,
          graph: workflow && graphOf(workflow),
        };
      },
    }),
    route({
      method: 'post',
      path: '/v1/proposals/{id}/accept',
      name: 'acceptProposal',
      summary: "Write a proposal's file on this machine, and run it from now on",
      access: ['operator'],
      body: Acting,
      response: ProposalInfo,
      handle: async ({ params, body, caller }) => infoOf(await accept(params.id, actorOf(caller, body.by))),
    }),
    route({
      method: 'post',
      path: '/v1/proposals/{id}/reject',
      name: 'rejectProposal',
      summary: 'Close a proposal, and leave the file as it is',
      access: ['operator'],
      body: Acting,
      response: ProposalInfo,
      handle: async ({ params, body, caller }) =>
        infoOf(await rejectProposal(store, params.id, { by: actorOf(caller, body.by) })),
    }),
  ];
}
