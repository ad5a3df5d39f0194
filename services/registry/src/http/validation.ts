import { type ArgumentMetadata, StandardSchemaValidationPipe } from '@nestjs/common';
import { z } from 'zod';
import { plainIssue } from '#admin/plain-issues';
import { ToolgateError } from '#contracts/errors';

const MAX_REPORTED_ISSUES = 10;

// The pipe validates through Standard Schema, which takes no options.
z.config({ customError: plainIssue });

/** A body that is still bytes is validated where it is parsed. */
class ValidationPipe extends StandardSchemaValidationPipe {
  override async transform<Value>(value: Value, metadata: ArgumentMetadata): Promise<Value> {
    return Buffer.isBuffer(value) ? value : super.transform(value, metadata);
  }
}

export const validationPipe = new ValidationPipe({
  transform: true,
  exceptionFactory: (issues) => {
    const lines = issues
      .slice(0, MAX_REPORTED_ISSUES)
      .map(({ path, message }) => (path?.length ? `${path.map(String).join('.')}: ${message}` : message));
    return new ToolgateError('invalid_request', lines.join('; '));
  },
});
