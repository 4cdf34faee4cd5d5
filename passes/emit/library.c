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
  bool is_repeat; /* of a kernel that is written once, so its comments stand with plain C */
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
    if (start[0] == '/' && start[1] == '*')
      *at = strstr(start, "*/");
    while (is_name_character(**at))
      ++*at;
    if (*start == *PREFIX && starts_with(start, PREFIX))
      return memcpy(NEW(c, char, *at - start + 1), start, *at - start);
    *at += *at == start;
  }
  return NULL;
}

/* A blank line ends a paragraph, unless it is inside braces. */
static const char *paragraph_end(const char *text) {
  for (int depth = 0; *text && (depth || text[0] != '\n' || text[1] != '\n'); text++)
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

static bool is_in_lanes(const char *path) {
  return starts_with(path, "isa/") || starts_with(path, "lanes/") ||
         starts_with(path, "compact/") || same_text(path, "facts.h");
}

static void read_file(Emitter *e, Isa isa, const char *path);

static void read_text(Emitter *e, Isa isa, const char *path, const char *text) {
  while (*text) {
    Paragraph *paragraph = NEW(e->c, Paragraph, 1);
    *paragraph = (Paragraph){text, paragraph_end(text), isa, .in_lanes = is_in_lanes(path),
                             .is_repeat = isa != PLAIN && !starts_with(path, "isa/")};
    for (const char *line = text; starts_with(line, "#include \""); line = strchr(line, '\n') + 1)
      read_file(e, isa, resolve(e->c, path, line));
    add_paragraph(e, paragraph);
    text = paragraph->end + strspn(paragraph->end, "\n");
  }
}

static void read_file(Emitter *e, Isa isa, const char *path) {
  Compilation *c = e->c;
  bool *seen = map_entry(c, &e->library->of[isa].files, intern(c, path), sizeof *seen);
  if (*seen)
    return;
  *seen = true;
  const char *text = embedded_file(c, format(c, "kernels/%s", path));
  read_text(e, isa, path,
            same_text(path, "facts.h") ? facts_text(e, isa) : with_facts_applied(e, isa, text));
}

void load_library(Emitter *e) {
  e->library = NEW(e->c, Library, 1);
  read_file(e, PLAIN, "dispatch.h");
  read_text(e, PLAIN, "", choice_text(e));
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
    if (isas[isa].layouts & IN_ROWS)
      read_file(e, isa, "compact.h");
    if (isas[isa].layouts & IN_PANELS)
      read_file(e, isa, "lanes.h");
  }
  name = format(e->c, "%s%s", PREFIX, name);
  Paragraph *definition = definition_of(e, isa, name);
  if (!definition)
    fail(e->c, "internal error: the kernels do not define %s", name);
  mark_used(e, definition);
  return spelling(e, definition, name);
}

/* A line that held nothing else goes too. */
static void append_without_comments(Compilation *c, Text *text, const char *from, const char *to) {
  for (const char *open; (open = memchr(from, '/', (size_t)(to - from)));) {
    const bool is_comment = open[1] == '*';
    append_bytes(c, text, from, (size_t)(open + !is_comment - from));
    from = is_comment ? strstr(open, "*/") + 2 : open + 1;
    while (is_comment && text->count && text->items[text->count - 1] == ' ')
      text->count--;
    from += is_comment && from < to && (!text->count || text->items[text->count - 1] == '\n');
  }
  append_bytes(c, text, from, (size_t)(to - from));
}

static void copy_text(Compilation *c, Text *text, const Paragraph *paragraph, const char *from,
                      const char *to) {
  if (paragraph->is_repeat)
    append_without_comments(c, text, from, to);
  else
    append_bytes(c, text, from, (size_t)(to - from));
}

const char *used_text(Emitter *e, Isa isa) {
  Text text = {0};
  for (size_t i = 0; i < e->library->of[isa].paragraphs.count; i++) {
    const Paragraph *paragraph = e->library->of[isa].paragraphs.items[i];
    if (!paragraph->is_used)
      continue;
    const char *at = paragraph->text, *copied = at;
    for (const char *name; (name = next_name(e->c, paragraph, &at)); copied = at) {
      copy_text(e->c, &text, paragraph, copied, at - strlen(name));
      append(e->c, &text, "%s", spelling(e, definition_of(e, isa, name), name));
    }
    copy_text(e->c, &text, paragraph, copied, paragraph->end - (paragraph->end[-1] == '\n'));
    append(e->c, &text, "\n\n");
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
