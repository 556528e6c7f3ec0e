import type { Command, Situation } from '../conversation/understanding.ts';
import type { Act } from '../language/language.ts';
import { rolesOf } from '../values/about.ts';
import { says, type Text } from '../values/parsers/found.ts';
import type { Sources } from './reader.ts';

/** How many workflows are offered to a customer who asks what is on offer. */
const MENU_LENGTH = 9;
const NEAREST = 3;

/** The act that has some folded words among its examples, with or without their courtesy. */
export function exactAct(folded: string, { vocabulary }: Text): Act | undefined {
  if (!/\p{L}/u.test(folded)) return undefined;
  const act = vocabulary.actOf(folded) ?? vocabulary.actOf(vocabulary.words('courtesy').remove(folded));
  return act === 'other' ? undefined : act;
}

/** Whether the open question asks for the customer's own account of something, such as a reason. */
export function wantsDescription({ asking }: Situation, { vocabulary }: Text): boolean {
  return asking.some((field) => field.type === 'text' && rolesOf(field, vocabulary).includes('description'));
}

/** The answer to "what can you do?". */
export function menu({ workflows }: Sources): Command {
  return { type: 'choose', workflows: [...workflows.keys()].slice(0, MENU_LENGTH), text: '' };
}

/** The workflows to offer for a request that none fits. */
export async function nearestMenu({ raw }: Text, { router, workflows }: Sources): Promise<Command> {
  const { ranking } = await router.route(raw);
  const names = new Set([...ranking.map(({ workflow }) => workflow), ...workflows.keys()]);
  return { type: 'choose', workflows: [...names].slice(0, NEAREST), text: raw };
}

/** What an act comes to in a situation. Nothing, if it makes no sense there. */
export function commandFor(act: Act, text: Text, situation: Situation): Command | undefined {
  const { asking, correcting } = situation;
  const choice = asking.find((field) => field.choices);
  switch (act) {
    case 'cancel':
      if (wantsDescription(situation, text) && says(text, 'reason')) return undefined;
      return { type: correcting && !says(text, 'cancel') ? 'keep' : 'cancel' };
    case 'keep':
      // After a yes, "keep it" may be about the thing that was to go back.
      return { type: situation.agreed !== undefined && !correcting && !situation.confirming ? 'unclear' : 'keep' };
    case 'back':
    case 'person':
    case 'repeat':
    case 'wait':
      return { type: act };
    case 'none':
      return choice && { type: 'none', name: choice.name };
    case 'more':
      return choice && { type: 'more' };
    case 'lacks':
      return asking[0] && { type: 'lacks', name: asking[0].name };
    case 'menu':
    case 'other':
      return undefined;
    default:
      return { type: 'small-talk', kind: act };
  }
}
