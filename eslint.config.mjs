import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const forbid = (group, message) => ({
  'no-restricted-imports': ['error', { patterns: [{ group, message }] }],
});

export default defineConfig(
  { ignores: ['dist', '.nx'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  {
    files: ['{apps,libs,services}/*/src/**/*.{ts,tsx}'],
    ignores: ['**/*.spec.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/no-misused-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['apps/console/src/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: ':matches(JSXIdentifier, Identifier)[name=/^(dangerouslySetInnerHTML|innerHTML)$/]',
          message: 'The console shows what agents and servers wrote: as text, never as markup.',
        },
        {
          selector: 'CallExpression[callee.name=useMutation]',
          message: 'useAction is safe to click twice.',
        },
      ],
    },
  },
  {
    files: ['**/*.spec.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            'ExpressionStatement > CallExpression[callee.object.name=fc][callee.property.name=assert]',
          message: 'Await it, or the test ends before its property has been checked.',
        },
      ],
    },
  },
  {
    files: ['libs/{admin,auth,contracts,inspection,openapi}/**'],
    rules: forbid(
      ['@nestjs/*', 'typeorm'],
      'The CLI loads these libraries too, so they depend on no framework.',
    ),
  },
  {
    files: ['libs/policy/**'],
    rules: forbid(['@nestjs/*', 'typeorm', 'node:*', 'undici', '@nats-io/*'], 'Policy is pure: no I/O.'),
  },
);
