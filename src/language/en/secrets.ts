import type { SecretWords, SpeltDigits } from '../secret-words.ts';

/** How English names secrets. */
export const englishSecrets: SecretWords = {
  pin: `m?pin|otp|cvv2?|cvc2?|(?:verification|security|one time|authentication|auth|2fa|mfa|sms|login) code
    |code (?:that )?(?:we|i)(?: have|'ve)?(?: just)? (?:sent|texted|e ?mailed)`,
  password: 'pass ?word|pass ?phrase|pass ?code|passwd|pwd',
  nationalId: 'ssn|social security(?: number| no)?|social insurance number|national insurance number',
  cardNumber: `(?:card|cc)(?:'s)?[ _]?(?:number|num|no)|(?:number|digits) (?:on|of|from) (?:\\w+ ){1,5}card`,
  card: 'card',
  asks: `what(?: is|'s| was| are| will| should)?|which|enter|re ?enter|type(?: in)?|re ?type|key in|input|give(?: me| us)?
    |tell (?:me|us)|send (?:me|us)|read(?: me| out)?|say|provide|share|supply|choose|pick|set|create|confirm|verify|repeat
    |(?:i|we)(?:'ll| will)?(?: also| just)? (?:need|have|get)|you (?:like|want)|and|now|please`,
  asksOther: `why|where|when|how|who|whose|never|not|don't|without|has|forgot|forgotten|ending|ends
    |(?:last|first|final) ?(?:\\d|two|three|four|five|six|few|digits)|gift|loyalty|library|membership|rewards?|sim|id card|wi ?fi`,
  which: 'which|what (?:kind|type|sort)',
  determiner: 'the|a|an|your|my|their|this|that|its',
  linking: `to|for|of|on|in|at|by|with|from|about|as|so|and|or|but|if|that|which|you|we|i|it|is|are|was|be|do|does|did
    |would|will|should|shall|can|could|please|now|here|below|once|one`,
  sameThing: 'number|no|code|digits|value|again|repeat|repeated|confirm|confirmation|new|old|current|attempt|input|\\d',

  code: 'texted(?: me)?|codes?|pins|2fa|token',
  notSecret: `zip|postal|post|promo|promotion|promotional|booking|discount|coupon|voucher|country|area|diall?ing|airport|error
    |sort|swift|branch|bank(?= code)|product|item|tracking|reference|reservation|referral|billing|currency|tax|order|status|bar
    |diagnosis|procedure|wi[ -]?fi`,
  ofWhat: 'of|for|on',
  reference: `track|tracking|order|invoice|booking|reservation|reference|ref|parcel|package|shipment|consignment|waybill|ticket
    |case|claim|policy|transaction|receipt|serial|imei|iccid|iban|sku|barcode|product|item|customer|member|zip`,
  number: 'numbers?|num|no|nr|ids?|code',
  paying: 'cards?|cc|pan|visa|mastercard|amex|debit|credit|pay|charge|bill',
  otherNumber:
    'phone|mobile|cell|number|zip|postal|order|account|amount|card|send|pay|transfer|call|flight|booking|id|ending|since',
  phone:
    '(?:tele|cell)?phone|mobile|cell|(?:my|wrong|right|correct|new|other) number|(?:send|text) (?:it |the code )?to',
  currency: 'dollars?|bucks?|euros?|pounds?|quid|cents?|yen|rupees?|francs?|pesos?|usd|eur|gbp|cad|aud|mxn|inr',
  is: `is|was|it'?s|that'?s`,
  becomes: 'to(?: be)?|(?:should|will|would) be',
  owner: `my|his|her|their|our|customer's`,
  refersBack: `it'?s|it is|it was|here it is|here`,
  courtesy: 'sure|ok|okay|yes|yeah|sorry|oh|thanks|please|i think',
  retyped: 'to|or|no|not|sorry|oops|i mean|actually|and',
  or: 'or(?: maybe)?',
  and: 'and',
  talk: `i|i'm|i'd|i've|i'll|me|my|we|you|your|he|she|they|it|it's|its|this|that|that's|there|here|a|an|the|one|any|some|all|other
    |another|else|something|anything|nothing|am|is|are|was|were|be|been|do|does|did|have|has|had|can|could|would|will|should|may
    |must|(?:do|does|did|is|was|ca|wo|have|has|could|would)n'?t|cannot|not|no|nope|never|yes|yeah|yep|ok|okay|sure|fine|please
    |done|great|thanks|thank|sorry|hi|hello|hey|bye|goodbye|what|what's|why|how|where|when|which|who|to|for|of|on|in|at|by|with|without|from
    |about|up|out|off|over|back|and|or|but|if|so|as|too|very|just|still|also|again|now|later|yet|anymore|instead|actually|rather
    |really|maybe|already|always|want|need|like|know|think|mean|remember|recall|forget|forgot|forgotten|lost|idea|clue|mind
    |nevermind|cancel|stop|quit|exit|abort|skip|restart|start|go|wait|hold|hang|moment|minute|second|sec|let|let's|help|repeat
    |say|tell|give|get|got|send|resend|find|look|check|try|use|make|set|reset|change|changed|talk|speak|call|ask|share|type
    |understand|work|works|person|human|agent|someone|somebody|representative|operator|manager|support`,
  topics:
    'password|pin|code|number|card|account|email|phone|name|customer|service|real|live|private|secret|way|time|today',
  states: `new|old|same|different|wrong|right|correct|incorrect|invalid|valid|safe|secure|weak|strong|short|long|good|bad|broken
    |gone|stolen|case-sensitive|ok|set|unset|reset|none|unknown|(?:in)?active|temporary|true|false`,
  describes: '[a-z]{3,}(?:ed|ing|ly)',
};

/** How English spells digits out. */
export const englishDigits: SpeltDigits = {
  counting: `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen`,
  tens: 'twenty thirty forty fifty sixty seventy eighty ninety',
  repeats: { double: 2, triple: 3 },
  oh: 'oh',
};
