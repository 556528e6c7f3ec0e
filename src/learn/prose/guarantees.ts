import type { Signatures } from '../../workflow/signature.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';

/** A project as it will be once the import is written. */
export interface Imported {
  readonly tools: Signatures;
  readonly workflows: readonly Workflow[];
}

interface Entry {
  readonly says: string;
  /** Why it does not hold in this project, if it does not. */
  readonly lack?: (project: Imported) => string | false;
}

const lacksVerification = ({ workflows }: Imported) =>
  !workflows.some(({ role }) => role === 'verify') && 'The project has no verification workflow.';

const entries = {
  verified_first: { says: 'No task runs before the customer is verified.', lack: lacksVerification },
  one_customer: { says: 'A conversation serves one customer, whose id cannot change once verified.' },
  own_records: {
    says: 'A verified customer can ask about their records, and is answered from the tools marked to be told.',
    lack: ({ tools }) => !Object.values(tools).some(({ tell }) => tell) && 'No tool has `tell: true`.',
  },
  only_workflows: { says: 'Nothing is done that no workflow does.' },
  no_invention: {
    says: 'What is said comes from the workflows, the tools and the knowledge.',
    lack: ({ workflows }) =>
      workflows.some((workflow) => stepsOf(workflow).some(({ kind }) => kind === 'open')) &&
      'In open steps a model chooses the words.',
  },
  calls_by_code: { says: 'Code makes the calls that the steps prescribe, and speaks only of results that it has.' },
  hand_off: { says: 'A customer who asks for a person is handed off.' },
} satisfies Record<string, Entry>;

/** The name of something that Heddle enforces with no step. */
export type Guarantee = keyof typeof entries;

/** All that a model may credit to Heddle itself. */
export const GUARANTEES: Readonly<Record<Guarantee, Entry>> = entries;
