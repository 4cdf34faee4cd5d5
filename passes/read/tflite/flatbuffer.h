/* FlatBuffers, read by field number. Each part is verified as it is reached, so no schema is
   needed. Places are offsets into the file, and 0 stands for a part that is absent. */
#ifndef MLGO_READ_TFLITE_FLATBUFFER_H
#define MLGO_READ_TFLITE_FLATBUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const uint8_t *data;
  size_t size;
} Bytes;

/* These return false if the file is damaged. */
bool flat_follow(Bytes file, size_t offset, size_t *target);
bool flat_field_count(Bytes file, size_t table, int *count);
bool flat_field(Bytes file, size_t table, int number, size_t width, size_t *field);
/* The elements start four bytes after `vector`. */
bool flat_vector(Bytes file, size_t vector, size_t width, size_t *count);
bool flat_string(Bytes file, size_t string);

#ifdef __cplusplus
}
#endif

#endif
