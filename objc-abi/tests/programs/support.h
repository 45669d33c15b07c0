// What the test programs share. It declares no class, so a program may bring its own root.
#include <assert.h>
#include <objc/runtime.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// These let one source build with and without ARC.
#if __has_feature(objc_arc)
#define RETAIN(object) (object)
#define AUTORELEASE(object) (object)
#define RELEASE(variable) ((variable) = nil)
#define SUPER_DEALLOC()
#define ADDRESS(object) ((__bridge void *)(object))
#define OBJECT_AT(address) ((__bridge id)(void *)(address))
#else
#define RETAIN(object) [(object) retain]
#define AUTORELEASE(object) [(object) autorelease]
#define RELEASE(variable) ([(variable) release], (variable) = nil)
#define SUPER_DEALLOC() [super dealloc]
#define ADDRESS(object) ((void *)(object))
#define OBJECT_AT(address) ((id)(address))
#endif

// Stops ARC from releasing a variable before it is overwritten or goes out of scope.
#define HELD __attribute__((objc_precise_lifetime))

#define assert_text(actual, expected) check_text(actual, expected, __LINE__)

static inline void check_text(const char *actual, const char *expected, int line) {
  if (!actual || strcmp(actual, expected) != 0) {
    fprintf(stderr, "line %d: expected \"%s\", but got \"%s\"\n", line, expected, actual ? actual : "(null)");
    abort();
  }
}

// Checks and frees what a "copy" function returned.
#define assert_copied_text(actual, expected)                                                                           \
  do {                                                                                                                 \
    char *copied = (actual);                                                                                           \
    assert_text(copied, expected);                                                                                     \
    free(copied);                                                                                                      \
  } while (0)

// A record of events, for checking their order. `assert_notes` empties it.
static char notes[1024];
#define assert_notes(expected) (assert_text(notes, expected), notes[0] = 0)

static inline void note(const char *event) {
  size_t used = strlen(notes);
  snprintf(notes + used, sizeof notes - used, "%s%s", used ? " " : "", event);
}

#define assert_raises(expected, ...)                                                                                   \
  do {                                                                                                                 \
    BOOL raised = NO;                                                                                                  \
    @try {                                                                                                             \
      __VA_ARGS__;                                                                                                     \
    } @catch (NSException * exception) {                                                                               \
      assert_text(exception.name.UTF8String, (expected).UTF8String);                                                   \
      raised = YES;                                                                                                    \
    }                                                                                                                  \
    assert(raised);                                                                                                    \
  } while (0)

// Runs `body` in a child process, and returns what it wrote to standard error.
static inline const char *stderr_of_child(void (^body)(void), int *status) {
  static char text[1 << 16];
  FILE *capture = tmpfile();
  pid_t child = fork();
  if (child == 0) {
    struct rlimit none = {0, 0};
    setrlimit(RLIMIT_CORE, &none);
    dup2(fileno(capture), STDERR_FILENO);
    body();
    _exit(0);
  }
  assert(waitpid(child, status, 0) == child);
  rewind(capture);
  text[fread(text, 1, sizeof text - 1, capture)] = 0;
  fclose(capture);
  return text;
}

static inline const char *stderr_of(void (^body)(void)) {
  int status;
  const char *text = stderr_of_child(body, &status);
  assert(WIFEXITED(status) && WEXITSTATUS(status) == 0);
  return text;
}

static inline const char *stderr_of_abort(void (^body)(void)) {
  int status;
  const char *text = stderr_of_child(body, &status);
  assert(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
  return text;
}
