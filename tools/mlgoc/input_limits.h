/* What mlgoc reads at most. docs/limits.md states the same figures. */
#ifndef MLGOC_INPUT_LIMITS_H
#define MLGOC_INPUT_LIMITS_H

enum {
  MAX_FILE_MIB = 1024,
  MAX_NESTING = 256,

  /* Parsing gets a budget that grows with the file. Real models use a few percent of it. */
  PARSE_SECONDS = 5,
  PARSE_SECONDS_PER_MIB = 1,
  PARSE_MIB = 1024,
  PARSE_MIB_PER_MIB = 100,
};

#endif
