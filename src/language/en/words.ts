import type { Role, RoleWords, Words } from '../language.ts';

export const words: Words = {
  yes: `ye+s+|y|yea+h?|yeh|ya|yah|ye+p|yu+p|yap|aye|affirmative|sure(?:ly| thing)?|ok(?:ay|ey)?|k+|alright|all right|absolutely
    |definitely|certainly|indeed|of course|exactly|precisely|agreed?|accept(?:ed)?|approved?|confirm(?:ed)?|i consent
    |go (?:ahead|for it|on)|(?:please )?do (?:it|that|so)|please do|will do|let'?s go|by all means|you bet|roger|bingo|deal
    |spot on|(?:you(?:'ve| have)?|u) got it|nailed it|that(?:'?s| is) (?:it|the one)|make it (?:so|happen)|proceed|continue
    |no (?:problems?|worries|objections?|changes)|not a problem|sounds like a plan|that(?:'ll| will| would) do|^i (?:would|do|am|have)(?= ?[.!]?$)|👍|✅|👌`,
  approval: `right|correct(?:ly)?|good|great|fine|perfect(?:ly)?|excellent|fantastic|wonderful|awesome|cool|nice|lovely|brilliant
    |superb?|terrific|amazing|ideal|accurate|true|valid|works?|suits?|suitable|acceptable|ready|happy|comfortable|satisfied
    |in order|better|what i (?:want|wanted|need|needed|said|asked for|would like|meant)|i (?:like|love) (?:it|that)|i'll take it`,
  no: `no+|n|nope|nah|naw|nay|negative|no way|not (?:really|now|today|at all|quite|right now|this time)|rather not
    |(?:absolutely|definitely|certainly|of course) not|(?:i )?(?:decline|refuse|disagree)|i'll pass|false|👎`,
  reservation: `but|however|(?:al)?though|(?<!(?:me|know|out|see|check) )if|unless|provided|assuming|as long as|depends?|only|except
    |before|after|first|until|once|later|yet|instead|actually|rather|maybe|perhaps|probably|guess|suppose|kidding|wait|hold
    |hang on|stop|keep|never ?mind|forget|mind|second thoughts?|make (?:it|that|sure)|be sure|twice|again|half|myself|undo`,
  noConsent: `i(?:'ll| will| did| should)(?! (?:take (?:it|that)(?! from)|accept|proceed|go|have|pay))|as (?:it )?is|i'?m done|i have (?:it|one|the|an?)
    |i need an?|be right|(?:so|(?<!very |as |works )well)(?= ?$)(?<!(?:do|think|it) so)|(?:need|have|got) to|would have|for now|all of|(?:want|need|like) (?:\\w+ )?(?:details|info|information|terms|confirmation)
    |(?:an?|the|my) (?:good|better|right|correct|nice|great|perfect)(?! (?:idea|plan|deal|info|information|details))|let me (?!know)|(?:ok|okay|right),? i see
    |(?:i'?m|i am) (?:fine|good|ok|okay)(?! with| to)|works now|(?:sure|right),? about|(?<!(?:good|fine|great|right|ok|okay|perfect|correct) )to me
    |(?<!i )confirm the (?:fee|amount|price|cost|total|date|time)`,
  formality: `details?|info(?:rmation)?|request|process(?:ing)?|terms|conditions|policy|everything|all|it all|these|those|sounds?|seems?|looks?
    |understand|understood|got|have|has|you(?:'ve|'re)?|your|do|does|can|very|quite|really|totally|completely|pretty|much|well
    |(?:right )?now|right away|at this time|at the moment|interested|willing|glad|up|about|by me|job|done|thing|one|plan|there
    |finali[sz]e|complete|submit|apply|applied|confirm(?:ation|ing)|proceeding|setting|future|file|reservation|said|idea|i see`,
  offer: '(?:shall|should|can|may) i|(?:like|want|wish|ready)(?: me| us)? to',

  courtesy: `please|pls|plz|kindly|(?:many )?thanks(?: a lot| so much| very much| again)?|thank (?:you|u)(?: (?:so|very) much)?|thx|ty
    |cheers|hi|hello|hey|sorry|oh|ah|um+|uh|hm+|well|sir|madam|ma'am`,
  signature: `sent from my .*|get outlook for .*|(?:(?:best|kind|warm) )?regards,?|sincerely,?|best(?: wishes)?,|on .{5,120} wrote:`,
  frame: `i(?:'d|'ll|'m)?|im|we(?:'d|'ll|'re)?|me|my|our|it(?:'?s|'ll|'d)?|that(?:'?s|'ll|'d)?|this|here(?:'s)?|the|an?|is|are|am|be|would
    |(?<=\\w )will|should|like|want|wish|need|prefer(?:red)?|let'?s|(?<=(?:like|love|want|wish|need|prefer|set|ready|happy|agree|good|free|going|have|you|me) )to|to be|of|for|in|on|at|with|and|so|then|just|as follows|as|use|set(?= )
    |go|take|choose|pick|say|(?<=(?:my|the|our) )new|approx(?:imately)?|exactly|only(?= ?[.!]?$)|total|received|live`,
  common: `you(?:r|'re|'ve|'ll)?|he|she|they|him|his|her|them|their|us|i've|there|these|those|some|any|something|anything|someone|one|ones
    |was|were|been|being|do|does|did|have|has|had|can|could|may|might|must|shall|get|got|going|make|put|try|see|look(?:ing)?|think
    |thinking|know|tell|give|help|love|feel|hope|hoping|plan(?:ning)?|interested|decided|mood|really|very|also|too|maybe|now|soon
    |always|about|around|near|nearby|by|into|out|up|off|over|back|or|if|because|which|what|when|where|who|how|why|kind|sort|type
    |way|thing|other|another|same|more|much|many|still|again|right|good|great|nice|fine|best|area|called|named|bought|ordered|will|only|until|till|through|since|down|able|having|liking`,
  preposition: 'in|on|at|for|of',
  determiner: 'the|an?|my|our|your|his|her|their|this|that|some',
  copula: "is|are|was|(?:would|will|should) be|it'?s|that'?s|i'?m|i am",
  nameJoiner: 'of|the|de|del|la|van|von|der|da|upon|et|vs|(?<=^ )a(?= $)',
  naming: 'called|named|titled|(?:name|call) it|(?:name|title) (?:to be|should be|as)',
  pointer: '(?:that|this) one',
  kin: 'brother|sister|mother|father|mom|mum|dad|wife|husband|partner|son|daughter|friend|boss',
  placeholder: `(?:the |my )?(?:same|usual)(?: one| as \\w+)?|(?:that|this|the other) one|(?:the one )?on (?:file|record|my account)
    |any(?:thing|where|one|body)|wh(?:at|ich|er|o)ever|unknown|nobody|no one|pass|tb[acd]|later|maybe|help|lol|(?:ha){2,}h?|omg|wtf|ugh+|nothing|none`,

  denial: `not|never|nor|without|cannot|(?:do|does|did|wo|would|ca|could|should|is|are|was|have|has)n'?t|instead of|rather than
    |no longer|no(?= (?!i|we|it|that|the|make|please|wait|on|at|to|for|from|in|thanks?)\\p{L}+ ?(?:[.,!]|$))`,
  ruledOut:
    "(?:is|'s) (?:no good|not (?:good|ok|okay|possible))|(?:won'?t|doesn'?t|does not) (?:work|suit)|no(?= ?(?:[,.!]|$))",
  except: 'except(?: for)?|apart from|other than|(?<=(?:all|everything|anything|any \\w+) )but',
  bound: `(?:more|less|(?!rather|other)[a-z]+er) than|at (?:least|most)|up to|over|under|above|below|before|after|between|next to|half of
    |via|too|friend of|(?<=\\d )(?:out of|x|times)|(?:me|i|myself) (?:plus|and)|(?:increase|reduce|raise|lower|up|down) (?:\\w+ ){0,2}by`,
  aside: `busy|away|unavailable|on holiday|on vacation|i work|(?:i'm|i am|i'll be|i will be) (?:at (?:the|an?|work)|in an?(?! (?:group|party)))|i have an? [a-z]+ (?:on|at)|(?:i'm|i am) (?:out|working)
    |last time|i (?:paid|sent|spent)|owes (?:me|us)|i (?:only )?have \\p{Sc}[\\d,.]+|my (?:old|previous|rent)|is (?:out|empty|too \\w+)|what if`,
  share: 'each(?! (?:month|week|day|year))|apiece|(?:and|with|plus) (?:me|myself)|more|less|fewer|extra|out of|x|times',
  condition:
    '(?<!(?:me|know|out|see|check|look|wonder|wondering|love|like|great|nice) )if(?! (?:possible|you (?:can|could|please)))|unless|provided|as long as',
  contrast: 'but|because|so',
  exchange: 'for|with',
  again: 'also|too(?= ?(?:[,.!?]|$|please))|as well|another|a second|by the way|then',
  change: `actually|instead|rather|make (?:it|that)|change|switch|swap|replace|update|correct(?:ion| the| my)|i meant?|i said
    |should (?:be|go|have been)|oops|whoops|sorry|typo|my (?:mistake|bad)|on second thoughts?|scratch that|no,? wait|changed (?:up )?my mind`,
  wrong: "wrong|incorrect|mistaken?|mistyped|(?:didn'?t|did not) mean",
  add: 'add|also|too|as well|plus|another|a second|and an?|include',
  remove: 'remove|drop|delete|take (?:off|out|away)|leave (?:off|out)|skip|hold the|lose the|no more',
  all: 'all(?: of (?:them|these|those))?|everything|every one',
  both: 'both(?: of (?:them|these|those))?',
  and: 'and|plus',
  or: 'or',
  from: 'from|out of',
  to: 'to|into',
  last: '(?:last|final)(?: one| option)?(?! (?:week|month|year|night|time|\\w+day))|latter',
  zero: 'no|without',

  cancel: 'cancel(?:l?ing|lation)?|abort|call off|stop',
  retain: '(?:keep(?:ing)?|h(?:old|ang) on to) (?:the|my|it|them|this|that)',
  reason: "changed? (?:of |my )mind|(?:don'?t|do not|no longer) (?:want|need)",
  staff:
    'humans?|persons?|people|agents?|some(?:one|body)|any(?:one|body)|operator|rep(?:resentative)?|manager|supervisor|boss|staff|advis[eo]r|(?:customer )?(?:service|support)',
  opener: 'also|now|first|actually|just|maybe|oops|by the way|btw|in that case|ok(?:ay)?(?= [a-z])',
  wish: `(?:i|we)(?: \\w+)?(?: (?:want|need|wanna|wish|would (?:\\w+ )?like|have to|must)|'d (?:\\w+ )?like)|(?:i'?m|i am) (?:looking|trying)|help me
    |let'?s|let me(?! know)|(?:how|where) (?:do|can|could|would|should) (?:i|we)|(?:(?:tell|show) me )?how to|(?:can|could|may) (?:i|we|you|u)|(?:would|will) you|is it possible
    |what(?:'s| is| are) the (?:process|procedure|steps|way)`,
  order: `send|pay|transfer|move|book|reserve|schedule|buy|order|return|refund|exchange|cancel|change|update|reset|block|freeze|close
    |open|check|show|find|search|look|get|give|tell|track|report|add|remove|make|put|set|play|call|use|try|withdraw|talk|speak|help`,
  unwanted:
    "(?:don'?t|do not|not|no longer) (?:want|need|wish|trying|asking|looking) to|^(?:please )?(?:don'?t|do not)",
  question: `what(?:'?s)?(?! an? \\w+ ?[.!,])|why|how|when(?! i\\b)|where(?:'s)?|who|which(?! (?:is|was) [^?]*$)|(?:is|are|was|were|does|did|will|would|should|shall|can|could|may|do|have|has)(?:n'?t)? (?:i|you|u|we|it(?! ?(?:[.,!]|$|please|now))|there|that(?! ?(?:[.,!]|$|please))|this|they|my|the)
    |(?:(?:can|could) you |please )?(?:tell me|let me know|explain)|i(?:'d like| would like| want| need) to know|i(?: was)? wonder(?:ing)?`,
  proposal: `(?:how|what) about|(?:can|could|may|shall|would|will) (?:you|u|we|i|it) (?:\\w+ )?(?:be|do|make|set|use|put|change|move|switch|go|have|get|try|take)
    |(?:is|would|does|will) .{1,40} (?:ok|okay|alright|fine|good|work|possible)(?= ?[?.!]?$)`,
  terms: `how (?:long|soon|often|much (?:does|do|is|will|would) (?!my|i\\b)\\w+)|what (?:happens|if|would)|why|is there|polic(?:y|ies)
    |(?:know|wonder|wondering|tell me|explain) (?:how(?! to)|what|when|where|why|if|whether|about)`,
  own: 'my|our',
  link: 'and(?: then| also)?|but|then|so',
  past: 'did|was|were|happened|last',
  lacking: `forgot(?:ten)?|i forget|no (?:idea|clue)|(?:can'?t|cannot|don'?t|do not) (?:remember|recall|know|find|have(?= (?:it|one|that|my|the)\\b))`,

  minus: 'minus|negative',
  point: 'point',
  currencyCode: 'usd|eur|gbp|cad|aud|nzd|mxn|inr|jpy|cny|chf|brl',
  numberJoiner: '(?<=(?:hundred|thousand|million) )and',
  loneScale: '(?:a )?(?:hundred|thousand)|a (?:dozen|grand|million)',
  ordinalSuffix: 'st|nd|rd|th',
  article: 'an?',
  spokenZero: 'oh',
  streetKind: `st|street|ave|avenue|rd|road|blvd|boulevard|ln|lane|dr|drive|way|ct|court|pl|place|terrace|circle|cir|parkway|pkwy
    |highway|hwy|square|sq|trail|loop|close|crescent|row|alley|plaza`,
  streetLead: 'p\\.? ?o\\.? box',
  compass: '[ns][ew]?|[ew]|(?:north|south|east|west)(?=,)',
  unit: 'c/o(?: [a-z]+){1,3}|apt|apartment|suite|ste|unit|floor|flat|building|bldg|room',
  state: `a[lkzr]|c[aot]|d[ec]|fl|ga|hi|i[dlna]|k[sy]|la|m[edainsot]|n[evhjmycd]|o[hkr]|p[ar]|ri|s[cd]|t[nx]|ut|v[ta]|w[aviy]|alabama
    |alaska|arizona|arkansas|california|colorado|connecticut|delaware|florida|georgia|hawaii|idaho|illinois|indiana|iowa|kansas
    |kentucky|louisiana|maine|maryland|massachusetts|michigan|minnesota|mississippi|missouri|montana|nebraska|nevada
    |new (?:hampshire|jersey|mexico|york)|(?:north|south) (?:carolina|dakota)|ohio|oklahoma|oregon|pennsylvania|rhode island
    |tennessee|texas|utah|vermont|(?:west )?virginia|washington|wisconsin|wyoming`,
};

export const roles: Record<Role, RoleWords> = {
  origin: {
    named: 'origin|source|from|sender|departure|departing|leaving|starting|pickup',
    before: "from|out of|leav(?:e|ing)|depart(?:ing)?|(?:i'?m|i am|start|starting|leave|leaving) (?:in|at)",
    after: 'to',
  },
  destination: {
    named: 'destination|target|^to|to$|arrival|going',
    before: 'to|into|towards?|visit(?:ing)?|reach|arriv(?:e|ing) (?:in|at)|(?:leave|leaving|headed|bound) for',
  },
  start: {
    named: 'start|begin|from|departure|depart|outbound|leaving|check ?in|pick ?up|onward',
    before:
      'from|since|start(?:ing|s)?|leav(?:e|ing)|depart(?:ing|ure)?|check(?:ing)?[ -]?in|pick(?:ing)?(?: \\w+)?[ -]?up|(?<!check(?:ing)?[ -])out',
  },
  end: {
    named: 'end|until|return|returning|inbound|check ?out|drop ?off',
    before:
      'until|till?|to|through|end(?:ing)?|return(?:ing)?|back|home|check(?:ing)?[ -]?out|drop(?:ping)?(?: \\w+)?[ -]?off',
  },
  place: {
    named: 'city|town|location|area|place|where|state|country|airport|station|destination|origin',
    before: 'in|near(?: to)?|around|visit(?:ing)?',
  },
  recipient: { named: 'recipient|payee|receiver|beneficiary|contact|who|whom', before: 'to|for|pay|send' },
  ownName: { named: '^(?:(?:full|customer|your) )?name|your (?:full )?name', before: "i'?m|i am|this is|call me" },
  firstName: { named: '(?:first|given) name' },
  lastName: { named: '(?:last|family) name|surname' },
  maker: { named: 'artist|author|director|directed|brand|maker', before: 'by' },
  title: {
    named: 'name|title',
    before: 'called|named|titled|name it|call it|at|with|go(?:ing)? to|watch|see|play|hear|listen to',
  },
  reference: { named: 'id|number|reference|ref|zip|postcode|code|sku' },
  description: {
    named: `reason|description|describe|message|notes?|details|problem|issue|comments?|feedback|memo|complaint|summary|explain
      |explanation|why|happened|symptoms|question|instructions|subject|wrong`,
    before: 'because',
  },
  amount: { named: 'amount|price|cost|sum|budget|how much', before: 'send|pay|transfer|withdraw|deposit|move|refund' },
  duration: { named: 'length|duration|how long', after: 'days?|nights?' },
  birth: { named: 'birth|born|birthday|dob|birthdate', before: 'born' },
  headcount: {
    named: 'passengers|people|guests|travell?ers|tickets|seats|party|group|adults|riders',
    before: "for|(?:party|group) of|we(?:'re| are)",
    after: 'people|persons?|passengers?|guests?|travell?ers?|tickets?|seats?|adults?|of us|pax',
  },
};

export const synonyms = [
  'update change modify amend',
  'book reserve reservation',
  'flight ticket trip booking',
  'send transfer',
  'pay payment',
  'withdraw withdrawal',
  'waive waiver',
  'buy purchase order',
  'fee charge cost',
  'month monthly',
  'much amount sum money',
  'date day',
  'age year old',
  'phone mobile cell telephone',
  'email mail',
  'zip postcode postal',
  'children child kid',
  'bath bathroom',
  'bed bedroom',
  'code verification authentication authenticator security otp',
];
