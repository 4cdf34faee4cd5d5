/* Just enough of MLIR's syntax to measure nesting, to respell later versions, and to explain text
   that MLIR has rejected. */
#ifndef MLGOC_SCANNER_H
#define MLGOC_SCANNER_H

#include "input_limits.h"
#include <stdbool.h>
#include <stddef.h>

typedef enum {
  TOKEN_END,
  TOKEN_WORD,   /* a name or number, with any sigil such as % or # */
  TOKEN_STRING, /* without its quotes */
  TOKEN_SYMBOL,
  TOKEN_TOO_DEEP, /* the bracket that opens level MAX_NESTING + 1 */
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *text;
  size_t length;
} Token;

/* Starts zeroed, but for `cursor`, which points at text that ends with a NUL. */
typedef struct {
  const char *cursor;
  int depth;
  const char *open_brackets[MAX_NESTING];
} Scanner;

Token scanner_next(Scanner *scanner);

/* The first token from `cursor` on, with no count of brackets. */
Token scanner_peek(const char *cursor);

/* Where the text goes on, after any closing quote. */
const char *token_end(Token token);
bool token_is(Token token, const char *text);
bool token_starts_with(Token token, const char *prefix);

#endif
