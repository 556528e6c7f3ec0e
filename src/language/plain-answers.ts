import type { Phrases } from './language.ts';

type PlainAnswers = { readonly yes: Phrases; readonly no: Phrases; readonly courtesy: Phrases };

const answers = (yes: Phrases, no: Phrases, courtesy: Phrases): PlainAnswers => ({ yes, no, courtesy });

/** A plain yes and no in languages that have no folder, because a model's word alone is never consent. */
export const PLAIN_ANSWERS: Readonly<Record<string, PlainAnswers>> = {
  ar: answers('نعم|موافق', 'لا', 'شكرا|من فضلك'),
  ca: answers("si|d'acord|endavant", 'no', 'gracies|si us plau'),
  cs: answers('ano|souhlasim', 'ne', 'dekuji|prosim'),
  da: answers('ja', 'nej', 'tak'),
  de: answers('ja|jawohl|genau|einverstanden|in ordnung|richtig|passt', 'nein', 'danke|vielen dank|bitte|gerne?'),
  el: answers('ναι|ενταξει', 'οχι', 'ευχαριστω|παρακαλω'),
  fi: answers('kylla|joo', 'ei', 'kiitos'),
  fr: answers(
    "oui|ouais|d'accord|bien sur|allez[ -]y|je confirme|(?:c'est )?(?:parfait|exact|correct)|c'est (?:bon|bien ca|ca)",
    'non',
    "merci(?: beaucoup)?|s'il (?:vous|te) plait|svp",
  ),
  he: answers('כן', 'לא', 'תודה|בבקשה'),
  hi: answers('हाँ|हां|haan', 'नहीं|nahi', 'जी|धन्यवाद|ji'),
  hu: answers('igen|rendben', 'nem', 'koszonom|kerem'),
  id: answers('ya|iya|setuju', 'tidak', 'terima kasih|silakan'),
  it: answers("si|va bene|d'accordo|certo|confermo|perfetto", 'no', 'grazie|per favore'),
  ja: answers('はい', 'いいえ', 'お願いします|ありがとう'),
  ko: answers('네|예', '아니요|아니오', '감사합니다'),
  nb: answers('ja', 'nei', 'takk'),
  nl: answers('ja|akkoord|klopt|prima', 'nee', 'bedankt|dank (?:u|je)(?: wel)?|graag|alstublieft'),
  pl: answers('tak|zgoda|potwierdzam', 'nie', 'dziekuje|prosze|poprosze'),
  pt: answers('sim|claro|confirmo|pode ser|esta certo', 'nao', 'obrigad[oa]|por favor'),
  ro: answers('da|de acord', 'nu', 'multumesc|va rog'),
  ru: answers('да|подтверждаю', 'нет', 'спасибо|пожалуиста'),
  sv: answers('ja', 'nej', 'tack'),
  tr: answers('evet|tamam', 'hayır|hayir', 'tesekkurler|lutfen'),
  uk: answers('так', 'ні', 'дякую|будь ласка'),
  vi: answers('vang|đong y', 'khong', 'cam on'),
  zh: answers('是|是的|好|好的|对|确认', '不|不是|不要', '谢谢|请'),
};
