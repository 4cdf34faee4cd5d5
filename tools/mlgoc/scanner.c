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

static Token scan_string(const char *start) {
  const char *end = start + strcspn(start, "\"\\\n");
  while (end[0] == '\\' && end[1])
    end += 2 + strcspn(end + 2, "\"\\\n");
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

Token scanner_peek(const char *cursor) {
  const char *start = skip_blanks(cursor), *end = start + 1;
  if (*start == '"')
    return scan_string(start + 1);
  if (*start == '\0')
    return (Token){TOKEN_END, start, 0};
  if (is_word_character(*start) || strchr("%#!@^", *start)) {
    while (is_word_character(*end))
      end++;
    return (Token){TOKEN_WORD, start, end - start};
  }
  const bool is_pair = (*start == '-' && *end == '>') || (*start == '<' && *end == '=');
  return (Token){TOKEN_SYMBOL, start, 1 + is_pair};
}

const char *token_end(Token token) {
  const char *end = token.text + token.length;
  return end + (token.kind == TOKEN_STRING && *end);
}

Token scanner_next(Scanner *scanner) {
  Token token = scanner_peek(scanner->cursor);
  scanner->cursor = token_end(token);
  if (token.kind == TOKEN_SYMBOL && token.length == 1 && !track_bracket(scanner, token.text))
    token.kind = TOKEN_TOO_DEEP;
  return token;
}

bool token_is(Token token, const char *text) {
  return token.kind != TOKEN_STRING && token.length == strlen(text) &&
         memcmp(token.text, text, token.length) == 0;
}

bool token_starts_with(Token token, const char *prefix) {
  return token.length >= strlen(prefix) && memcmp(token.text, prefix, strlen(prefix)) == 0;
}
