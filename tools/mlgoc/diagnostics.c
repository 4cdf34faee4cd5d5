#include "diagnostics.h"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MESSAGE = 4000, EXCERPT_BEFORE = 60, EXCERPT_WIDTH = 100 };

typedef struct {
  char text[MAX_MESSAGE + sizeof "..."];
  size_t length;
} Message;

static bool is_control(char c) {
  return (unsigned char)c < ' ' || c == '\x7F';
}

static void message_append(MlirStringRef part, void *user_data) {
  Message *message = user_data;
  for (size_t i = 0; i < part.length && message->length < MAX_MESSAGE; i++) {
    char c = part.data[i], *end = message->text + message->length;
    if (message->length + sizeof "\\00" >= MAX_MESSAGE) {
      memcpy(end, "...", sizeof "...");
      message->length = MAX_MESSAGE;
    } else {
      message->length +=
          snprintf(end, sizeof "\\00", is_control(c) && c != '\n' ? "\\%02X" : "%c", c);
    }
  }
}

static void message_append_text(Message *message, const char *text) {
  message_append(mlirStringRefCreateFromCString(text), message);
}

static Message format_message(const char *format, va_list arguments) {
  char raw[MAX_MESSAGE + 1];
  vsnprintf(raw, sizeof raw, format, arguments);
  Message message = {0};
  message_append_text(&message, raw);
  return message;
}

static void print_message(const char *subject, const char *position, const char *severity,
                          const Message *message) {
  Message safe_subject = {0};
  message_append_text(&safe_subject, subject);
  fprintf(stderr, "%s%s: %s: %s\n", safe_subject.text, position, severity, message->text);
}

static void print_excerpt(const char *line, const char *place) {
  const char *start = place - line > EXCERPT_BEFORE ? place - EXCERPT_BEFORE : line;
  char excerpt[EXCERPT_WIDTH + 1] = {0};
  int length = 0;
  for (; length < EXCERPT_WIDTH && !strchr("\r\n", start[length]); length++)
    excerpt[length] = is_control(start[length]) ? ' ' : start[length];
  const char *lead = start == line ? "  " : "  ...";
  fprintf(stderr, "%s%s%s\n%*s^\n", lead, excerpt, strchr("\r\n", start[length]) ? "" : "...",
          (int)(strlen(lead) + (place - start)), "");
}

static void print_at(const Source *source, const char *place, const char *severity,
                     const Message *message) {
  const char *line = source->data;
  size_t number = 1;
  for (const char *end; (end = memchr(line, '\n', place - line)); number++)
    line = end + 1;
  char position[48];
  snprintf(position, sizeof position, ":%zu:%td", number, place - line + 1);
  /* The user has no file with a converter's lines. */
  print_message(source->path, source->format == FORMAT_MLIR ? position : "", severity, message);
  print_excerpt(line, place);
}

#define FORMAT_ARGUMENTS(message, format)                                                          \
  va_list arguments;                                                                               \
  va_start(arguments, format);                                                                     \
  Message message = format_message(format, arguments);                                             \
  va_end(arguments)

bool report_error(const char *subject, const char *format, ...) {
  FORMAT_ARGUMENTS(message, format);
  print_message(subject, "", "error", &message);
  return false;
}

void report_note(const char *subject, const char *format, ...) {
  FORMAT_ARGUMENTS(message, format);
  print_message(subject, "", "note", &message);
}

void report_at(const Source *source, const char *place, const char *severity, const char *format,
               ...) {
  FORMAT_ARGUMENTS(message, format);
  print_at(source, place, severity, &message);
}

/* The first of the places that inlining and fusion have combined. */
static MlirLocation first_part(MlirLocation location) {
  if (mlirLocationIsACallSite(location))
    return first_part(mlirLocationCallSiteGetCallee(location));
  unsigned count = mlirLocationIsAFused(location) ? mlirLocationFusedGetNumLocations(location) : 0;
  MlirLocation *parts = count ? malloc(count * sizeof *parts) : NULL;
  if (!parts)
    return location;
  mlirLocationFusedGetLocations(location, parts);
  location = first_part(parts[0]);
  free(parts);
  return location;
}

/* Where a location is in the text, or NULL. MLIR calls text that it parsed from memory "-". */
static const char *find_place(const Respelled *text, MlirLocation location) {
  const Source *source = text->source;
  if (source->is_bytecode || source->format != FORMAT_MLIR ||
      !mlirLocationIsAFileLineColRange(location))
    return NULL;
  MlirStringRef file = mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location));
  int line = mlirLocationFileLineColRangeGetStartLine(location);
  int column = mlirLocationFileLineColRangeGetStartColumn(location);
  if (!mlirStringRefEqual(file, mlirStringRefCreateFromCString("-")) || line < 1 || column < 1)
    return NULL;

  const char *parsed = text->respelling ? text->respelling->text.data : source->data;
  const char *start = parsed;
  while (--line > 0) {
    start = strchr(start, '\n');
    if (!start++)
      return NULL;
  }
  if ((size_t)column - 1 > strcspn(start, "\n"))
    return NULL;
  const size_t offset = (size_t)(start - parsed) + column - 1;
  return source->data + (text->respelling ? original_offset(text->respelling, offset) : offset);
}

/* A converter's name for a layer, or a line of the file that this one was made from. */
static void append_origin(Message *message, MlirLocation location) {
  if (mlirLocationIsAName(location)) {
    message_append_text(message, "\n  in layer ");
    message_append(mlirIdentifierStr(mlirLocationNameGetName(location)), message);
  } else if (mlirLocationIsAFileLineColRange(location) &&
             mlirLocationFileLineColRangeGetStartLine(location) > 0) {
    message_append_text(message, "\n  at ");
    mlirLocationPrint(location, message_append, message);
  }
}

static void print_diagnostic(const Respelled *text, MlirDiagnostic diagnostic, bool is_placed) {
  const Source *source = text->source;
  static const char *const severities[] = {[MlirDiagnosticError] = "error",
                                           [MlirDiagnosticWarning] = "warning",
                                           [MlirDiagnosticNote] = "note",
                                           [MlirDiagnosticRemark] = "remark"};
  const char *severity = severities[mlirDiagnosticGetSeverity(diagnostic)];
  Message message = {0};
  mlirDiagnosticPrint(diagnostic, message_append, &message);

  /* MLIR's dump of the operation only helps when there is no text to point at. */
  static const char dump[] = "see current operation";
  if (strncmp(message.text, dump, strlen(dump)) == 0) {
    message.text[strcspn(message.text, "\n")] = '\0';
    if (!is_placed)
      print_message(source->path, "", severity, &message);
    return;
  }

  MlirLocation location = first_part(mlirDiagnosticGetLocation(diagnostic));
  const char *place = find_place(text, location);
  if (place) {
    print_at(source, place, severity, &message);
  } else {
    append_origin(&message, location);
    print_message(source->path, "", severity, &message);
  }
  for (intptr_t i = 0; i < mlirDiagnosticGetNumNotes(diagnostic); i++)
    print_diagnostic(text, mlirDiagnosticGetNote(diagnostic, i), place);
}

static MlirLogicalResult handle_respelled(MlirDiagnostic diagnostic, void *text) {
  print_diagnostic(text, diagnostic, false);
  return mlirLogicalResultSuccess();
}

static MlirLogicalResult handle(MlirDiagnostic diagnostic, void *source) {
  return handle_respelled(diagnostic, &(Respelled){source, NULL});
}

void diagnostics_attach(MlirContext context, const Source *source) {
  mlirContextAttachDiagnosticHandler(context, handle, (void *)source, NULL);
}

MlirDiagnosticHandlerID diagnostics_attach_respelled(MlirContext context, const Respelled *text) {
  return mlirContextAttachDiagnosticHandler(context, handle_respelled, (void *)text, NULL);
}
