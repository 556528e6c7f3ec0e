import type { Progress } from '../../files/progress.ts';
import type { ChatModel, ModelRequest } from '../../models/model.ts';
import type { Signatures } from '../../workflow/signature.ts';
import type { Workflow } from '../../workflow/tree.ts';

/** What a procedure is imported into, and by which model. */
export interface ProseOptions {
  readonly name: string;
  /** The file that errors name. */
  readonly file: string;
  readonly tools: Signatures;
  /** The names of the project's own value types. */
  readonly types?: readonly string[];
  /** The workflows that the project has. What is written is checked together with them. */
  readonly workflows?: readonly Workflow[];
  /** Without one, every step is left open. */
  readonly model?: ChatModel;
  readonly progress?: Progress;
  readonly onUsage?: ModelRequest['onUsage'];
}

/** What a whole policy is imported into. `name` is given to its task, if it has only one. */
export interface PolicyOptions extends ProseOptions {
  readonly model: ChatModel;
  /** Told what will be written, before the slow part. Throw to stop there. */
  readonly onPlan?: (planned: { readonly workflows: readonly string[]; readonly knowledge: boolean }) => void;
}
