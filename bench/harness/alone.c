/* A model by itself, for processors that are emulated. It needs no library. */
#include "alone.h"

#include "m.h"

static m_t instance;

/* Seeded inputs: floats from -1 to 1, and any bytes for other types. */
void model_start(void) {
  const mlgo_model *model = m_describe();
  uint32_t seed = 1;
  m_init(&instance);
  for (int i = 0; i < model->input_count; i++) {
    char *input = (char *)&instance + model->inputs[i].offset;
    const size_t step = model->inputs[i].type[0] == 'f' ? sizeof(float) : 1;
    for (size_t at = 0; at < model->inputs[i].size; at += step) {
      seed = seed * 1664525 + 1013904223;
      if (step == 1)
        input[at] = (char)(seed >> 24);
      else
        *(float *)(input + at) = (float)(int8_t)(seed >> 24) / 128;
    }
  }
}

void model_run(void) {
  m_run(&instance);
}

uint32_t model_digest(void) {
  uint32_t digest = 0;
  for (size_t i = 0; i < sizeof instance.out; i++)
    digest = digest * 31 + ((const unsigned char *)&instance.out)[i];
  return digest;
}
