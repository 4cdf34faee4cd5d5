#include "read/tflite/flatbuffer.h"

#include <algorithm>
#include <flatbuffers/flatbuffers.h>

using namespace flatbuffers;

// A file may be larger than a flatbuffer can be, if its weights follow the flatbuffer.
static Verifier verifier_of(Bytes file) {
  return Verifier(file.data, std::min<size_t>(file.size, FLATBUFFERS_MAX_BUFFER_SIZE - 1));
}

static const Table *verified_table(Bytes file, size_t at) {
  Verifier verifier = verifier_of(file);
  const auto *table = reinterpret_cast<const Table *>(file.data + at);
  return table->VerifyTableStart(verifier) ? table : nullptr;
}

bool flat_follow(Bytes file, size_t offset, size_t *target) {
  *target = offset + verifier_of(file).VerifyOffset(offset);
  return *target != offset;
}

bool flat_field_count(Bytes file, size_t table, int *count) {
  const Table *verified = verified_table(file, table);
  if (verified)
    *count = (ReadScalar<voffset_t>(verified->GetVTable()) - FieldIndexToOffset(0)) / 2;
  return verified;
}

bool flat_field(Bytes file, size_t table, int number, size_t width, size_t *field) {
  const Table *verified = verified_table(file, table);
  if (!verified)
    return false;
  const voffset_t offset = verified->GetOptionalFieldOffset(FieldIndexToOffset(number));
  *field = offset ? table + offset : 0;
  return !offset || verifier_of(file).VerifyFieldStruct(file.data + table, offset, width, 1);
}

bool flat_vector(Bytes file, size_t vector, size_t width, size_t *count) {
  if (!verifier_of(file).VerifyVectorOrString(file.data + vector, width))
    return false;
  *count = ReadScalar<uoffset_t>(file.data + vector);
  return true;
}

bool flat_string(Bytes file, size_t string) {
  return verifier_of(file).VerifyString(reinterpret_cast<const String *>(file.data + string));
}
