/* Diagnostics, put together piece by piece. */
#ifndef MLGO_LIB_MESSAGE_H
#define MLGO_LIB_MESSAGE_H

#include "mlgo/host.h"

#ifdef __GNUC__
#define MLGO_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define MLGO_PRINTF(string, first)
#endif

/* All zero is the empty message. */
typedef struct {
  char *text;
  size_t length;
  bool out_of_memory;
} Message;

MLGO_PRINTF(2, 3) void mlgo_message_add(Message *message, const char *format, ...);

/* Reports the message and frees it. */
void mlgo_message_send(Message *message, mlgo_severity severity, const mlgo_reporter *reporter);

/* Reports an error. Returns false, for the caller to return in turn. */
MLGO_PRINTF(2, 3) bool mlgo_fail(const mlgo_reporter *reporter, const char *format, ...);

#endif
