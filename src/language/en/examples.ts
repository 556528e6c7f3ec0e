import type { Examples } from '../language.ts';

export const examples: Examples = {
  cancel: [
    '(cancel|stop|abort|quit|exit)',
    '(cancel|stop|forget|drop) (it|that|this)',
    '(never mind|nevermind|nvm|forget about it|call it off|start over|I give up)',
    "(I|I've|I have) changed my mind",
    "I (don't|do not) (want|wish) to (continue|proceed|do this)",
    "I don't (want|need) (it|this) (any more|anymore|after all)",
    "(don't bother|let's not do this|I want to cancel)",
  ],
  back: [
    '(go back|back|undo|undo that|previous question|can we go back|go back one step)',
    'I want to change my last answer',
  ],
  keep: [
    '(keep|leave) (it|that)',
    '(keep|leave) it as it (was|is)',
    'keep the (original|old one)',
    "don't change (it|anything)",
  ],
  person: [
    '(agent|human|operator|representative|a person|real person|live agent|customer service|supervisor|manager)',
    '(I want to|can I|let me|I need to) (talk to|speak with|speak to) (a person|someone|an agent|a human)',
    '(talk|speak) to (a person|someone|an agent|a human|a manager|a representative)',
    '(I need|I want|get me|give me) (a person|a human|an agent|a real person)',
    '(connect me with|transfer me to|put me through to) (an agent|a human|your staff)',
    'is there (a human|a person|a real person) (there|I can talk to)',
  ],
  repeat: [
    '(what|huh|pardon|come again|repeat|repeat that|say that again|one more time)',
    '(can|could) you (repeat that|say that again)',
    "(what do you mean|what was the question|what are the options|I don't understand|I didn't get that)",
  ],
  wait: [
    '(wait|hold on|hang on|not yet|one moment|one sec|just a second|just a minute|bear with me|brb|pause)',
    '(wait|hold on|give me) a (second|minute|moment)',
    'give me (a few|two|5) minutes',
    'let me (check|think|look|see|find it|think about it)',
    "I'm not ready",
  ],
  patience: [
    "(I'll|I will|I can|ok I'll|okay I'll|fine I'll) wait",
    '(take your time|no rush|no hurry|let me know|keep me posted|still waiting|waiting)',
    '(any news|any update|how much longer|are you still there|is it done yet)',
  ],
  none: [
    '(none|neither|nothing|something else)',
    '(none|neither) of (these|those|them|the above)',
    "(it's not|it isn't|not) (listed|there|in the list|on the list)",
  ],
  more: ['(more|next|show more|show me more|more options|next page|what else|any others|show me the rest)'],
  lacks: [
    "I (don't|do not|can't) (remember|know|recall)",
    "(no idea|idk|dunno|I forgot|I have no idea|I don't have it|I can't find it)",
    "I (didn't get|haven't received|never got) (it|the code|a code|anything)",
    'the (code|text|message|email) (never|has not) (arrived|come|came)',
    '(resend|can you resend it|resend the code|send the code again|send me a new code|nothing arrived|no code came)',
  ],
  menu: ['what (can|else can) you (do|help with|help me with)', '(how can you help|what can I ask|help|menu|options)'],
  greeting: [
    '(hi|hello|hey|hiya|hi there|hello there|hey there|howdy)',
    'good (morning|afternoon|evening|day)',
    'how are you',
  ],
  thanks: [
    '(thanks|thank you|thanks a lot|thank you very much|thank you so much|many thanks|thx|ty|cheers)',
    '(thanks|thank you) for (your|the) help',
    '(I appreciate it|much appreciated)',
  ],
  goodbye: [
    '(bye|goodbye|good bye|see you|take care|good night|have a nice day)',
    "(that's|that is|that will be) (all|everything)",
    "(nothing else|I'm done|I'm good|all set|that's all for now)",
  ],
  acknowledgement: ['(got it|I see|understood|noted|makes sense|good to know)'],
  other: [
    'cancel my (flight|order|subscription|appointment)',
    '(stop a payment|it stopped working|I want my money back|send it back)',
    '(are you a real person|send money to another person|it is for one person|my manager asked for it)',
    "(I don't want to talk to an agent|I need a customer service number|someone stole my card)",
    '(I need help with my bill|can you help me book a table|I need a new card|I want to change my address)',
    '(what is my balance|what does it cost|where is my order|when are you open|how long does it take)',
    '(show me my transactions|let me check my balance|I forgot my password|leave on Friday|next week)',
    "(the second one|the blue one|that is fine|it does not fit|I didn't get my parcel|in the morning)",
    '(I want to go to Paris|I would like to see a film|send it to my sister|make it two|look in the city)',
  ],
};
