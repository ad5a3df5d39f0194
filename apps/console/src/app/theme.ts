import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const longList = { searchable: true, limit: 50, nothingFoundMessage: 'Nothing to choose' };
const overlay = {
  defaultProps: {
    padding: 'lg',
    closeButtonProps: { 'aria-label': 'Close' },
    // Or its <header> would count as a second banner of the page.
    attributes: { header: { role: 'none' } },
  },
  styles: { title: { fontWeight: 650, fontSize: 'var(--mantine-font-size-lg)', lineHeight: 1.3 } },
};

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 8,
  defaultRadius: 'md',
  respectReducedMotion: true,
  colors: {
    dark: [
      '#e4e6ec',
      '#c3c7d1',
      '#a0a6b4',
      '#7c8394',
      '#363b48',
      '#2b303b',
      '#232730',
      '#1a1d24',
      '#12141a',
      '#0c0e12',
    ],
  },
  headings: {
    fontWeight: '650',
    sizes: { h1: { fontSize: '1.5rem', lineHeight: '1.3' }, h2: { fontSize: '1rem', lineHeight: '1.5' } },
  },
  components: {
    Paper: { defaultProps: { withBorder: true, radius: 'lg' } },
    Badge: { defaultProps: { variant: 'light', tt: 'none', fw: 600, miw: 'max-content', fz: 'xs' } },
    EmptyState: { vars: () => ({ root: { '--empty-state-indicator-size': '1.5rem' } }) },
    Anchor: { defaultProps: { inherit: true } },
    InputWrapper: {
      // With descriptions below them, fields that stand side by side stay in line.
      defaultProps: { withAsterisk: false, inputWrapperOrder: ['label', 'input', 'description', 'error'] },
      styles: { description: { lineHeight: 1.4 } },
    },
    PasswordInput: {
      defaultProps: {
        visibilityToggleButtonProps: { 'aria-label': 'Show or hide what you typed', tabIndex: 0 },
      },
    },
    NumberInput: { defaultProps: { hideControls: true, allowDecimal: false, min: 1 } },
    Select: { defaultProps: longList },
    // What is picked stays in the list, since the keyboard cannot reach the button that removes it.
    MultiSelect: { defaultProps: longList },
    Autocomplete: { defaultProps: { limit: longList.limit } },
    Notification: {
      defaultProps: { withBorder: true, closeButtonProps: { 'aria-label': 'Dismiss' } },
      styles: { description: { color: 'var(--mantine-color-text)' } },
    },
    // A stray click must not lose what was typed, or a key that is shown once.
    Modal: {
      ...overlay,
      defaultProps: { ...overlay.defaultProps, centered: true, closeOnClickOutside: false },
    },
    Drawer: { ...overlay, defaultProps: { ...overlay.defaultProps, position: 'right', size: 'xl' } },
  },
});

/** Several of Mantine's text colours fall short of the contrast that WCAG AA asks for. */
export const readableColors: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--page-background': '#f6f7f9',
    '--line': '#e2e5ea',
    '--row-hover': '#fafbfc',
    '--added': '#e9f9f0',
    '--removed': '#fff0f0',
    '--mantine-color-disabled-color': '#495057',
    '--mantine-color-placeholder': '#6b7280',
    '--mantine-color-indigo-light': '#e7ecff',
    '--code-key': '#364fc7',
    '--code-string': '#05603f',
    '--code-literal': '#9a3d00',
    '--mantine-color-gray-light': '#e9ebef',
    '--mantine-color-text': '#1a1d24',
    '--mantine-color-dimmed': '#5b6272',
    '--mantine-color-error': '#b42318',
    '--mantine-color-red-filled': '#c92a2a',
    '--mantine-color-red-filled-hover': '#b42318',
    '--mantine-color-red-light-color': '#a11d14',
    '--mantine-color-teal-light-color': '#05603f',
    '--mantine-color-yellow-light-color': '#7a4a00',
  },
  dark: {
    '--page-background': 'var(--mantine-color-dark-8)',
    '--line': 'var(--mantine-color-dark-4)',
    '--row-hover': '#1d2028',
    '--added': '#12291f',
    '--removed': '#321b1e',
    '--mantine-color-disabled-color': 'var(--mantine-color-dark-1)',
    '--mantine-color-placeholder': '#9299a8',
    '--mantine-color-indigo-light': '#232c52',
    '--mantine-color-indigo-light-color': '#c5d0ff',
    '--code-key': '#bac8ff',
    '--code-string': '#8ce0c0',
    '--code-literal': '#ffc078',
    '--mantine-color-gray-light': 'var(--mantine-color-dark-5)',
    '--mantine-color-red-light': '#3d1c20',
    '--mantine-color-red-light-color': '#ffb3b3',
    '--mantine-color-teal-light': '#12332b',
    '--mantine-color-teal-light-color': '#8ce0c0',
    '--mantine-color-yellow-light': '#382d14',
    '--mantine-color-yellow-light-color': '#ffe08a',
    '--mantine-color-error': 'var(--mantine-color-red-4)',
    '--mantine-color-red-filled': '#c92a2a',
    '--mantine-color-red-filled-hover': '#b42318',
    '--mantine-color-anchor': 'var(--mantine-color-indigo-3)',
  },
});
