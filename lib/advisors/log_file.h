/* An advisor's training log, which any number of threads append to. */
#ifndef MLGO_LIB_ADVISORS_LOG_FILE_H
#define MLGO_LIB_ADVISORS_LOG_FILE_H

#include "advisor.h"

/* The first call in a process creates the file and writes its header. */
bool log_file_open(Advisor *advisor, const mlgo_host *host, const mlgo_reporter *reporter);

/* Appends the bytes in one piece. */
bool log_file_append(const Advisor *advisor, const char *bytes, size_t size,
                     const mlgo_reporter *reporter);

#endif
