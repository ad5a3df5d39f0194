/** The words of an operation's id: `issues/create-comment` and `issues.createComment` give "Issues: create comment". */
export function summaryOf(id) {
  const words = (text) =>
    text
      .replace(/([a-z\d])([A-Z])/g, '$1 $2')
      .replace(/[./_]|-(?!\d)/g, ' ')
      .toLowerCase();
  const [, subject, action] = /^(?:(.*)[./])?(.*)$/.exec(id);
  const text = subject ? `${words(subject)}: ${words(action)}` : words(action);
  return text[0].toUpperCase() + text.slice(1);
}
