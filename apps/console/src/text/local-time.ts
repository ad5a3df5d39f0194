/** Formats an instant as the value of a datetime-local field. */
export function localTimeOf(time: string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return '';
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export const instantOf = (localTime: string): string => localTime && new Date(localTime).toISOString();
