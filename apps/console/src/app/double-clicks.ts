/**
 * Makes a double click count as one. Its second half would hit whatever the first has put under the pointer: a dialog's
 * button, the next row, or a switch that now reads the other way. Selecting a word needs no click event.
 * What people do click repeatedly, such as "next page", has `data-repeats`.
 */
export function ignoreSecondClicks(): void {
  addEventListener(
    'click',
    (event) => {
      if (event.detail < 2 || (event.target as Element).closest('[data-repeats]')) return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
}
