/** A fault that the user can mend. Its message is the whole report, so it is shown without a stack. */
export class UserError extends Error {}
