export { askExpert } from './ask-expert.ts';
export { type ChatResult, resumeChat, startChat, type TeamChat } from './chat.ts';
export type { CodeOptions } from './code/options.ts';
export { runCode } from './code/run.ts';
export { consult, consultation } from './consult.ts';
export { assistant, type Member, person } from './members.ts';
export { type Team, team } from './roster.ts';
export { runTeam } from './run-team.ts';
