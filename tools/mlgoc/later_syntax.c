/* These things differ:

     tosa.argmax %0 axis(1) nan_mode<IGNORE> : ...   attributes are clauses
     "tosa.cast"(%0) <{input_unsigned = true}>       some are new, and MLIR 22 drops a property that
                                                     it does not know, where it keeps an attribute
     dense<"0x010001"> : tensor<3xi1>                an i1 takes a byte, and not a bit
     tosa.yield :                                    MLIR 22 cannot read a yield of nothing

   The first two become the generic form with one dictionary, which every version reads. */
#include "later_syntax.h"
#include "scanner.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* What goes around a clause's value. Any other clause holds an attribute as it stands. */
typedef struct {
  const char *name, *before, *after;
  bool is_list;
} Clause;

static const Clause clauses[] = {
    {"axis", "", " : i32", false},
    {"dilation", "array<i64", ">", true},
    {"kernel", "array<i64", ">", true},
    {"mode", "#tosa.resize_mode<", ">", false},
    {"nan_mode", "#tosa.nan_mode<", ">", false},
    {"out_pad", "array<i64", ">", true},
    {"pad", "array<i64", ">", true},
    {"perms", "array<i32", ">", true},
    {"rounding_mode", "#tosa.rounding_mode<", ">", false},
    {"stride", "array<i64", ">", true},
};

typedef struct {
  Respelling *respelling;
  const char *source, *copied; /* the text up to `copied` has been dealt with */
  Scanner scanner;
  Token token;
} Reader;

static void put(Output *output, const void *data, size_t size) {
  output_append(mlirStringRefCreate(data, size), output);
}

static void add_anchor(Reader *r) {
  const Anchor anchor = {r->respelling->text.size, (size_t)(r->copied - r->source)};
  put(&r->respelling->anchors, &anchor, sizeof anchor);
}

/* Changes come in the order of the text. */
static void change(Reader *r, const char *start, size_t length, const char *text) {
  put(&r->respelling->text, r->copied, (size_t)(start - r->copied));
  r->copied = start;
  add_anchor(r);
  put(&r->respelling->text, text, strlen(text));
  r->copied += length;
  add_anchor(r);
}

static void insert(Reader *r, const char *place, const char *text) {
  change(r, place, 0, text);
}

static void advance(Reader *r) {
  r->token = scanner_next(&r->scanner);
}

static void change_token(Reader *r, const char *text) {
  change(r, r->token.text, r->token.length, text);
  advance(r);
}

static bool at(const Reader *r, const char *text) {
  return token_is(r->token, text);
}

static bool at_end(const Reader *r) {
  return r->token.kind == TOKEN_END;
}

static Token token_after(Token token) {
  return scanner_peek(token_end(token));
}

/* The token after these texts, if they come in a row from `token` on; otherwise the end. */
static Token match(Token token, const char *const *texts) {
  for (; *texts; texts++, token = token_after(token))
    if (!token_is(token, *texts))
      return (Token){TOKEN_END, "", 0};
  return token;
}
#define MATCH(token, ...) match(token, (const char *const[]){__VA_ARGS__, NULL})

/* The elements of a shape such as 2x3xi1, or 0 if it is not one of i1. */
static size_t count_of_bits(Token shape) {
  size_t count = 1;
  char *rest = (char *)shape.text;
  for (; isdigit((unsigned char)*rest); rest += *rest == 'x')
    if (__builtin_mul_overflow(count, strtoull(rest, &rest, 10), &count))
      return 0;
  return rest + 2 == shape.text + shape.length && memcmp(rest, "i1", 2) == 0 ? count : 0;
}

static void pack_bits(Reader *r) {
  const Token hex = r->token;
  if (hex.length < 6 || memcmp(hex.text, "0x", 2) != 0 || hex.text[hex.length] != '"')
    return;
  const size_t count = count_of_bits(MATCH(token_after(hex), ">", ":", "tensor", "<"));
  const char *digits = hex.text + 2;
  if (hex.length % 2 || count != hex.length / 2 - 1 ||
      strspn(digits, "0123456789abcdefABCDEF") != 2 * count)
    return;
  change(r, digits, 2 * count, "");
  for (size_t first = 0; first < count; first += 8) {
    unsigned byte = 0;
    for (size_t i = first; i < first + 8 && i < count; i++)
      byte |= (unsigned)(memcmp(digits + 2 * i, "00", 2) != 0) << i % 8;
    put(&r->respelling->text, "0123456789ABCDEF" + (byte >> 4), 1);
    put(&r->respelling->text, "0123456789ABCDEF" + (byte & 15), 1);
  }
  add_anchor(r);
}

static void pass_token(Reader *r) {
  if (r->token.kind == TOKEN_STRING)
    pack_bits(r);
  advance(r);
}

/* From just inside a bracket, whose depth is given, to the token that closes it. */
static void pass_to_closer(Reader *r, int depth) {
  while (!at_end(r) && r->scanner.depth >= depth)
    pass_token(r);
}

static bool starts_clause(Token token) {
  if (token.kind != TOKEN_WORD || !isalpha((unsigned char)*token.text))
    return false;
  const Token next = token_after(token);
  return token_is(next, "(") || token_is(next, "<");
}

static void respell_clause(Reader *r) {
  Clause clause = {.before = "", .after = ""};
  for (size_t i = 0; i < sizeof clauses / sizeof *clauses; i++)
    if (at(r, clauses[i].name))
      clause = clauses[i];
  advance(r);
  const int depth = r->scanner.depth;
  change_token(r, " = ");
  const bool is_list = clause.is_list && at(r, "[");
  if (is_list || !clause.is_list)
    insert(r, r->token.text, clause.before);
  if (is_list) {
    change_token(r, token_is(token_after(r->token), "]") ? "" : ": ");
    pass_to_closer(r, depth + 1);
    if (at(r, "]"))
      change_token(r, clause.after);
  }
  pass_to_closer(r, depth);
  if (at(r, ")") || at(r, ">"))
    change_token(r, clause.is_list ? "" : clause.after);
}

/* Ends the dictionary that is being written, or runs it into one that follows. */
static void join_dictionary(Reader *r, bool is_empty) {
  if (!at(r, "{"))
    insert(r, r->copied, "}");
  else
    change_token(r, is_empty || token_is(token_after(r->token), "}") ? "" : ", ");
}

static void respell_custom_form(Reader *r) {
  const Token name = r->token;
  Token last = name, next = token_after(name);
  while (token_is(next, ",") || (next.kind == TOKEN_WORD && strchr("%#", *next.text))) {
    last = next;
    next = token_after(next);
  }
  advance(r);
  if (token_is(name, "tosa.yield") && at(r, ":")) {
    change(r, name.text, name.length, "\"tosa.yield\"()");
    change_token(r, ": () -> ()");
  }
  if (!starts_clause(next) || token_is(next, "loc"))
    return;
  insert(r, name.text, "\"");
  insert(r, name.text + name.length, "\"(");
  insert(r, last.text + last.length, ") {");
  while (r->token.text < next.text)
    advance(r);
  for (respell_clause(r); starts_clause(r->token); respell_clause(r))
    insert(r, r->copied, ",");
  join_dictionary(r, false);
}

static void respell_generic_form(Reader *r) {
  advance(r);
  if (!at(r, "("))
    return;
  const int depth = r->scanner.depth;
  pass_to_closer(r, depth);
  if (MATCH(r->token, ")", "<", "{").kind == TOKEN_END)
    return;
  advance(r);
  change_token(r, "");
  advance(r);
  const bool is_empty = at(r, "}");
  pass_to_closer(r, depth + 1);
  if (MATCH(r->token, "}", ">").kind == TOKEN_END)
    return;
  change_token(r, "");
  change_token(r, "");
  join_dictionary(r, is_empty);
}

bool respell_later_syntax(const Source *source, Respelling *respelling) {
  Reader r = {respelling, source->data, source->data, .scanner = {.cursor = source->data}};
  for (advance(&r); !at_end(&r);)
    if (!token_starts_with(r.token, "tosa."))
      pass_token(&r);
    else if (r.token.kind == TOKEN_STRING)
      respell_generic_form(&r);
    else
      respell_custom_form(&r);
  if (respelling->anchors.size)
    put(&respelling->text, r.copied, (size_t)(source->data + source->size + 1 - r.copied));
  return !respelling->text.is_out_of_memory && !respelling->anchors.is_out_of_memory;
}

void respelling_free(Respelling *respelling) {
  output_free(&respelling->text);
  output_free(&respelling->anchors);
}

size_t original_offset(const Respelling *respelling, size_t offset) {
  const Anchor *anchors = (const Anchor *)respelling->anchors.data;
  const size_t count = respelling->anchors.size / sizeof *anchors;
  size_t next = 0;
  while (next < count && anchors[next].respelled <= offset)
    next++;
  if (next == 0)
    return offset;
  const size_t original = anchors[next - 1].original + (offset - anchors[next - 1].respelled);
  return next < count && anchors[next].original < original ? anchors[next].original : original;
}
