/* LLVM's decoder, since iconv loads its own at run time, which a static program cannot. */
#ifndef MLGOC_UNICODE_H
#define MLGOC_UNICODE_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

bool is_utf8(const char *text);

/* From UTF-16 with a byte-order mark, into `size / 2 * 3` bytes at most. Returns the end of what it
   wrote, or null for anything but UTF-16. */
char *utf16_to_utf8(const char *text, size_t size, char *result);

#ifdef __cplusplus
}
#endif

#endif
