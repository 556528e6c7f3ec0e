import type { Language } from './language.ts';

/** English, which is understood in every locale. */
export const english: Language = {
  tags: {
    yes: `yes y yeah yea yeh ya yah yep yup yap yess yessir aye affirmative sure surely ok okay okey oki k kk okie_dokie
      okey_dokey alright alrighty aight all_right absolutely definitely certainly indeed of_course exactly precisely
      agreed i_agree agree i_accept accept accepted approve approved confirmed i_confirm i_consent i_authorize go_ahead
      go_for_it go_on do_it do_that do_so please_do let's_go lets_go by_all_means you_bet for_sure sure_thing why_not
      uh_huh roger righto right_o right_on spot_on you_got_it you've_got_it u_got_it that's_it thats_it that's_the_one
      make_it_so make_it_happen bingo no_problem no_problems not_a_problem no_worries no_objection no_objections
      i'm_fine_with i'm_good_with i'm_ok_with i'm_okay_with i_am_fine_with i_am_good_with i_am_okay_with
      sounds_like_a_plan deal that's_a_go couldn't_be_better could_not_be_better positive that_will_do that'll_do that_would_do you_nailed_it nailed_it 👍 ✅ 👌`,
    praise: `right correct correctly good great fine perfect perfectly excellent fantastic wonderful awesome cool nice lovely
      brilliant super superb terrific amazing splendid ideal sweet accurate true works work suits suit suitable
      acceptable satisfactory confirm proceed continue ready happy comfortable in_order what_i_want what_i_wanted
      what_i_need what_i_said what_i_asked_for i_like_it i_like_that i'll_take_it love_it checks_out about_right certain satisfied good_job well_done as_i_asked as_i_wanted as_requested what_i_requested good_to_go no_changes that_one this_one`,
    no: `no n nope nah naw nay negative no_way no_thanks no_thank_you not_really not_now not_today not_at_all not_quite
      not_right_now not_this_time absolutely_not definitely_not certainly_not of_course_not i'd_rather_not rather_not
      decline i_decline i_refuse i'll_pass i_disagree false 👎`,
    negation: `not dont doesnt didnt wont wouldnt cant cannot couldnt shouldnt isnt arent wasnt werent havent hasnt aint
      never nor busy away unavailable impossible bad no_good without instead_of rather_than except apart_from all_but everything_but nobody no_one anything_but other_than`,
    hedge: `if unless provided providing assuming suppose supposing as_long_as so_long_as on_condition depends depending
      whether only_when only_after i_don't_know i_do_not_know dunno idk not_sure unsure not_certain no_idea i_guess
      i_suppose i_don't_mind i_don't_care don't_remember can't_remember make_sure yeah_right kind_of sort_of kinda almost
      nearly mostly partly need_to_confirm have_to_confirm kidding joking hypothetically for_example last_time usually
      normally previously used_to whatever doubt would_have be_sure will_confirm i'm_here i_am_here skip forgot i_forget`,
    contrast: 'but however although though yet whereas',
    fix: `meant i_mean instead changed_my_mind change_my_mind on_second_thought on_second_thoughts scratch_that
      my_mistake my_bad oops whoops typo mistyped should_be should_have_been supposed_to_be i_said`,
    aside: 'actually make_it make_that rather in_fact',
    change: 'change correction changed changing switch update modify edit fix adjust amend correct_the correct_my move',
    wrong: 'wrong incorrect mistake mistaken error',
    bound: `more_than less_than fewer_than higher_than lower_than greater_than later_than earlier_than no_later_than
      no_more_than at_least at_most up_to over under above below before after half half_of double twice triple times
      plus minus percent % more less fewer extra or_more or_less or_later or_earlier max maximum minimum prior_to off_of each_to each_for apiece next_to`,
    other:
      'another other others different else cheaper later earlier sooner higher lower bigger smaller reverse opposite',
    maybe: 'maybe perhaps probably possibly might i_think i_believe hopefully',
    wait: `wait hold_on hang_on hold_up hold_off not_yet not_just_yet not_ready one_moment a_moment one_sec a_sec one_second
      just_a_second wait_a_second give_me_a_second hold_on_a_second hang_on_a_second one_minute a_minute a_min one_min
      moment_please let_me_check let_me_see let_me_think let_me_look let_me_find let_me_get let_me_grab let_me_confirm
      let_me_double_check need_to_check need_to_think have_to_check bear_with_me brb be_right_back still_looking pause`,
    repeat: `repeat say_that_again say_it_again say_again come_again pardon what_was_that what_did_you_say huh one_more_time
      what_was_the_question what_do_you_mean i_don't_understand i_do_not_understand didn't_understand didn't_catch
      didn't_get_that didn't_hear can_you_confirm could_you_confirm what_are_the_options what_are_my_options`,
    keep: `keep_it keep_that keep_the_original keep_the_old keep_the_previous keep_the_first leave_it leave_that as_it_was
      as_it_is stick_with don't_change keep_my keep_our keep_the`,
    cancel: 'cancel',
    quit: `stop abort quit exit never_mind nevermind nvm forget_it forget_about_it forget_that forget_this call_it_off
      start_over give_up drop_it`,
    none: 'none neither none_of neither_of neither_one nothing not_any n/a not_listed not_in_the_list not_on_the_list',
    all: 'all both everything all_of every_one',
    greeting: `hi hello hey hiya howdy greetings good_morning good_afternoon good_evening good_day how_are_you
      how_are_you_doing how's_it_going`,
    thanks: 'thanks thank thank_you thx ty tks cheers appreciate appreciated grateful many_thanks thanks_a_lot',
    goodbye: `bye goodbye good_bye good_night see_you take_care that's_all thats_all that_is_all that'll_be_all
      that_will_be_all that_would_be_all that's_everything that_is_everything nothing_else nothing_more all_set i'm_good
      im_good i_am_good i'm_fine i'm_okay i'm_ok i'm_done we're_done have_a_nice_day have_a_good_day have_a_great_day`,
    request: `block freeze unfreeze close lock unlock reset activate deactivate dispute report complain complaint refund
      replace delete remove upgrade downgrade lost stolen fraud old previous former reschedule track balance fee fees limit`,
    past: 'i_sent i_gave i_typed i_entered we_sent i_transferred i_booked i_ordered was were did had paid spent made bought got ago charged happened tried told spoke',
    filler: `a an the this that these those it its i im ive me my mine myself we us our you u your youre yours thats is am are be
      been being do does done doing have has will would shall should can could may must to of for with and so then as at
      in on about just please pls plz kindly well oh ah um umm uh uhh hm hmm er sir madam maam now right_now right_away really very
      quite much lot totally completely entirely here there let lets like love want wanna wish need prefer preferred
      preference go going gonna get give sounds sound seems seem looks look said say stated mentioned outlined listed
      described discussed details detail information info request process processing procedure step steps next_step
      next_steps terms conditions policy understand understood got_it i_see noted willing interested glad sorry help
      assistance again ahead thing things one way finalize finalise complete submit apply accepting confirming
      confirmation proceeding needed necessary needs ma'am by_me as_soon_as_possible asap immediately truly pretty seems_to_be appears finalizing completing applied finally by_the_way btw anyway dear friend buddy mate man
      under_these under_those under_the_terms you_got you_have_got let_me_know`,
    everyday: `if_possible if_you_can if_you_could if_that's_ok if_that's_okay if_that_works if_you_don't_mind also too only
      from into by via through per each every out up off back around approximately roughly exact specifically total new
      next current future some any or what which how when where who him her his their theirs them they he she
      since until till til between during starting start begin beginning end ending today moment time date day days night
      nights week month monthly year morning afternoon evening number amount sum money funds cash dues bill bills charge
      charges cost price budget pay paying payment payments send sending sent transfer transferred transferring
      transaction transactions deposit withdraw withdrawal wire settle settling clear clearing handle handling spread set
      setup aside put make making use using take taking choose pick select try keep find search searching looking check
      checkout book booked booking reserve reservation schedule scheduled appointment order buy buying purchase
      account accounts card bank ticket tickets seat seats class flight flights fly flying travel traveling travelling trip
      leave leaving depart departing departure arrive arriving arrival return returning come coming head heading home stay
      staying catch visit visiting planning hoping thinking intend expect needing room table group party people person
      follows following receive received associated registered file linked mobile cell phone text message code
      name contact belonging belongs called named option choice available availability free possible best better
      preferably ideally still show list tell ask create rebook actual restaurant hotel dinner lunch breakfast slot tables
      rooms service session delivery deliver delivered pickup collect credit debit friends years_old soon plan arrange arranging invoice invoices savings checking checkin girlfriend boyfriend bring bringing to_me interest additional address located live living moved moving city airport
      son daughter wife husband mother father mom mum dad brother sister uncle aunt cousin landlord partner family`,
  },
  sets: {
    article: 'a an',
    determiner: 'the a an my our your his her their this that',
    preposition: 'to from into for on at in of with by until till',
    copula: 'is are was be s',
    and: 'and',
    or: 'or',
    minus: 'minus negative',
    point: 'point',
    ordinalSuffix: 'st nd rd th',
    asks: 'what whats why how when where who whom whose which',
    auxiliary:
      'is are am was were do does did can could will would should shall may have has isnt dont doesnt wont cant',
    subject: 'i you u we it there that this they he she my the your these those',
    also: 'also btw additionally',
    intent: 'like want wish should shall will prefer need',
    title: 'mr mrs ms miss dr',
    nameJoiner: 'de del la van von der da of upon',
    option: 'option number choice item no',
    last: 'last latter final',
    duration: 'second seconds minute minutes hour hours day days night nights week weeks month months year years',
    numbered: 'account order card flight room invoice booking ticket ending',
    period: 'week fortnight month year',
    generic: 'number count quantity qty value many integer answer',
    person: 'recipient payee receiver beneficiary name contact surname holder sender who whom',
    relative:
      'son daughter wife husband mother father mom mum dad brother sister uncle aunt cousin landlord partner friend girlfriend boyfriend colleague',
    place: 'city town origin destination state province country location airport station',
    description: `reason description describe message note notes details problem issue comment comments feedback memo complaint
      summary explain explanation why happened symptoms question instructions subject wrong`,
    reference: 'id number reference ref zip postcode postal code sku',
    birth: 'birth born birthday dob birthdate',
    ending: 'return returning back until till til to through end ending checkout inbound',
    streetKind: `st street ave avenue rd road blvd boulevard ln lane dr drive way ct court pl place terrace ter circle cir
      parkway pkwy highway hwy square sq trail loop close crescent row alley plaza box`,
    unit: 'apt apartment suite ste unit floor flat building bldg room',
    self: 'i me myself',
    possessive: 'my our',
    demonstrative: 'this that these those',
    toward: 'to into',
    away: 'from',
    of: 'of',
    purpose: 'for to with from',
    within: 'in',
    by: 'by',
    modal: 'can could should would will may',
    please: 'please pls plz',
    opener: 'and so please by the way btw also well oh first',
    standIn: 'one',
    many: 'many',
    pair: 'both',
    onDay: 'on',
    apiece: 'each every',
    besides: 'also too',
    absent: 'out off work working booked',
    pronoun: 'i you u we it they',
    imperative: 'do have dont',
    asked: 'question options',
    heard: 'got see noted understood',
    apology: 'sorry',
    relation: 'after before over under up times',

    adverb: 'or each per every if only just about around like next total today monthly til too also',
    zero: 'no without',
    oh: 'oh',
    bareScale: 'hundred thousand',
    dayArticle: 'the',
    group: 'group party family',
    pays: 'send pay transfer withdraw deposit refund wire move give sending paying',
    holds: 'have has got owe owes earn left',
    trying: 'planning thinking hoping wondering going trying have how',
    paperwork: 'details detail information info terms conditions policy steps help assistance procedure confirmation',
    particulars: 'fee fees amount price cost total rate date time address number name balance details',
    confirms: 'confirm',
    excepting: 'except',
    unsettling: 'myself mine again about',
    nod: 'ok okay okey k kk alright right cool',
    conditional: '',
    already: '',
    negator: '',
    streetLead: '',
    compass: 'n s e w ne nw se sw north south east west',
    placeWord: 'new city us the',
  },
  patterns: {
    introduction: `this is|i'?m|i am`,
    pause:
      '(?:give me|wait|hold on|hang on)(?: for| just| like)? (?:a few|a couple of|\\w+) (?:sec|second|min|minute)s?',
    puzzled: '(?:sorry,? )?what|sorry|eh',
    lacking:
      "forgot(?:ten)?|i forget|no (?:idea|clue)|(?:can'?t|cannot|can not|don'?t|do not)(?: \\w+){0,3}? (?:remember|recall|know|find it|think of|have(?= (?:it|one|that|my|the)\\b))",
    undelivered:
      "(?:(?:did|have|has)(?:n'?t| not)|never|not)(?: yet)? (?:get|got|gotten|receive|received|see|seen)(?: (?:it|one|anything|(?:an? |the |any |my |your )?(?:code|text|e-?mail|sms|message))|(?= yet|\\W*$))|(?:it|code|text|e-?mail|sms|message) (?:still )?(?:(?:did|has)(?:n'?t| not)|never) (?:come|came|arrived?)|nothing (?:has )?(?:came|come|arrived)|no code|re-?send(?: (?:it|(?:the |my )?code)|(?= please|\\W*$))|send (?:me )?(?:it|the code) again|(?:new|another) code",
    progress:
      "(?:is there )?any (?:news|updates?|word|luck|progress)|how much longer|(?:are you|is any(?:one|body)) (?:still )?there|still there|(?:i'?m |i am )?still waiting|have you heard(?: back| anything)?|what'?s (?:happening|taking so long)",
    card: 'card(?: number| no\\.?)?',
    is: `is|was|it'?s|that'?s`,
    refersBack: `it'?s|it is|it was|here it is|here`,
    otherNumber:
      'phone|mobile|cell|number|zip|postal|order|account|amount|card|send|pay|transfer|call|flight|booking|id|ending|since',
    phone:
      '(?:tele|cell)?phone|mobile|cell|(?:my|wrong|right|correct|new|other) number|(?:send|text) (?:it |the code )?to',
    headCount: `for|we(?:'?re| are|'ll be| will be)`,
    withdraws: `(?:i(?:'?ve| have)? )?changed my mind`,
    unwanted: `i (?:don'?t|do not|no longer) (?:want|need|wish)(?: to)?`,
    goOn: 'continue|proceed|go on|go ahead|do (?:this|that|it)',
    anyMore: 'any ?more|any longer|after all',
    placeholder: `(?:the |my )?(?:same|usual)(?: one| as \\w+)?|(?:that|this|the other) one|(?:the one )?on (?:file|record|my account)|see above|i (?:already|just) (?:told you|said)|you know|him|her|them|any(?:thing|where|one|body)|wh(?:ich|er|o)ever|unknown|tb[acd]|later|in a bit|today|tomorrow|none of your business|menu|undo|(?:go )?back|hurry up|come on|seriously|lol|lmao|(?:ha){2,}h?|omg|wtf|ugh+|argh+`,
    retyped: 'to|or|no|not|sorry|oops|i mean|actually|and',
    beforeValue: 'on|at|to|for|from|in|the|my',
    reach: `(?:talk|speak|chat|talking|speaking) (?:to|with)|(?:connect|transfer|put|pass|get|give|switch) me(?: through| over)?(?: to| with)?|escalate(?: this| it)? to|(?:want|need|like|prefer|get|have)(?= (?:an? |some )?(?:real|live|actual|human|agent|rep|operator|manager|supervisor))`,
    person: `(?:an? |the |your |some |one of your )?(?:real |live |actual |human |bank |customer service |customer |support )*(?:person|humans?(?: being)?|agents?|representative|rep|operator|manager|supervisor|advis[eo]r|someone|somebody|staff|employee|worker|customer (?:service|support))`,
    proposal: `(?:how|what) about|why not|(?:can|could|may|shall|would|will) (?:you|u|we|i|it) (?:please |just |maybe |actually )?(?:be|do|make|send|transfer|pay|book|set|use|put|change|move|switch|go|have|get|try|take|leave|come|fly|schedule|reserve|withdraw|search|find|look|check|pick|say|proceed)|is it possible to (?:make|do|book|change|move|come|send|use)|(?:is|would|does|will) .{1,40} (?:ok|okay|alright|fine|good|work|possible|available|free)$|(?:do you have|have you got) (?:any|a|free|something)`,
    offer: `(?:shall|should|can|may) (?:i|we)|(?:like|want|wish|ready|willing)(?: me| us)? to|^`,
    echo: `(?:all )?done|(?:i|we|it|that) (?:do|am|are|is|would|will|have|did|can|was|does)|i'd (?:like|love) (?:that|to)|i would (?:like|love) (?:that|to)`,
    demurs: `(?:i'?m|i am|we'?re|we are) (?:all )?(?:fine|good|ok|okay|alright)(?: now)?|it(?: works|'s working| is working)(?: fine)? now`,
    volunteers: '(?:shall|should|can|may) (?:i|we)|(?:like|want) (?:me|us) to',
    takesOver: `(?:all )?done|(?:i|we)(?:'ll| will| can| did)(?: do (?:it|that))?|let me`,
    rejects: 'not|except|instead of|rather than',
    secret: 'texted(?: me)?|codes?|pins?|otp|passcode|pass code|password|cvv2?|cvc|2fa|token',
    notSecret: `zip|postal|post|promo|promotion|promotional|booking|discount|coupon|voucher|country|area|dialing|dialling|airport|error|sort|swift|branch|bank|product|item|tracking|reference|reservation|referral|billing|currency|tax|order|status|bar|diagnosis|procedure`,
    frame: `it'?s|it is|that'?s|that is|that would be|it would be|it'?ll be|it will be|call me|make it|use|(?:i want|i need|i'?d like|i would like)(?= an? | the )`,
  },
  tables: {
    numbers: `zero=0 one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10 eleven=11 twelve=12 thirteen=13
      fourteen=14 fifteen=15 sixteen=16 seventeen=17 eighteen=18 nineteen=19 twenty=20 thirty=30 forty|fourty=40 fifty=50
      sixty=60 seventy=70 eighty=80 ninety=90`,
    ordinals: `first=1 second=2 third=3 fourth=4 fifth=5 sixth=6 seventh=7 eighth=8 ninth=9 tenth=10 eleventh=11 twelfth=12
      thirteenth=13 fourteenth=14 fifteenth=15 sixteenth=16 seventeenth=17 eighteenth=18 nineteenth=19 twentieth=20
      thirtieth=30`,
    repeats: 'double=2 triple=3',
    scales: 'and_a_half=0.5 dozen=12 hundred=100 thousand|k|grand=1000 lakh=100000 million=1000000 billion=1000000000',
    currencies: `$=USD,CAD,AUD,NZD,SGD,HKD,MXN,ARS,CLP,COP,UYU,DOP,TWD dollar|dollars|buck|bucks=USD,CAD,AUD,NZD,SGD,HKD,TWD
      us_$|us_dollar|us_dollars|u_s_dollars|american_dollars=USD c_$|ca_$|canadian_dollar|canadian_dollars=CAD
      au_$|australian_dollar|australian_dollars=AUD nz_$|new_zealand_dollars=NZD singapore_dollars=SGD
      hk_$|hong_kong_dollars=HKD €|euro|euros=EUR £|pound|pounds|quid|sterling|pounds_sterling|british_pounds=GBP
      ¥=JPY,CNY yen|japanese_yen=JPY yuan|renminbi|rmb|chinese_yuan=CNY ₹|indian_rupees=INR rupee|rupees=INR,PKR,LKR,NPR
      peso|pesos=MXN,ARS,CLP,COP,PHP,UYU,DOP mx_$|mexican_peso|mexican_pesos=MXN franc|francs|swiss_franc|swiss_francs=CHF
      ฿|baht|thai_baht=THB rupiah|indonesian_rupiah=IDR ₩|korean_won=KRW r_$|reais|brazilian_real=BRL rand=ZAR
      ₽|ruble|rubles|roubles=RUB ₺|lira=TRY zloty|zlotys=PLN krona|kronor=SEK krone|kroner=NOK,DKK dirham|dirhams=AED,MAD
      ringgit=MYR ₦|naira=NGN ₪|shekel|shekels=ILS ₫=VND ₱=PHP cent|cents|pence=cents`,
    dates: `january|jan=M1 february|feb=M2 march|mar=M3 april|apr=M4 may=M5 june|jun=M6 july|jul=M7 august|aug=M8
      september|sep|sept=M9 october|oct=M10 november|nov=M11 december|dec=M12 monday|mon=W1 tuesday|tue|tues=W2
      wednesday|wed=W3 thursday|thu|thur|thurs=W4 friday|fri=W5 saturday|sat=W6 sunday|sun=W7
      today|tonight|this_morning|this_afternoon|this_evening|later_today|earlier_today=R0 tomorrow|tmrw|tommorow|tomorow=R1
      day_after_tomorrow=R2 yesterday|last_night=R-1 day_before_yesterday=R-2 day|days=d week|weeks=w1 fortnight=w2
      month|months=m year|years=Y next|following=X1 this|current|coming|this_coming|upcoming=X0
      last|past|this_past|previous=X-1 in=i ago=g from|from_now=F a|an=a1 a_couple|a_couple_of|couple_of=a2
      end|last_day=E the|of=_`,
    times: `am=P0 pm=P12 morning|in_the_morning|this_morning=P1 afternoon|in_the_afternoon|this_afternoon=P13
      evening|in_the_evening|this_evening=P13 night|at_night|in_the_night|tonight=P24 noon|midday=N12 midnight=N0
      o'clock|oclock|o_clock|sharp=K h|hrs=H quarter|a_quarter=Q15 half=Q30 past|after=p to|till|til|before=t
      minutes|minute|mins=m hour|hours=u in=i ago=g a|an=a1 at|around=@ oh=z from|between=F`,
    extremes: `cheapest|least_expensive|lowest_price|lowest_priced|lowest_fare=price,low cheaper|less_expensive=price,low,two
      most_expensive|priciest|dearest=price,high more_expensive=price,high,two earliest|soonest|oldest=time,low
      earlier|older=time,low,two latest|most_recent|newest=time,high later|newer|more_recent=time,high,two`,
    addressLabels: `street|street_address|street_name|address_line|address_line_1=street city|town=city
      state|province|region|county|state_code=state zip|zip_code|zipcode|postal_code|postcode|post_code=zip_code
      country|country_code=country`,
    cues: `origin|source|from|sender=from,origin,departure,depart,leave,leaving,out,source
      destination|target=to,into,destination,arrival,arrive,visit
      recipient|payee|receiver|beneficiary=to,into,for,their,theirs,his,her,recipient,payee,receiver,name,contact,pay,send
      departure|depart|outbound=leave,leaving,depart,departure,out,go,going,start,from,onward,outbound
      return|inbound=return,back,home,until,till,til,to,through,inbound
      start|begin|from|checkin|arrival=from,since,between,start,begin,arrive,arrival,come,coming,checkin
      end|to|until|checkout=to,until,till,til,through,end,checkout,leave,leaving
      passengers|people|guests|travelers|travellers|tickets|seats|party=passenger,people,person,guest,traveler,traveller,ticket,seat,group,party,pax,us,adult
      kids|children=kid,child,children,boy,girl,son,daughter,little adults=adult,grown
      address=street,city,state,zip,postcode,country age=year,old dob|birth|birthday|birthdate=born,birth,birthday,dob amount=sum,much date=day phone=mobile,cell,telephone,number email=mail zip=postcode,postal,zipcode`,
  },
  synonyms: `update|change|correction|modify|amend cancel|cancellation|retract book|booking|reserve|reservation
    flight|plane|ticket|booking|trip send|transfer|payment pay|payment|bill|charges|fees|dues|settle
    code|verification|authentication|authenticator|otp|pin|passcode|security|digit fee|charge|cost withdraw|withdrawal|funds
    send|money|funds buy|purchase|order`,
};
