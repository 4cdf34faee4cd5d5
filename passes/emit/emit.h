/* What the parts of mlgo-emit share. */
#ifndef MLGO_EMIT_EMIT_H
#define MLGO_EMIT_EMIT_H

#include "ir/quantization.h"
#include "ir/steps.h"
#include "targets.h"

/* A place in a buffer or a constant. */
typedef struct {
  MlirValue memory;
  int64_t offset; /* in elements */
  bool is_written;
} Pointer;

/* One function of the header. Steps that differ only in their pointers share it. */
typedef struct {
  MlirOperation op; /* the first step that needs it */
  const char *name;
} Routine;

typedef struct {
  Routine *routine;
  int number;
  LIST(Pointer) pointers;
  const char *sizes; /* the table of what a shared routine is told at run time */
} Step;

/* An input, an output or a variable: a member of the instance. */
typedef struct {
  MlirOperation buffer;
  const char *member;
  Element element; /* as the user sees it */
  Shape shape;
  Quantization quantization;
  int open_axis; /* or -1 */
} Port;
typedef LIST(Port) Ports;

/* NAME_`suffix`, as C. `arguments` pass its parameters on. */
typedef struct {
  const char *comment, *result, *suffix, *parameters, *arguments, *body;
} PublicFunction;

typedef struct {
  Compilation *c;
  const char *name;
  struct Library *library;
  IsaSet paths;
  struct {
    MlirOperation kernels;
    const char *schedule;
  } sections[ISA_COUNT];
  Isa isa; /* of the code being emitted */
  Ports inputs, outputs, variables;
  LIST(PublicFunction) functions;
  Map places;    /* by buffer, its member; by constant's data, its name */
  Map positions; /* by variable that is slid along, the one that says how far */
  Map swept;     /* by buffer, the bytes that the sweeps being emitted have moved it on */
  Map steps;     /* by operation */
  LIST(Routine *) routines;
  Operations numbered_steps, constants;
  int64_t constant_bytes;
  bool uses_floats;
  /* The parameters of the function being emitted. */
  MlirValue instance, scratch;
} Emitter;

/* library.c: the kernels' text, copied piece by piece. */
void load_library(Emitter *e);
/* The header's name for the kernels' mlgo_`name`, which it will then include. */
const char *use(Emitter *e, Isa isa, const char *name);
/* Everything that was used of one instruction set. */
const char *used_text(Emitter *e, Isa isa);
const char *macro_undefinitions(Emitter *e);
const char *embedded_file(Compilation *c, const char *path);

/* facts.c: what the kernels are told. */
const char *facts_text(Emitter *e, Isa isa);
/* Without the lines that a fact rules out. */
const char *with_facts_applied(Emitter *e, Isa isa, const char *text);
/* Defines `takes_ISA` for each path, and `best_path`. */
const char *choice_text(Emitter *e);

/* paths.c */
IsaSet paths_of(const Emitter *e);
/* Every routine, and for each path the function that runs them. */
void emit_paths(Emitter *e);
/* Calls the best of those functions. */
void emit_choice_of_path(Emitter *e, Values arguments);
/* Fills in each path's kernels, and returns the lines that undefine their macros. */
const char *finish_paths(Emitter *e);

/* emitc.c: building EmitC. */
MlirType c_type(Emitter *e, const char *spelling);
MlirType index_type(Emitter *e);
MlirValue literal(Emitter *e, MlirType type, const char *text);
MlirValue index_literal(Emitter *e, int64_t value);
MlirValue index_arithmetic(Emitter *e, const char *op, MlirValue a, MlirValue b);
const char *spell_scalar(Emitter *e, Element element, Scalar value);
MlirValue call(Emitter *e, const char *callee, MlirType type, Values arguments);
MlirValue call_kernel(Emitter *e, Isa isa, const char *name, MlirType type, Values arguments);
MlirOperation verbatim(Emitter *e, const char *text);
/* These two leave the cursor inside, and return the parameters or the counter. */
Values begin_function(Emitter *e, const char *specifiers, const char *name, MlirType result_type,
                      size_t count, const MlirType *parameters);
MlirValue begin_for(Emitter *e, MlirValue end, int64_t step);
/* Ends the function, and goes back to the end of the module. */
void end_function(Emitter *e, Values results);
/* Region 0 is the default, and the cases follow. */
MlirOperation build_switch(Emitter *e, MlirValue value, int count, const int64_t *cases);
/* Gives a region its terminator, and moves before that. */
void enter_region(Emitter *e, MlirOperation op, int index);

/* steps.c */
void collect_steps(Emitter *e);
void emit_size_tables(Emitter *e);
void emit_routine(Emitter *e, const Routine *routine);
/* The function that runs every step with the current instruction set. */
const char *emit_schedule(Emitter *e);
MlirValue address_of(Emitter *e, Pointer pointer);

/* loops.c */
/* `pointers` are the row list, if any, and then one for each load, store and table. */
void emit_loop(Emitter *e, MlirOperation loop, const MlirValue *pointers);

/* constants.c */
void name_constant(Emitter *e, MlirOperation op);
void emit_constants(Emitter *e);

/* interface.c */
/* Fills in each @key@ of an embedded template. `fields` are keys and values in turn, then NULL;
   any other key is the model's name. */
const char *fill_in(Emitter *e, const char *path, const char *const *fields);
void collect_ports(Emitter *e);
/* The inputs, and then the outputs. */
size_t port_count(const Emitter *e);
const Port *port_at(const Emitter *e, size_t index);
int scratch_alignment(const Emitter *e);
const char *banner(Emitter *e);
const char *declarations(Emitter *e);
const char *implementation_begin(Emitter *e);
const char *implementation_end(Emitter *e);

/* descriptor.c */
const char *descriptor(Emitter *e);
const char *trace_hook(Emitter *e);

/* functions.c */
void list_public_functions(Emitter *e);
bool returns_half(const Emitter *e);
const char *prototypes(Emitter *e);
const char *definitions(Emitter *e);
/* What goes before the implementation and after it, so that one file can compile the model for the
   others. The functions that it exports start with `symbols`. */
const char *link_to_symbols(Emitter *e, const char *symbols);
const char *define_symbols(Emitter *e, const char *symbols);

/* conversions.c */
/* Of the constant that holds the port's "scale" or "zero_point", or the array of them. */
const char *scale_name(Emitter *e, const Port *port, const char *what);
const char *scale_constants(Emitter *e);
void add_conversions(Emitter *e);

/* guard.c */
const char *guard_name(Emitter *e);

/* names.c */
const char *model_name(Compilation *c);
const char *safe_identifier(Compilation *c, const char *name);
const char *quoted(Compilation *c, const char *text);

#endif
