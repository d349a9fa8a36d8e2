const COMPLAINT =
  /%!(?:[a-zA-Z]\((?:[^()=]{1,30}=|MISSING|BADINDEX|<nil>)|\((?:EXTRA|NOVERB|BADWIDTH|BADPREC))/;

/** What Go prints where a format does not fit its values, less the value, which may be secret. */
export const complaintIn = (value: unknown): string | undefined =>
  typeof value === 'string' ? COMPLAINT.exec(value)?.[0].replace(/=$/, '=…').concat(')') : undefined;

/** Whether it is about a verb for integers, which no number that a function gets can fit. */
export const wantsInteger = (complaint: string): boolean => /^%![cdoOU]\(float64=/.test(complaint);

export const describeComplaint = (complaint: string): string =>
  wantsInteger(complaint)
    ? `${complaint}, since a pipeline's numbers are float64: convert to int64 first, or use %.0f`
    : `${complaint}, since the format does not fit its values`;

/** What a template writes for a missing field. */
export const NO_VALUE = '<no value>';
