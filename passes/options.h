/* The options that decide what a model is compiled to. The driver's command line and its help, the
   plugin's options, the module's attributes and `Options` all come from one table. */
#ifndef MLGO_PASSES_OPTIONS_H
#define MLGO_PASSES_OPTIONS_H

#include "pipeline.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  OPTION_FLAG,   /* a bool that takes no value */
  OPTION_CHOICE, /* a bool, whose `value` is "WORD FOR FALSE|WORD FOR TRUE" */
  OPTION_NUMBER, /* an int64_t */
  OPTION_TEXT,   /* a string; the last one given counts */
  OPTION_LIST,   /* Names; each use adds one */
  OPTION_KEYED,  /* INPUT=VALUE, in a dictionary by the input's name */
} OptionKind;

typedef struct {
  const char *flag;        /* on mlgoc's command line, without its dashes; or NULL */
  const char *in_pipeline; /* among the options of `mlgo-lower`, where a choice is a bool */
  const char *attribute;   /* of the module */
  size_t field;            /* of Options */
  OptionKind kind;
  const char *value, *help; /* for --help */
  /* What a valid value becomes in the module, if not a string. Fails for any other. */
  MlirAttribute (*parse)(struct Compilation *, const char *value);
} OptionInfo;

extern const OptionInfo option_table[];
extern const size_t option_count;

/* One use of an option. A flag has no value. */
typedef struct {
  const OptionInfo *option;
  const char *value;
} Setting;

/* By its name in `mlgo-lower`, which every option has. */
const OptionInfo *find_option(const char *name);

/* Records settings as attributes of the module, where every pass finds them. Errors go to the
   context's diagnostic handlers. */
bool configure_module(MlirOperation module, const Setting *settings, size_t count);
/* Takes them off again, for a module that is to be stored as TOSA. */
void unconfigure_module(MlirOperation module);

/* The same for one setting, in a pass. */
void record_setting(struct Compilation *c, Setting setting);
/* Fills `c->options` from the module. */
void read_options(struct Compilation *c);

/* The line that ends the header, in what `as_source` gives. */
extern const char implementation_mark[];

/* Whether --disable turns the stage off. */
bool is_disabled(const struct Compilation *c, const Stage *stage);
/* The "mlgo-" that starts the names of our own passes may be left out. Fails if there is none. */
const Stage *find_stage(struct Compilation *c, const char *name);

#ifdef __cplusplus
}
#endif

#endif
