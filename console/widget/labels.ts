const ENGLISH = {
  title: 'Support',
  open: 'Chat with us',
  close: 'Close the chat',
  messages: 'Messages',
  message: 'Your message',
  send: 'Send',
  welcome: 'How can we help?',
  yes: 'Yes',
  no: 'No',
  date: 'Pick a date',
  time: 'Pick a time',
  use: 'Use this',
  you: 'You',
  assistant: 'Assistant',
  expert: 'Support team',
  unread: 'New message',
  sending: 'Sending…',
  replying: 'Writing a reply…',
  unsent: 'Your message may not have arrived.',
  refused: 'That message could not be taken. It may be too long.',
  retry: 'Try again',
  waiting: 'Waiting for our team. Their answer will appear here.',
  offline: 'Reconnecting…',
  unavailable: 'The chat is not available right now.',
  ended: 'This conversation has ended.',
  restart: 'Start a new one',
  rate: 'How did we do, from 1 (badly) to 5 (very well)?',
  comment: 'Anything to add?',
  rated: 'Thank you for your rating.',
  unrated: 'Your rating did not arrive. Please try again.',
};

/** Every word that the widget itself shows. */
export type Labels = Readonly<Record<keyof typeof ENGLISH, string>>;

/** The labels, each replaced by the script tag's `data-label-NAME` where it has one. */
export function labelsOf(script: Element): Labels {
  const given = Object.keys(ENGLISH).flatMap((name) => {
    const text = script.getAttribute(`data-label-${name}`);
    return text ? [[name, text]] : [];
  });
  return { ...ENGLISH, ...Object.fromEntries(given) };
}
