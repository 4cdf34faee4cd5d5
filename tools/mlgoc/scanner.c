#include "scanner.h"
#include <ctype.h>
#include <string.h>

static const char *skip_blanks(const char *cursor) {
  for (;;) {
    while (isspace((unsigned char)*cursor))
      cursor++;
    if (cursor[0] != '/' || cursor[1] != '/')
      return cursor;
    cursor += strcspn(cursor, "\r\n");
  }
}

static bool is_word_character(char c) {
  return isalnum((unsigned char)c) || c == '_' || c == '.' || c == '$';
}

static Token scan_string(Scanner *scanner, const char *start) {
  const char *end = start + strcspn(start, "\"\\\n");
  while (end[0] == '\\' && end[1])
    end += 2 + strcspn(end + 2, "\"\\\n");
  scanner->cursor = *end ? end + 1 : end;
  return (Token){TOKEN_STRING, start, end - start};
}

static bool innermost_is_angle(const Scanner *scanner) {
  return scanner->depth > 0 && *scanner->open_brackets[scanner->depth - 1] == '<';
}

/* False if the bracket opens one level too many. */
static bool track_bracket(Scanner *scanner, const char *symbol) {
  if (strchr("([{<", *symbol)) {
    if (scanner->depth == MAX_NESTING)
      return false;
    scanner->open_brackets[scanner->depth++] = symbol;
  } else if (*symbol == '>' ? innermost_is_angle(scanner)
                            : scanner->depth > 0 && strchr(")]}", *symbol)) {
    scanner->depth--;
  }
  return true;
}

Token scanner_next(Scanner *scanner) {
  const char *start = skip_blanks(scanner->cursor), *end = start + 1;
  TokenKind kind = TOKEN_SYMBOL;
  if (*start == '"')
    return scan_string(scanner, start + 1);
  if (*start == '\0') {
    kind = TOKEN_END;
    end = start;
  } else if (is_word_character(*start) || strchr("%#!@^", *start)) {
    kind = TOKEN_WORD;
    while (is_word_character(*end))
      end++;
  } else if ((*start == '-' && *end == '>') || (*start == '<' && *end == '=')) {
    end++;
  } else if (!track_bracket(scanner, start)) {
    kind = TOKEN_TOO_DEEP;
  }
  scanner->cursor = end;
  return (Token){kind, start, end - start};
}

bool token_is(Token token, const char *text) {
  return token.kind != TOKEN_STRING && token.length == strlen(text) &&
         memcmp(token.text, text, token.length) == 0;
}
