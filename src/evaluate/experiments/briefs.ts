import type { JsonObject } from '../../json.ts';
import type { ModelTool } from '../../models/model.ts';
import type { Project } from '../../runtime/project.ts';
import { routableIn } from '../../runtime/runtime.ts';
import type { Workflow } from '../../workflow/tree.ts';
import { stepsOf } from '../../workflow/walk.ts';
import { textOf, toolsOf, verifierOf, withChildren } from './procedure.ts';
import { AGENTS, MOVES } from './transcript.ts';

/** What one agent of a baseline is told, and what it can call. */
export interface Brief {
  readonly agent: string;
  readonly system: string;
  /** The project's tools. */
  readonly tools: readonly string[];
  /** The tools that steer the conversation. */
  readonly controls: readonly ModelTool[];
}

/** The two controls that are not scored as calls. */
export const SIGNALS = { verified: 'mark_verified', end: 'end_conversation' };

const RULES = `You are a support agent. Follow the workflow exactly, step by step, and take only the branches that apply.
At "Call", call that tool with just those arguments. At "Ask" or "Confirm", put the question to the customer and wait. A no at "Confirm" ends the workflow, unless it has "If declined".
"On failure" applies only when a step fails. "Finally" applies whenever the workflow ends, also after "Stop".
Never guess a value. Pass values as they were given, phone numbers without spaces or dashes, dates as YYYY-MM-DD and currencies as ISO codes. Be brief.`;

const ENDING = `When the workflow has ended, call ${SIGNALS.end}.`;

function control(name: string, description: string, properties: JsonObject): ModelTool {
  return { name, description, input: { type: 'object', properties, required: Object.keys(properties) } };
}

const TEXT = { type: 'string' };
const END = control(SIGNALS.end, 'Ends the conversation, with your last words to the customer.', { message: TEXT });

/** Every agent can hand off, as the engine does when a step fails. Only a workflow that asks a team can ask one. */
function teamControls({ settings }: Project, workflows: readonly Workflow[]): ModelTool[] {
  const asks = workflows.flatMap(stepsOf).some(({ kind }) => kind === 'ask-team');
  const handOff = `Passes the customer to a team: at "Hand off", or to ${settings.defaultTeam} at a failure that no step handles.`;
  return [
    ...(asks ? [control(MOVES.askTeam, 'Asks a team, and gives its answer.', { team: TEXT, question: TEXT })] : []),
    control(MOVES.handOff, handOff, { team: TEXT }),
  ];
}

/** One agent with every one of these workflows, and all of their tools. */
export function reactBrief(project: Project, requests: readonly Workflow[]): Brief {
  const verifier = verifierOf(project);
  const workflows = withChildren(project, verifier ? [verifier, ...requests] : requests);
  const open = requests.filter(({ verify }) => !verify).map(({ name }) => name);
  const first = verifier
    ? ` Unless the customer is verified, follow ${verifier.name} before it${open.length > 0 ? ` (${open.join(', ')} need no verification)` : ''}.`
    : '';
  return {
    agent: AGENTS.react,
    system: `${RULES}\nChoose the workflow that fits the request.${first} Before each action, think which step is next. ${ENDING}\n\n${textOf(workflows)}`,
    tools: toolsOf(project, workflows),
    controls: [...teamControls(project, workflows), END],
  };
}

/** The agent that finds out which workflow is wanted. */
export function orchestratorBrief(project: Project): Brief {
  const workflows = routableIn(project);
  const lines = workflows.map(({ name, description = '', examples }) => {
    return `- ${name}: ${description}${examples.map((example) => ` ${JSON.stringify(example)}`).join('')}`;
  });
  const intent = { type: 'string', enum: workflows.map(({ name }) => name) };
  return {
    agent: AGENTS.orchestrator,
    system: `You route a customer's request. As soon as it fits one of the intents below, call ${MOVES.route}. Otherwise ask what they need. Do nothing else.\n\n${lines.join('\n')}`,
    tools: [],
    controls: [control(MOVES.route, 'Passes the customer to the agent for this intent.', { intent })],
  };
}

/** The agent that verifies the customer. */
export function authenticatorBrief(project: Project, verifier: Workflow): Brief {
  const workflows = withChildren(project, [verifier]);
  const customer_id = { type: ['string', 'number'] };
  return {
    agent: AGENTS.authenticator,
    system: `${RULES}\nYou only verify the customer; another agent handles their request. At "Mark as verified", call ${SIGNALS.verified}.\n\n${textOf(workflows)}`,
    tools: toolsOf(project, workflows),
    controls: [
      control(SIGNALS.verified, 'Passes on a customer who has proved who they are.', { customer_id }),
      ...teamControls(project, workflows),
    ],
  };
}

/** The agent that fulfils one workflow: whole, or as it was `shortened`. */
export function fulfilmentBrief(
  project: Project,
  workflow: Workflow,
  shortened?: { readonly text: string; readonly tools: readonly string[] },
): Brief {
  const workflows = withChildren(project, [workflow]);
  const children = workflows.slice(1);
  const text = shortened
    ? `# Workflow ${workflow.name}\n\n${shortened.text}\n\n${textOf(children)}`
    : textOf(workflows);
  return {
    agent: workflow.name,
    system: `${RULES}\n${ENDING}\n\n${text.trim()}`,
    tools: shortened ? [...new Set([...shortened.tools, ...toolsOf(project, children)])] : toolsOf(project, workflows),
    controls: [...teamControls(project, workflows), END],
  };
}
