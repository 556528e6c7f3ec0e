import { join, type Value } from './value.ts';

/**
 * The variables, as a persistent tree indexed by number. States share all that they have not changed, so a branch
 * costs nothing to enter and a join visits only what differs.
 */
export type Slots = { readonly value: Value; readonly odd: Slots; readonly even: Slots } | undefined;

/** What is sure at one place in a workflow. A place that cannot be reached has no state. */
export interface State {
  readonly slots: Slots;
  /** Whether a write may have been attempted. */
  readonly written: boolean;
  /** Whether look-ups that are still to be fetched may show that this place is not reached. */
  readonly held: boolean;
}

/** Slots that hold these values. */
export function slotsOf(values: readonly Value[], first = 0, stride = 1): Slots {
  const value = values[first];
  if (!value) return undefined;
  return {
    value,
    odd: slotsOf(values, first + stride, 2 * stride),
    even: slotsOf(values, first + 2 * stride, 2 * stride),
  };
}

/** The value in one slot. */
export function slotAt(slots: Slots, index: number): Value | undefined {
  if (!slots || index === 0) return slots?.value;
  return slotAt(index % 2 ? slots.odd : slots.even, (index - 1) >> 1);
}

/** The slots with one value replaced. */
export function withSlot(slots: Slots, index: number, value: Value): Slots {
  if (!slots) return slots;
  const { odd, even } = slots;
  if (index === 0) return { value, odd, even };
  return index % 2
    ? { value: slots.value, odd: withSlot(odd, (index - 1) >> 1, value), even }
    : { value: slots.value, odd, even: withSlot(even, (index - 1) >> 1, value) };
}

function joinSlots(sum: Slots, next: Slots, counted: Slots): Slots {
  if (!sum || !next || next === sum || next === counted) return sum;
  const value = next.value === counted?.value ? sum.value : join(sum.value, next.value);
  const odd = joinSlots(sum.odd, next.odd, counted?.odd);
  const even = joinSlots(sum.even, next.even, counted?.even);
  return value === sum.value && odd === sum.odd && even === sum.even ? sum : { value, odd, even };
}

/** A place where paths meet. It remembers the last arrival, so that the next costs only what changed between them. */
export interface Meeting {
  state?: State;
  last?: Slots;
}

/** Adds one path to a meeting. Its state stays the same object when the path adds no doubt. */
export function arrive(meeting: Meeting, next: State | undefined): void {
  if (!next || next === meeting.state) return;
  const sum = meeting.state ?? next;
  const slots = joinSlots(sum.slots, next.slots, meeting.last);
  const written = sum.written || next.written;
  const held = sum.held && next.held;
  meeting.state = slots === sum.slots && written === sum.written && held === sum.held ? sum : { slots, written, held };
  meeting.last = next.slots;
}

/** What is sure on all of these paths. */
export function meet(states: readonly (State | undefined)[]): State | undefined {
  const meeting: Meeting = {};
  for (const state of states) arrive(meeting, state);
  return meeting.state;
}
