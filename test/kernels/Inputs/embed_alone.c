/* usage: embed-alone ISA NAME...
   Prints what a header would hold that used only one of the kernels' definitions, for each in turn
   and under a prefix of its own. */
#include "emit/emit.h"
#include "ir/layer_kinds.h"

#include <stdio.h>

typedef struct {
  Emitter e;
  const char *name;
} Embedding;

static void embed(void *data) {
  Emitter *e = &((Embedding *)data)->e;
  load_library(e);
  use(e, e->isa, ((Embedding *)data)->name);
  printf("%s%s", used_text(e, PLAIN), e->isa == PLAIN ? "" : used_text(e, e->isa));
}

/* A name that only other instruction sets define is no failure. */
static bool embed_all(Compilation *c, const void *data) {
  char *const *words = data;
  Isa isa = PLAIN;
  while (isa + 1 < ISA_COUNT && !same_text(isas[isa].name, words[0]))
    isa++;
  int64_t kinds[ISA_COUNT];
  for (Isa each = 0; each < ISA_COUNT; each++)
    kinds[each] = ~(isas[each].only_for_bytes << KIND_float_layers | isas[each].not_for_bytes
                                                                         << KIND_byte_layers);
  set_ints(c->module, "mlgo.layer_kinds", ISA_COUNT, kinds);
  int embedded = 0;
  for (int i = 1; words[i]; i++)
    embedded += !attempt(
        c, embed,
        &(Embedding){
            {.c = c, .name = format(c, "m%d", i), .paths = ONLY(PLAIN) | ONLY(isa), .isa = isa},
            words[i]});
  fprintf(stderr, "%d definitions for %s\n", embedded, isas[isa].name);
  return true;
}

int main(int argc, char **argv) {
  const MlirContext context = pipeline_create_context();
  const MlirModule module = mlirModuleCreateEmpty(mlirLocationUnknownGet(context));
  const bool succeeded =
      argc > 1 && compilation_run_with(mlirModuleGetOperation(module), embed_all, argv + 1);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return !succeeded;
}
