#include "message.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

MLGO_PRINTF(2, 0) static void add(Message *message, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);

  char *text = length < 0 ? NULL : realloc(message->text, message->length + (size_t)length + 1);
  if (!text) {
    message->out_of_memory = true;
    return;
  }
  vsnprintf(text + message->length, (size_t)length + 1, format, arguments);
  message->text = text;
  message->length += (size_t)length;
}

void mlgo_message_add(Message *message, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  add(message, format, arguments);
  va_end(arguments);
}

void mlgo_message_send(Message *message, mlgo_severity severity, const mlgo_reporter *reporter) {
  const char *text = message->out_of_memory ? "out of memory" : message->text;
  if (reporter)
    reporter->report(reporter->context, severity, text);
  else
    fprintf(stderr, "%s: %s\n", severity == MLGO_ERROR ? "error" : "warning", text);
  free(message->text);
}

bool mlgo_fail(const mlgo_reporter *reporter, const char *format, ...) {
  Message message = {0};
  va_list arguments;
  va_start(arguments, format);
  add(&message, format, arguments);
  va_end(arguments);
  mlgo_message_send(&message, MLGO_ERROR, reporter);
  return false;
}
