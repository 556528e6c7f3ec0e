import type { SearchWords } from '../search-words.ts';

/** What search knows of English. */
export const englishSearch: SearchWords = {
  grammar: `
    a about actually after again all already also am an and another any anymore anyone anything anyway are arent as at be
    because been before being both but by can cannot cant could couldnt did didnt do does doesnt doing done dont down each
    else even ever every for from had hadnt has hasnt have havent having he her here hers him his how hows i if im in
    instead into is isnt it its ive just kindly lets like many may maybe me might mine more most much must my myself no nor
    not nothing now of off on once one only onto or other our ours out over own please pls quite rather really same shall
    she should since so some someone something still such than that thats the their them then there theres these they this
    those normally usually though through to too u until up upon us very was wasnt we were werent weve what whats when where wheres whether
    which while who whom whos whose why will with without wont would wouldnt yet you youd youll your youre yours youve
    afternoon bye cheers cool dear evening fine good goodbye great hello hey hi hm hmm morning nice nope oh ok okay sorry
    sure thank thanks um well yeah yep yes plz thx asap
    want wanted wants wanna gotta need needed needs wish try trying tried able possible help tell know let wondering`,
  borrowed: 'a has he me no',
  common: `
    allow ask back come customer day find get give go gone got keep last long look made make new next old put request right say
    see set show start take thing think time today tomorrow use user way week went work year yesterday
    issue policy problem question thought
    two three four five six seven eight nine ten`,
  synonyms: {
    change: 'change update modify edit amend alter switch correct revise adjust reschedule',
    cancel: 'cancel terminate unsubscribe discontinue',
    book: 'book reserve reservation schedule',
    buy: 'buy bought purchase',
    refund: 'refund reimburse repay',
    return: 'return',
    order: 'order parcel package shipment delivery',
    track: 'track status trace locate',
    arrive: 'arrive deliver ship',
    send: 'send sent transfer wire',
    pay: 'pay paid payment',
    bill: 'bill invoice',
    price: 'price cost fee charge',
    money: 'money cash funds',
    lost: 'lost lose missing misplaced',
    stolen: 'stolen stole steal theft',
    block: 'block freeze frozen lock',
    broken: 'broken broke damaged faulty defective cracked',
    address: 'address',
    phone: 'phone telephone mobile cellphone',
    password: 'password passcode',
    login: 'login signin logon',
    luggage: 'luggage baggage bag suitcase',
    flight: 'flight fly plane',
    appointment: 'appointment visit consultation',
    doctor: 'doctor physician gp',
    prescription: 'prescription medication medicine',
    subscription: 'subscription membership',
    complaint: 'complaint complain',
    dispute: 'dispute chargeback contest',
    delete: 'delete remove erase',
    late: 'late delay overdue',
    warranty: 'warranty guarantee',
    birth: 'birth birthday born',
    card: 'card',
    account: 'account',
    balance: 'balance',
    hours: 'hours open opening',
    abroad: 'abroad international overseas',
    child: 'child children kid',
    pet: 'pet dog cat',
  },
  wish: `(?:(?:want|need|like|love|wish|trying|(?:im|am|were) going|able|possible|how|(?:i|we) have) to|wanna|gotta|please|pls|plz|kindly|help me(?: to)?|lets
    |(?:can|could|may|would|will) (?:you|u)|(?:can|could|may|how do|where do) (?:i|we)|(?:(?:^|(?:i|we) )(?:want|need)|(?:id|would) like)(?: to)?
    |(?:whats|what is|what are)(?= my ))`,
  refusal: '(?:dont|do not|not|no longer|never) (?:want|need|wish|trying|asking) to|^(?:please )?(?:dont|do not)',
  links: 'and but so because then or',
  determiners: 'a an the my our this that these those some another your his her their',
  afterVerb: 'me us it them something up out off over in into to for from back',
  compounding: '',
  lightVerbs: `get make have do be take give go see find look search know ask create request start begin set arrange use
    access process submit file complete handle sort fix organize provide assist receive obtain`,
  acts: `
    cancel change update modify reschedule postpone book reserve buy sell rent order place pay refund reimburse return
    exchange swap replace repair deposit contribute add put invest withdraw transfer roll borrow lend split open close
    block unblock freeze unfreeze lock unlock activate deactivate upgrade downgrade renew extend increase raise decrease
    reduce lower subscribe unsubscribe enroll apply dispute contest appeal complain track check verify confirm reset
    download print share insure`,
  things: `
    hotel room flight train bus car taxi ferry cruise tour table restaurant meal seat luggage visa passport lounge parking
    account balance card loan mortgage pension insurance statement receipt limit interest tax rent tuition
    electricity gas water internet cable utility subscription membership gym class course concert movie haircut
    appointment prescription vaccine email phone password pin username address beneficiary voucher warranty`,
  anything: 'something anything someone somebody item product purchase order thing stuff',
  others: 'someone somebody they he she',
  describing: `
    current recent upcoming existing outstanding remaining pending previous first second main whole entire full quick
    urgent cheap cheaper direct early exact usual regular standard normal actual total little small big large few extra
    monday tuesday wednesday thursday friday saturday sunday tonight
    eleven twelve twenty thirty forty fifty sixty seventy eighty ninety hundred thousand dollar euro pound buck`,
  describingEnding: /.{3}(?:ed|est|ful|less|ous|ive|able|ly|teen)$/,
  pastEnding: /.{2}[^e]ed$/,
  irregular: {
    bought: 'buy',
    froze: 'freeze',
    gave: 'give',
    made: 'make',
    paid: 'pay',
    sent: 'send',
    sold: 'sell',
    spent: 'spend',
    taken: 'take',
    took: 'take',
    withdrawn: 'withdraw',
    withdrew: 'withdraw',
  },
  asking: 'where when how what why',
  why: /\b(?:why|how come)\b|^what .* for$/,
  howLong: /\bhow long/,
  duration: /\b(?:second|minute|hour|day|week|month|year|instant|immediate|long|until|overnight|once|never|forever)/,
  marks: { question: 'Q', answer: 'A' },
};
