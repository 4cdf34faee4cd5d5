#include "system.h"
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <io.h>
#include <psapi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_TEXT = 32768 }; /* of a path, and of a command line */

/* A header has the same bytes on every system. */
__attribute__((constructor)) static void use_binary_streams(void) {
  _fmode = _O_BINARY;
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
}

static bool failed(void) {
  const DWORD error = GetLastError();
  errno = error == ERROR_FILE_NOT_FOUND || error == ERROR_PATH_NOT_FOUND     ? ENOENT
          : error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION ? EACCES
                                                                             : EIO;
  return false;
}

/* Only to ask about the file, which may be a directory. */
static HANDLE look_at(const char *path) {
  return CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                     OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

char *system_plain_path(char *path) {
  for (char *at = path; *at; at = CharNextA(at))
    if (*at == '\\')
      *at = '/';
  return path;
}

char *system_real_path(const char *path) {
  char real[LONGEST_TEXT];
  HANDLE file = look_at(path);
  const bool ok =
      (file != INVALID_HANDLE_VALUE && GetFinalPathNameByHandleA(file, real, sizeof real, 0)) ||
      failed();
  CloseHandle(file);
  if (!ok)
    return NULL;
  system_plain_path(real);
  /* It is //?/C:/... or //?/UNC/server/... */
  return strdup(strncmp(real, "//?/UNC/", 8) == 0 ? memset(real + 6, '/', 1) : real + 4);
}

char *system_own_path(void) {
  char path[LONGEST_TEXT];
  return GetModuleFileNameA(NULL, path, sizeof path) || failed() ? system_real_path(path) : NULL;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity) {
  HANDLE file = path ? look_at(path) : GetStdHandle(STD_INPUT_HANDLE);
  const bool ok = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, identity);
  if (path)
    CloseHandle(file);
  return ok && !(identity->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
}

bool system_is_same_file(const char *path, const char *other) {
  BY_HANDLE_FILE_INFORMATION a, b;
  return identify(path, &a) && identify(other, &b) &&
         a.dwVolumeSerialNumber == b.dwVolumeSerialNumber && a.nFileIndexHigh == b.nFileIndexHigh &&
         a.nFileIndexLow == b.nFileIndexLow;
}

bool system_is_stream(const char *path) {
  char full[LONGEST_TEXT];
  return GetFullPathNameA(path, sizeof full, full, NULL) && strncmp(full, "\\\\.\\", 4) == 0;
}

bool system_replace_file(const char *path, const char *data, size_t size) {
  char temporary[LONGEST_TEXT], *real = system_real_path(path);
  path = real ? real : path;
  snprintf(temporary, sizeof temporary, "%s.%lx~", path, GetCurrentProcessId());
  FILE *file = fopen(temporary, "wb");
  const bool filled = file && fwrite(data, 1, size, file) == size;
  const bool ok = file && fclose(file) == 0 && filled &&
                  (MoveFileExA(temporary, path, MOVEFILE_REPLACE_EXISTING) || failed());
  DeleteFileA(temporary);
  free(real);
  return ok;
}

bool system_set_variable(const char *name, const char *value) {
  return _putenv_s(name, value) == 0;
}

bool system_begin_job(Job *job) {
  char parent[MAX_PATH + 1];
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                     JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
  HANDLE group = CreateJobObjectA(NULL, NULL);
  job->group = (intptr_t)group;
  if (!SetInformationJobObject(group, JobObjectExtendedLimitInformation, &limits, sizeof limits) ||
      !GetTempPathA(sizeof parent, parent))
    return failed();
  return asprintf(&job->directory, "%smlgoc-%lx-%lx", parent, GetCurrentProcessId(),
                  GetTickCount()) >= 0 &&
         (CreateDirectoryA(job->directory, NULL) || failed()) &&
         system_set_variable("TMP", job->directory) &&
         system_set_variable("TMPDIR", job->directory);
}

/* A program gets one line, and splits it. Backslashes are special only before a quote. */
static bool join_words(const char *const *words, char *line) {
  for (char *end = line; *words; words++) {
    errno = E2BIG;
    if (end - line + 2 * strlen(*words) + 3 > LONGEST_TEXT)
      return false;
    *end++ = '"';
    size_t backslashes = 0;
    for (const char *at = *words;; at++) {
      for (size_t i = 0; (*at == '"' || !*at) && i < backslashes + (*at == '"'); i++)
        *end++ = '\\';
      if (!*at)
        break;
      backslashes = *at == '\\' ? backslashes + 1 : 0;
      *end++ = *at;
    }
    *end++ = '"';
    *end++ = words[1] ? ' ' : '\0';
  }
  return true;
}

static HANDLE open_for_program(const char *path, DWORD access, DWORD creation) {
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, true};
  return CreateFileA(path, access, FILE_SHARE_READ, &inherited, creation, 0, NULL);
}

bool system_run(const Job *job, const char *const *words, const char *input, const char *messages,
                Ending *ending) {
  char line[LONGEST_TEXT];
  if (!join_words(words, line))
    return false;
  STARTUPINFOA start = {.cb = sizeof start};
  if (input) {
    start.dwFlags = STARTF_USESTDHANDLES;
    start.hStdInput = open_for_program(input, GENERIC_READ, OPEN_EXISTING);
    start.hStdOutput = start.hStdError = open_for_program(messages, GENERIC_WRITE, CREATE_ALWAYS);
  }
  /* Otherwise the current directory would be searched before PATH. */
  system_set_variable("NoDefaultCurrentDirectoryInExePath", "1");
  PROCESS_INFORMATION child;
  const bool ok =
      CreateProcessA(NULL, line, NULL, NULL, true, CREATE_SUSPENDED, NULL, NULL, &start, &child) ||
      failed();
  if (ok) {
    DWORD status = EXIT_FAILURE;
    AssignProcessToJobObject((HANDLE)job->group, child.hProcess);
    ResumeThread(child.hThread);
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &status);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    *ending = (Ending){(int)status, NULL};
  }
  if (input) {
    CloseHandle(start.hStdInput);
    CloseHandle(start.hStdOutput);
  }
  return ok;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return !DeleteFileA(path) && !RemoveDirectoryA(path);
}

void system_end_job(Job *job) {
  CloseHandle((HANDLE)job->group);
  nftw(job->directory, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
  free(job->directory);
}

static void (*volatile on_crash)(bool is_abort), (*volatile on_tick)(void);

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
  const DWORD severity = exception->ExceptionRecord->ExceptionCode & 0xF0000000;
  if (severity == ERROR_SEVERITY_ERROR)
    on_crash(false);
  return EXCEPTION_CONTINUE_SEARCH;
}

static void on_abort(int number) {
  (void)number;
  on_crash(true);
}

void system_on_crash(void (*handler)(bool is_abort)) {
  on_crash = handler;
  SetThreadStackGuarantee(&(ULONG){1 << 16});
  AddVectoredExceptionHandler(false, on_exception);
  signal(SIGABRT, on_abort);
}

static int64_t ticks_used(void) {
  union {
    FILETIME time;
    int64_t count; /* of 100 ns */
  } unused, kernel, user;
  GetProcessTimes(GetCurrentProcess(), &unused.time, &unused.time, &kernel.time, &user.time);
  return (kernel.count + user.count) * SYSTEM_TICKS_PER_SECOND / 10000000;
}

static DWORD WINAPI deliver_ticks(void *unused) {
  (void)unused;
  for (int64_t delivered = ticks_used();; Sleep(1000 / SYSTEM_TICKS_PER_SECOND))
    for (; delivered < ticks_used(); delivered++) {
      void (*handler)(void) = on_tick;
      if (handler)
        handler();
    }
  return 0;
}

void system_on_tick(void (*handler)(void)) {
  static HANDLE thread;
  on_tick = handler;
  if (!thread)
    thread = CreateThread(NULL, 0, deliver_ticks, NULL, 0, NULL);
}

int64_t system_peak_kib(void) {
  PROCESS_MEMORY_COUNTERS counters = {0};
  GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof counters);
  return (int64_t)(counters.PeakWorkingSetSize / 1024);
}
