#include "advice.h"
#include "diagnostics.h"
#include "scanner.h"
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REEXPORT                                                                                   \
  "mlgoc reads TOSA 1.0 from MLIR 22 on, so re-export the model, or give mlgoc the .tflite or "    \
  "ONNX file"

enum { MAX_UNKNOWN_OPERATORS = 100, MAX_NAME = 64 };

typedef struct {
  Token older, quoted_enum; /* the first sign of each; TOKEN_END if there is none */
  Token unknown[MAX_UNKNOWN_OPERATORS];
  int unknown_count;
} Signs;

/* TOSA 1.0 renamed these attributes, or made operands of them. */
static const char *const retired_attributes[] = {"double_round",
                                                 "input_zp",
                                                 "max_fp",
                                                 "max_int",
                                                 "min_fp",
                                                 "min_int",
                                                 "multiples",
                                                 "multiplier",
                                                 "new_shape",
                                                 "out_shape",
                                                 "quantization_info",
                                                 "scale",
                                                 "shift",
                                                 "size",
                                                 "start",
                                                 "value",
                                                 "border",
                                                 "offset",
                                                 "output_zp",
                                                 NULL};
static const char *const enum_attributes[] = {"mode", "nan_mode", "rounding_mode", NULL};

static bool is_one_of(Token token, const char *const *words) {
  while (*words && !token_is(token, *words))
    words++;
  return *words;
}

static void keep_first(Token *sign, Token token) {
  if (sign->kind == TOKEN_END)
    *sign = token;
}

static void add_unknown(Signs *signs, Token name) {
  for (int i = 0; i < signs->unknown_count; i++)
    if (signs->unknown[i].length == name.length &&
        memcmp(signs->unknown[i].text, name.text, name.length) == 0)
      return;
  if (signs->unknown_count < MAX_UNKNOWN_OPERATORS)
    signs->unknown[signs->unknown_count++] = name;
}

/* Looks at three tokens in a row, between a TOSA operator's name and its types. */
static void inspect_attribute(Signs *signs, Token name, Token next, Token value) {
  if (name.kind != TOKEN_WORD || !isalpha((unsigned char)name.text[0]))
    return;
  bool is_enum = is_one_of(name, enum_attributes);
  if (token_is(next, "=") && is_one_of(name, retired_attributes))
    keep_first(&signs->older, name);
  else if (token_is(next, "=") && is_enum && value.kind == TOKEN_STRING)
    keep_first(&signs->quoted_enum, name);
}

/* In `%0 = dialect.name`, or `%0:2 = "dialect.name"`. */
static bool names_operator(Token result, Token equals, Token name) {
  return result.kind == TOKEN_WORD &&
         (result.text[0] == '%' || isdigit((unsigned char)result.text[0])) &&
         token_is(equals, "=") && name.length > 0 && name.length <= MAX_NAME &&
         isalpha((unsigned char)name.text[0]) && memchr(name.text, '.', name.length);
}

static bool is_known_operator(MlirContext context, Token name) {
  mlirContextGetOrLoadDialect(context, mlirStringRefCreate(name.text, strcspn(name.text, ".")));
  return mlirContextIsRegisteredOperation(context, mlirStringRefCreate(name.text, name.length));
}

static void find_signs(MlirContext context, Scanner *scanner, Signs *signs) {
  Token first = {0}, second = {0};
  int tosa_depth = -1; /* of the TOSA operator whose operands and attributes are being read */
  for (Token third; (third = scanner_next(scanner)).kind != TOKEN_END;
       first = second, second = third) {
    if (names_operator(first, second, third)) {
      tosa_depth = token_starts_with(third, "tosa.") ? scanner->depth : -1;
      if (!is_known_operator(context, third))
        add_unknown(signs, third);
    } else if (token_is(third, ":") && scanner->depth <= tosa_depth) {
      tosa_depth = -1;
    } else if (tosa_depth >= 0) {
      inspect_attribute(signs, first, second, third);
    }
  }
}

static void list_unknown_operators(const Source *source, const Signs *signs) {
  char list[MAX_UNKNOWN_OPERATORS * (MAX_NAME + 2) + 1];
  int length = 0;
  for (int i = 0; i < signs->unknown_count; i++)
    length += snprintf(list + length, sizeof list - length, "%s%.*s", i ? ", " : "",
                       (int)signs->unknown[i].length, signs->unknown[i].text);
  report_at(source, signs->unknown[0].text, "note",
            "the model has operators that are not in TOSA 1.0: %s; convert it to TOSA first", list);
}

static void advise_on_text(MlirContext context, const Source *source) {
  Scanner scanner = {.cursor = source->data};
  Signs signs = {0};
  find_signs(context, &scanner, &signs);

  if (scanner.depth > 0)
    report_at(source, scanner.open_brackets[0], "note",
              "this '%c' is never closed; is the file cut short?", *scanner.open_brackets[0]);
  if (signs.older.kind != TOKEN_END)
    report_at(source, signs.older.text, "note",
              "the attribute '%.*s' shows that this is pre-1.0 TOSA; " REEXPORT,
              (int)signs.older.length, signs.older.text);
  else if (signs.quoted_enum.kind != TOKEN_END)
    report_at(source, signs.quoted_enum.text, "note",
              "a mode in quotes is the syntax of MLIR 21 or earlier; " REEXPORT);
  else if (signs.unknown_count > 0)
    list_unknown_operators(source, &signs);
}

/* Bytecode starts with four bytes of magic, a small version and its producer, as "MLIR22.1.8".
   These are errors, not notes, because the reader can give up without a word of its own. */
static void advise_on_bytecode(const Source *source) {
  const char *producer = source->size > 5 ? source->data + 5 : "";
  long major = strncmp(producer, "MLIR", 4) == 0 ? strtol(producer + 4, NULL, 10) : 0;
  if (major > 0 && major < 22)
    report_error(source->path, "MLIR %ld wrote this bytecode, in %s; " REEXPORT, major,
                 major < 21 ? "pre-1.0 TOSA" : "an earlier form of TOSA");
  else if (major > 22) /* not conclusive: tosa-converter-for-tflite 2026.2 says MLIR 23 */
    report_error(source->path, "the bytecode is damaged or cut short, or is a later form of TOSA; "
                               "print it as text with the mlir-opt that goes with it");
  else
    report_error(source->path,
                 "the bytecode is damaged or cut short, or has a dialect that mlgoc does not read");
}

void advise_on_rejected(MlirContext context, const Source *source) {
  if (source->is_bytecode)
    advise_on_bytecode(source);
  else
    advise_on_text(context, source);
}
