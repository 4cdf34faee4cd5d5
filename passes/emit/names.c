/* Making C names and strings from a user's text. */
#include "emit/emit.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_IDENTIFIER = 200 };

/* Keywords of C23, C++23 and GNU C, and the lower-case macros and types of common headers. */
static const char RESERVED[] =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class"
    " co_await co_return co_yield compl complex concept const const_cast consteval constexpr"
    " constinit continue decltype default defined delete do double dynamic_cast else enum errno"
    " explicit export extern false far float for friend goto i386 if imaginary inline int interface"
    " linux long math_errhandling mips mutable namespace near new noexcept noreturn not not_eq"
    " nullptr operator or or_eq pascal powerpc private protected public register reinterpret_cast"
    " requires restrict return short signed sizeof small sparc static static_assert static_cast"
    " stderr stdin stdout struct sun switch template this thread_local throw true try typedef "
    "typeid"
    " typename typeof typeof_unqual union unix unsigned using virtual void volatile while xor "
    "xor_eq"
    " I IN cdecl hyper L_tmpnam P_tmpdir h_addr h_errno sa_handler sa_sigaction sched_priority "
    "st_atime st_ctime"
    " st_mtime ";

/* Names for which NAME_t or NAME_init is declared by the C library or POSIX. */
static const char TAKEN_STEMS[] =
    " atomic blkcnt blksize caddr char8 char16 char32 clock clockid cnd comparison_fn cookie "
    "cpu_set"
    " daddr dev div double errno error fenv fexcept float fpos fpos64 fsblkcnt fsfilcnt fsid gid "
    "greg"
    " id imaxdiv ino ino64 key ldiv lldiv locale loff max_align mbstate mcontext mlgo mode mtx "
    "nlink"
    " nullptr off off64 pid ptrdiff quad register rsize sem sig sig_atomic sigevent siginfo sigset"
    " sigval size socklen ssize stack suseconds thrd time timer tss ucontext uid useconds wchar"
    " wctrans wctype wint ";

static bool is_listed(const char *list, const char *word) {
  const size_t length = strlen(word);
  for (const char *at = list; length && (at = strstr(at, word)); at++)
    if (at[-1] == ' ' && at[length] == ' ')
      return true;
  return false;
}

static bool is_letter_or_digit(char character) {
  return (unsigned char)character < 128 && isalnum((unsigned char)character);
}

static bool is_integer_type_stem(const char *name) {
  name += starts_with(name, "u_") ? 2 : *name == 'u';
  return starts_with(name, "int") &&
         (isdigit((unsigned char)name[3]) || same_text(name + 3, "ptr") ||
          same_text(name + 3, "max") || starts_with(name + 3, "_fast") ||
          starts_with(name + 3, "_least"));
}

const char *model_name_problem(const char *name) {
  if (!is_letter_or_digit(*name) || isdigit((unsigned char)*name))
    return "it must start with a letter";
  for (const char *at = name; *at; at++)
    if (!is_letter_or_digit(*at) && *at != '_')
      return "it may hold only ASCII letters, digits and underscores";
  if (strlen(name) > LONGEST_IDENTIFIER)
    return "it is longer than 200 characters";
  if (is_listed(TAKEN_STEMS, name) || is_integer_type_stem(name) || starts_with(name, "pthread"))
    return "with _t or _init after it, it is a name from the C library";
  return NULL;
}

/* Each run of other characters becomes one underscore. */
static const char *letters_and_digits(Compilation *c, const char *name, const char *prefix) {
  Text text = {0};
  if (!is_letter_or_digit(*name) || isdigit((unsigned char)*name))
    append(c, &text, "%s", prefix);
  for (; *name && text.count < LONGEST_IDENTIFIER - 10; name++)
    if (is_letter_or_digit(*name))
      append_bytes(c, &text, name, 1);
    else if (text.count && text_of(&text)[text.count - 1] != '_')
      append(c, &text, "_");
  return text.items;
}

static const char *model_name_from_path(Compilation *c, const char *path) {
  const char *file = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  const char *dot = strrchr(file, '.');
  const char *stem = dot && dot != file ? format(c, "%.*s", (int)(dot - file), file) : file;
  const char *name = letters_and_digits(c, stem, "model_");
  return model_name_problem(name) ? format(c, "model_%s", name) : name;
}

const char *model_name(Compilation *c) {
  if (c->options.name) {
    const char *problem = model_name_problem(c->options.name);
    if (problem)
      fail(c, "'%s' cannot name a model: %s", c->options.name, problem);
    return c->options.name;
  }
  const MlirLocation location = mlirOperationGetLocation(c->module);
  if (!mlirLocationIsAFileLineColRange(location))
    return "model";
  const char *path = mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(location)).data;
  return model_name_from_path(c, path ? path : "");
}

/* Any name in capitals may be someone's macro, and any that ends in _t a type. */
static bool may_be_taken(const char *name) {
  const size_t length = strlen(name);
  const bool has_lower_case = strpbrk(name, "abcdefghijklmnopqrstuvwxyz") != NULL;
  return name[length - 1] != '_' &&
         (is_listed(RESERVED, name) || (!has_lower_case && length > 2) ||
          (length > 2 && same_text(name + length - 2, "_t")) || strstr(name, "mlgo_") ||
          starts_with(name, "PRI") || starts_with(name, "SCN") || starts_with(name, "M_") ||
          starts_with(name, "si_"));
}

const char *safe_identifier(Compilation *c, const char *name) {
  const char *identifier = letters_and_digits(c, name, "x");
  return may_be_taken(identifier) ? format(c, "%s_", identifier) : identifier;
}

/* Octal escapes leave no trigraph, no comment and nothing that depends on an encoding. */
const char *quoted(Compilation *c, const char *text) {
  Text literal_text = {0};
  append(c, &literal_text, "\"");
  for (; *text; text++)
    append(c, &literal_text, is_letter_or_digit(*text) || strchr(" _-.:/", *text) ? "%c" : "\\%03o",
           (unsigned char)*text);
  append(c, &literal_text, "\"");
  return literal_text.items;
}
