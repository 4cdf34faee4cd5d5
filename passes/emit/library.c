/* Copies kernels into a header: only the paragraphs that are used, once for each instruction set,
   and under names of the model's own, so that any number of headers can share a file. */
#include "emit/emit.h"

#include <ctype.h>
#include <string.h>

/* Pairs of a path and a text, which the build generates. */
extern const char *const embedded_files[];

static const char PREFIX[] = "mlgo_";

typedef struct Paragraph {
  const char *text, *end;
  Isa isa;
  bool in_lanes, is_used;
} Paragraph;

typedef struct Library {
  struct {
    Map files, definitions;
    LIST(Paragraph *) paragraphs;
  } of[ISA_COUNT];
} Library;

const char *embedded_file(Compilation *c, const char *path) {
  for (const char *const *file = embedded_files; *file; file += 2)
    if (same_text(file[0], path))
      return file[1];
  fail(c, "internal error: '%s' is not embedded", path);
}

static bool is_name_character(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

/* The next mlgo_ name outside a comment, or NULL. Moves `at` past it. */
static const char *next_name(Compilation *c, const Paragraph *paragraph, const char **at) {
  while (*at < paragraph->end) {
    const char *start = *at;
    if (starts_with(start, "/*"))
      *at = strstr(start, "*/");
    while (is_name_character(**at))
      ++*at;
    if (starts_with(start, PREFIX))
      return format(c, "%.*s", (int)(*at - start), start);
    *at += *at == start;
  }
  return NULL;
}

/* A blank line ends a paragraph, unless it is inside braces. */
static const char *paragraph_end(const char *text) {
  for (int depth = 0; *text && (depth || !starts_with(text, "\n\n")); text++)
    depth += (*text == '{') - (*text == '}');
  return text;
}

static Paragraph *definition_of(Emitter *e, Isa isa, const char *name) {
  return map_get(&e->library->of[isa].definitions, intern(e->c, name));
}

static void add_paragraph(Emitter *e, Paragraph *paragraph) {
  const char *at = paragraph->text;
  for (const char *name; (name = next_name(e->c, paragraph, &at));)
    if (!definition_of(e, paragraph->isa, name))
      map_put(e->c, &e->library->of[paragraph->isa].definitions, intern(e->c, name),
              paragraph->in_lanes             ? paragraph
              : definition_of(e, PLAIN, name) ? definition_of(e, PLAIN, name)
                                              : paragraph);
  PUSH(e->c, e->library->of[paragraph->isa].paragraphs, paragraph);
}

static const char *resolve(Compilation *c, const char *includer, const char *line) {
  const char *name = strchr(line, '"') + 1, *slash = strrchr(includer, '/');
  const int length = (int)strcspn(name, "\"");
  if (starts_with(name, "../"))
    return format(c, "%.*s", length - 3, name + 3);
  return format(c, "%.*s%.*s", slash ? (int)(slash + 1 - includer) : 0, includer, length, name);
}

static void read_file(Emitter *e, Isa isa, const char *path) {
  Compilation *c = e->c;
  bool *seen = map_entry(c, &e->library->of[isa].files, intern(c, path), sizeof *seen);
  if (*seen)
    return;
  *seen = true;
  for (const char *text = embedded_file(c, format(c, "kernels/%s", path)); *text;) {
    Paragraph *paragraph = NEW(c, Paragraph, 1);
    *paragraph = (Paragraph){text, paragraph_end(text), isa,
                             .in_lanes = starts_with(path, "isa/") || starts_with(path, "lanes/")};
    for (const char *line = text; starts_with(line, "#include \""); line = strchr(line, '\n') + 1)
      read_file(e, isa, resolve(c, path, line));
    add_paragraph(e, paragraph);
    text = paragraph->end + strspn(paragraph->end, "\n");
  }
}

void load_library(Emitter *e) {
  e->library = NEW(e->c, Library, 1);
  read_file(e, PLAIN, "dispatch.h");
  read_file(e, PLAIN, "portable.h");
}

static const char *spelling(Emitter *e, const Paragraph *definition, const char *name) {
  const char *isa = definition->isa == PLAIN ? "" : format(e->c, "%s_", isas[definition->isa].name);
  return format(e->c, "%s_%s%s%s", e->name, PREFIX, isa, name + strlen(PREFIX));
}

static void mark_used(Emitter *e, Paragraph *paragraph) {
  if (paragraph->is_used)
    return;
  paragraph->is_used = true;
  const char *at = paragraph->text;
  for (const char *name; (name = next_name(e->c, paragraph, &at));)
    mark_used(e, definition_of(e, paragraph->isa, name));
}

const char *use(Emitter *e, Isa isa, const char *name) {
  if (!e->library->of[isa].paragraphs.count) {
    read_file(e, isa, format(e->c, "isa/%s.h", isas[isa].name));
    read_file(e, isa, "lanes.h");
  }
  name = format(e->c, "%s%s", PREFIX, name);
  Paragraph *definition = definition_of(e, isa, name);
  if (!definition)
    fail(e->c, "internal error: the kernels do not define %s", name);
  mark_used(e, definition);
  return spelling(e, definition, name);
}

const char *used_text(Emitter *e, Isa isa) {
  Text text = {0};
  for (size_t i = 0; i < e->library->of[isa].paragraphs.count; i++) {
    const Paragraph *paragraph = e->library->of[isa].paragraphs.items[i];
    if (!paragraph->is_used)
      continue;
    const char *at = paragraph->text, *copied = at;
    for (const char *name; (name = next_name(e->c, paragraph, &at)); copied = at)
      append(e->c, &text, "%.*s%s", (int)(at - strlen(name) - copied), copied,
             spelling(e, definition_of(e, isa, name), name));
    const bool ends_file = paragraph->end[-1] == '\n';
    append(e->c, &text, "%.*s\n\n", (int)(paragraph->end - ends_file - copied), copied);
  }
  return text_of(&text);
}

const char *macro_undefinitions(Emitter *e) {
  Text text = {0};
  Map done = {0};
  for (Isa isa = 0; isa < ISA_COUNT; isa++)
    for (size_t i = 0; i < e->library->of[isa].paragraphs.count; i++) {
      const Paragraph *paragraph = e->library->of[isa].paragraphs.items[i];
      const char *at = paragraph->text;
      for (const char *name; paragraph->is_used && (name = next_name(e->c, paragraph, &at));) {
        const char *start = at - strlen(name) - strlen("#define ");
        const char *macro = spelling(e, definition_of(e, isa, name), name);
        if (start >= paragraph->text && starts_with(start, "#define ") &&
            !map_get(&done, intern(e->c, macro))) {
          map_put(e->c, &done, intern(e->c, macro), e);
          append(e->c, &text, "#undef %s\n", macro);
        }
      }
    }
  return text_of(&text);
}
