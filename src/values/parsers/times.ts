import type { Period } from '../../language/language.ts';
import { longest, overlaps } from '../../language/text.ts';
import { clockNow } from '../calendar.ts';
import type { Choice } from '../field.ts';
import { showTime } from '../show.ts';
import { type Found, oneOf, type Text } from './found.ts';
import { readCount } from './numbers.ts';
import { lookUp, type Match, matchRules, type Slots } from './rules.ts';

const DAY = 24 * 60;
/** With no "am" or "pm", an hour and minute from this hour to noon is in the daytime. */
const FIRST_DAYTIME_HOUR = 9;

/** The hours of the day that an hour on a clock face may mean. */
function hoursMeant(hour: number, slots: Slots, period: Period | undefined, { vocabulary }: Text): number[] {
  if (hour > 12 || hour === 0) return hour > 24 || period === (hour > 12 ? 'am' : 'pm') ? [] : [hour];
  if (period === 'night') return [hour === 12 || hour < 5 ? hour % 12 : hour + 12];
  // "12 in the morning" is said of both.
  if (hour === 12 && period === 'am' && !/^a\.?m/.test(slots.period ?? '')) return [0, 12];
  if (period) return [(hour % 12) + (period === 'pm' ? 12 : 0)];
  const exact = (slots.minute ?? slots.fraction ?? slots.count) !== undefined;
  const plain = slots.hour?.startsWith('0') || (exact && (hour >= FIRST_DAYTIME_HOUR || !vocabulary.hasFolder));
  return plain ? [hour] : [hour % 12, (hour % 12) + 12];
}

/** The minutes since midnight that a rule's slots may mean. */
function minutesMeant(slots: Slots, period: Period | undefined, text: Text): number[] {
  const [count, unit] = [readCount(slots.count, text), lookUp(text, slots, 'timeUnit')];
  if (unit !== undefined) {
    const later = (count ?? 1) * unit * (lookUp(text, slots, 'direction') ?? 1) * 60_000;
    return [clockNow({ ...text.setting, now: text.setting.now + later })];
  }
  const minutes = readCount(slots.minute, text) ?? lookUp(text, slots, 'fraction') ?? count ?? 0;
  const named = lookUp(text, slots, 'namedHour');
  const hours = named === undefined ? hoursMeant(readCount(slots.hour, text) ?? 25, slots, period, text) : [named];
  const past = minutes * (lookUp(text, slots, 'side') ?? 1);
  return minutes > 59 || (hours[0] === 24 && past > 0) ? [] : hours.map((hour) => hour * 60 + past);
}

function clock(minutes: number): string {
  const within = (minutes + 2 * DAY) % DAY;
  return [Math.floor(within / 60), within % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

/** Every time in a text, as `HH:MM` in the conversation's time zone. `listed` are the times that a doubt offered. */
export function findTimes(text: Text, listed: readonly Choice[] = []): Found[] {
  const marked = matchRules(text, 'times');
  const matches = longest([...marked, ...matchRules(text, 'bareTimes')]);
  // "9:30 tomorrow night" gives the part of the day apart from the hour.
  const periods = matchRules(text, 'periods').filter((each) => !matches.some((match) => overlaps(match, each)));
  const period = periods.length === 1 ? lookUp(text, periods[0]?.slots ?? {}, 'period') : undefined;
  if (matches.length === 0 && periods[0] && period && listed.length > 0) {
    const fitting = listed.filter(({ value }) => String(value) < '12' === (period === 'am'));
    return [{ ...periods[0], reading: oneOf(fitting), marked: true }];
  }
  const zones = matches.length > 0 ? matchRules(text, 'zones') : [];
  return matches.map((match: Match) => {
    const zone = zones.find(({ start }) => start >= match.end && /^[ (,]*$/.test(text.folded.slice(match.end, start)));
    const timeZone = zone && (lookUp(text, zone.slots, 'zone') ?? lookUp(text, zone.slots, 'city'));
    const offset = timeZone ? clockNow(text.setting) - clockNow({ ...text.setting, timeZone }) : 0;
    const times = minutesMeant(match.slots, lookUp(text, match.slots, 'period') ?? period, text);
    // "10 to 11 am" may be ten minutes before eleven, or an hour.
    const isRange =
      lookUp(text, match.slots, 'side') === -1 &&
      (readCount(match.slots.count, text) ?? 99) < (readCount(match.slots.hour, text) ?? 0);
    const options = times
      .map((each) => clock(each + offset))
      .map((value) => ({ label: showTime(value, text.setting), value }));
    return {
      ...match,
      end: zone?.end ?? match.end,
      reading: oneOf(options),
      marked: marked.includes(match),
      loose: isRange,
    };
  });
}
