/* Other programs, and the scratch files that they leave. */
#include "cli.h"

#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;
static volatile sig_atomic_t child, interruption;

GPtrArray *gt_new_arguments(void) { return g_ptr_array_new_null_terminated(1, g_free, true); }

void gt_add_arguments(GPtrArray *arguments, ...) {
  va_list list;
  va_start(list, arguments);
  for (const char *word; (word = va_arg(list, const char *));)
    g_ptr_array_add(arguments, g_strdup(word));
  va_end(list);
}

void gt_add_all(GPtrArray *arguments, char *const *words) {
  for (; words && *words; words++)
    g_ptr_array_add(arguments, g_strdup(*words));
}

void gt_add_formatted(GPtrArray *arguments, const char *format, ...) {
  va_list list;
  va_start(list, format);
  g_ptr_array_add(arguments, g_strdup_vprintf(format, list));
  va_end(list);
}

/* Clang's driver does not pass a signal on to its compiles, so we adopt those that it orphans. */
static void pass_on(int signal) {
  interruption = signal;
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (child)
    kill(child, signal);
}

static void outlive_interrupts(void) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
    struct sigaction before;
    if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
      sigaction(signals[i], &(struct sigaction){.sa_handler = pass_on, .sa_flags = SA_RESTART},
                NULL);
  }
}

/* A daemon, such as the server of a compiler cache, has left our process group and is spared.
 * Returns whether there were any, since each may have orphaned more. */
static bool end_orphans(void) {
  g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
  bool found = false;
  for (const char *name; processes && (name = g_dir_read_name(processes));) {
    pid_t process = (pid_t)strtol(name, NULL, 10);
    bool is_running_child = process > 0 && waitpid(process, NULL, WNOHANG) == 0;
    if (is_running_child && getpgid(process) == getpgrp() && kill(process, SIGKILL) == 0)
      found |= waitpid(process, NULL, 0) == process;
  }
  return found;
}

/* Or the child's messages would land on the line that shows progress. An orphan holds the pipe
 * open, so an interruption ends this too. */
static void relay_messages(int from) {
  char block[4096];
  struct pollfd pipe = {.fd = from, .events = POLLIN};
  while (!interruption) {
    if (poll(&pipe, 1, /*milliseconds=*/100) <= 0)
      continue;
    ssize_t size = read(from, block, sizeof block);
    if (size <= 0)
      break;
    gt_write_past_progress(stderr, block, (size_t)size);
  }
  close(from);
}

static void run_to_end(char **words, int *status, GError **error) {
  GPid process = 0;
  int messages = -1;
  if (!g_spawn_async_with_pipes(NULL, words, NULL,
                                G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                                    G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                                NULL, NULL, &process, NULL, NULL,
                                gt_shows_progress() ? &messages : NULL, error))
    return;
  child = process;
  if (interruption)
    kill(process, interruption);
  if (messages >= 0)
    relay_messages(messages);
  waitpid(process, status, 0);
  child = 0;
  while (interruption && end_orphans())
    continue;
}

int gt_spawn(gt_invocation *invocation, GPtrArray *arguments, char **output) {
  outlive_interrupts();
  if (interruption)
    return 128 + interruption;
  char **words = (char **)arguments->pdata;
  g_autoptr(GError) error = NULL;
  int status = 0;
  if (output)
    g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                 output, NULL, &status, &error);
  else
    run_to_end(words, &status, &error);
  if (error && !output)
    GT_SAY(invocation, ERROR, "cannot run '%s': %s", words[0], error->message);
  if (error)
    return 127;
  if (WIFSIGNALED(status) && !output && !interruption)
    GT_SAY(invocation, ERROR, "'%s' was stopped by a signal: %s", basename(words[0]),
           g_strsignal(WTERMSIG(status)));
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

char *gt_messages_of(GPtrArray *arguments, bool *succeeded) {
  char *messages = NULL;
  int status = 0;
  bool ran = g_spawn_sync(NULL, (char **)arguments->pdata, NULL,
                          G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL,
                          &messages, &status, NULL);
  if (succeeded)
    *succeeded = ran && status == 0;
  return messages ? messages : g_strdup("");
}

const char *gt_scratch_folder(gt_invocation *invocation) {
  outlive_interrupts();
  g_autoptr(GError) error = NULL;
  if (!scratch && !(scratch = g_dir_make_tmp("gputoken-XXXXXX", &error)))
    GT_SAY(invocation, ERROR, "cannot make a temporary folder: %s", error->message);
  return scratch;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
  (void)status, (void)kind, (void)place;
  return remove(path);
}

void gt_clean_up(void) {
  gt_end_progress();
  if (scratch)
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
  g_clear_pointer(&scratch, g_free);
  if (interruption) {
    signal(interruption, SIG_DFL);
    raise(interruption);
  }
}
