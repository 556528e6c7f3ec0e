import { fold } from '../tokens.ts';

const US_STATES = new Set(
  `al ak az ar ca co ct de dc fl ga hi id il in ia ks ky la me md ma mi mn ms mo mt ne nv nh nj nm ny nc nd oh ok or pa pr ri sc
  sd tn tx ut vt va wa wv wi wy alabama alaska arizona arkansas california colorado connecticut delaware florida georgia hawaii
  idaho illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi missouri
  montana nebraska nevada new_hampshire new_jersey new_mexico new_york north_carolina north_dakota ohio oklahoma oregon
  pennsylvania rhode_island south_carolina south_dakota tennessee texas utah vermont virginia washington west_virginia
  wisconsin wyoming`.split(/\s+/),
);
const SHORT_COUNTRIES =
  /^(?:the )?(?:usa?|u s(?: a)?|united states(?: of america)?|america|uk|u k|gb|england|scotland|wales|ee uu|eeuu|uae)$/;

let countries: ReadonlySet<string> | undefined;

/** Whether some folded words are the name or postal code of a US state. */
export function isState(name: string): boolean {
  return US_STATES.has(name.replaceAll(' ', '_'));
}

/** Whether some folded words are a country's name in English or Spanish. */
export function isCountry(name: string): boolean {
  if (SHORT_COUNTRIES.test(name)) return true;
  if (name.length < 4 || isState(name)) return false;
  if (!countries) {
    const letters = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];
    const codes = letters.flatMap((first) => letters.map((second) => first + second));
    const names = ['en', 'es'].map((locale) => new Intl.DisplayNames(locale, { type: 'region', fallback: 'none' }));
    countries = new Set(names.flatMap((each) => codes.map((code) => fold(each.of(code) ?? ''))));
  }
  return countries.has(name);
}
