/* What posix.c needs from linux.c or macos.c. */
#ifndef MLGO_SYSTEM_POSIX_H
#define MLGO_SYSTEM_POSIX_H

#include "system.h"

/* A file in `directory` that has no name until it is given one, so that even SIGKILL leaves nothing
   behind. Returns -1 where there is no such thing. */
int open_nameless(const char *directory);
bool give_name(int descriptor, const char *path);

#endif
