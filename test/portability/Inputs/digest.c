/* Runs a model on seeded inputs, and prints a hash of its outputs. Small enough for a
   microcontroller. "model.inc" includes the header, and names its NAME_describe. */
#include "model.inc"

#include <stdlib.h>

#ifdef __AVR__
#include <avr/io.h>
#include <avr/sleep.h>
static void print(char c) {
  UCSR0B = 1 << TXEN0;
  loop_until_bit_is_set(UCSR0A, UDRE0);
  UDR0 = c;
}
#define stop() sleep_mode() /* with interrupts off, this ends the simulator */
#else
#include <stdio.h>
#define print(c) putchar(c)
#define stop() fflush(stdout)
#endif

static unsigned char *instance;
static uint32_t state = 1;

static uint32_t draw(void) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

/* Odd runs get any bits. In even ones a float is between 1/8 and 32 in size. */
static void fill(const mlgo_tensor *tensor, int run) {
  unsigned char *bytes = instance + tensor->offset;
  for (size_t i = 0; i < tensor->size; i++) {
    bytes[i] = (unsigned char)draw();
    if (run % 2 == 0 && i % 4 == 3 && tensor->type[0] == 'f' && tensor->type[1] == '3')
      bytes[i] = (unsigned char)((bytes[i] & 0x83) + 0x3e);
  }
}

int main(void) {
  const mlgo_model *model = BRIDGE_DESCRIBE();
  instance = malloc(model->size);
  if (!instance)
    abort();
  uint32_t hash = 0;
  model->init(instance);
  for (int run = 0; run < 4; run++) {
    for (int i = 0; i < model->input_count; i++)
      fill(&model->inputs[i], run);
    model->run(instance);
    for (int i = 0; i < model->output_count; i++)
      for (size_t j = 0; j < model->outputs[i].size; j++)
        hash = (hash ^ instance[model->outputs[i].offset + j]) * 16777619;
  }
  print('#');
  for (int shift = 28; shift >= 0; shift -= 4)
    print("0123456789abcdef"[hash >> shift & 15]);
  print('\n');
  stop();
  return 0;
}
