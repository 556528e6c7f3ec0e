/** The most characters in a workflow's file. */
export const MAX_WORKFLOW_LENGTH = 1_000_000;

/** The most characters in the front matter. */
export const MAX_FRONT_MATTER_LENGTH = 100_000;

/** The most lines in a workflow's body. */
export const MAX_LINES = 20_000;

/** The most list items in a workflow. */
export const MAX_STEPS = 10_000;

/** How deep list items may be nested. */
export const MAX_NESTING = 32;

/** The largest count of `Repeat up to … times`. */
export const MAX_REPEATS = 1000;

/** The most lines over which a list item's first paragraph, or a quotation, may be wrapped. */
export const MAX_WRAPPED_LINES = 200;
