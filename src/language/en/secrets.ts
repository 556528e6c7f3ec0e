import type { SecretWords } from '../secret-words.ts';

/** How English names secrets. */
export const englishSecrets: SecretWords = {
  pin: `m?pin|otp|cvv2?|cvc2?|(?:verification|security|one time|authentication|auth|2fa|mfa|sms|login|access) code
    |code (?:that )?(?:we|i)(?: have|'ve)?(?: just)? (?:sent|texted|e ?mailed)`,
  password: 'pass ?word|pass ?phrase|pass ?code|passwd|pwd',
  nationalId: 'ssn|social security(?: number| no)?|social insurance number|national insurance number',
  cardNumber: `(?:card|cc)(?:'s)? ?(?:number|num|no)|(?:number|digits) (?:on|of|from) (?:\\w+ ){1,5}card`,
  card: 'card',
  asks: `what(?: is|'s| was| are| will| should)?|which|enter|re ?enter|type(?: in)?|re ?type|key in|input|give(?: me| us)?
    |tell (?:me|us)|send (?:me|us)|read(?: me| out)?|say|provide|share|supply|choose|pick|set|create|confirm|verify|repeat
    |(?:i|we)(?:'ll| will)?(?: also| just)? (?:need|have|get)|you (?:like|want)|and|now|please`,
  asksOther: `why|where|when|how|who|whose|never|not|don't|without|has|forgot|forgotten|ending|ends
    |(?:last|first|final) ?(?:\\d|two|three|four|five|six|few|digits)|gift|loyalty|library|membership|rewards?|sim|id card`,
  which: 'which|what (?:kind|type|sort)',
  determiner: 'the|a|an|your|my|their|this|that|its',
  linking: `to|for|of|on|in|at|by|with|from|about|as|so|and|or|but|if|that|which|you|we|i|it|is|are|was|be|do|does|did
    |would|will|should|shall|can|could|please|now|here|below|once|one`,
  sameThing: 'number|no|code|digits|value|again|repeat|repeated|confirm|confirmation|new|old|current|attempt|input|\\d',
};
