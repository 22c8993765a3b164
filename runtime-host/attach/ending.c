#include "ending.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_FOR_A_STEP = 5 };

static gt_last_words last_words;
static pid_t speaker;
static struct sigaction program_on_abort;

static bool gather(void) {
  static atomic_bool gathered;
  return getpid() == speaker && !atomic_exchange(&gathered, true) && last_words.gather();
}

static void say_all(bool has_crashed) {
  static atomic_bool said;
  if (getpid() == speaker && !atomic_exchange(&said, true))
    last_words.say_all(has_crashed);
}

/* Exit. The devices must be read before the GPU's runtime shuts down, but a static object that is
 * older than that runtime frees its buffers later. */

static bool is_put_off;

static void at_exit(void) {
  is_put_off = gather();
  if (!is_put_off)
    say_all(false);
}

static void after_all_destructors(int status, void *unused) {
  (void)status, (void)unused;
  say_all(false);
}

/* The C library runs a handler that is added now once it has finished with every shared library. */
__attribute__((destructor)) static void speak_last(void) {
  if (is_put_off && on_exit(after_all_destructors, NULL) != 0)
    say_all(false);
}

static void at_quick_exit_too(void) {
  gather();
  say_all(false);
}

/* Signals. What follows is not safe in a handler: the program may have been stopped inside malloc, or
 * have damaged it. But the process is ending, and a timer sees to it that it does. */

/* Sends the signal to this thread again in a few seconds. False if it cannot. */
static bool set_timer(int number, timer_t *timer) {
  struct sigevent again = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = number};
  again._sigev_un._tid = (pid_t)syscall(SYS_gettid);
  return timer_create(CLOCK_MONOTONIC, &again, timer) == 0 &&
         timer_settime(*timer, 0, &(struct itimerspec){.it_value.tv_sec = SECONDS_FOR_A_STEP},
                       NULL) == 0;
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *)) {
  struct sigaction action = {.sa_sigaction = handler,
                             .sa_flags =
                                 (int)(SA_SIGINFO | SA_RESETHAND | SA_NODEFER | SA_ONSTACK)};
  sigaction(number, &action, NULL);
}

/* The handler was reset as it was entered, so the signal now does what it would have done. A fault
 * needs no raising: it recurs, at its own instruction. */
static void on_signal(int number, siginfo_t *info, void *context) {
  (void)context;
  last_words.say_quickly();
  if (set_timer(number, &(timer_t){0}))
    say_all(true);
  if (info->si_code <= 0 || number == SIGINT || number == SIGTERM)
    raise(number);
}

/* abort() is called by the program's own code, where the runtime is mostly in a fit state. If it is
 * not, as when ROCm aborts on a kernel's fault, the timer ends the wait, and what the host knows is
 * still said. */
static void on_abort(int number, siginfo_t *info, void *context) {
  last_words.say_quickly();
  if (program_on_abort.sa_handler != SIG_DFL) {
    sigaction(number, &program_on_abort, NULL);
    if (program_on_abort.sa_flags & SA_SIGINFO)
      program_on_abort.sa_sigaction(number, info, context);
    else
      program_on_abort.sa_handler(number);
    return;
  }
  handle(number, on_signal);
  timer_t timer;
  if (set_timer(number, &timer)) {
    gather();
    timer_delete(timer);
  }
  raise(number);
}

/* A signal that the program handles or ignores need not end it, and is left alone. */
static void handle_signals(void) {
  static const int endings[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGINT, SIGTERM};
  for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
    struct sigaction before;
    if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
      handle(endings[i], on_signal);
  }
  if (sigaction(SIGABRT, NULL, &program_on_abort) == 0 && program_on_abort.sa_handler != SIG_IGN)
    handle(SIGABRT, on_abort);
}

void gt_speak_at_end(gt_last_words words) {
  if (speaker)
    return;
  speaker = getpid();
  last_words = words;
  atexit(at_exit);
  at_quick_exit(at_quick_exit_too);
  handle_signals();
}

/* What C++ uses for the destructors of thread_local objects. */
int __cxa_thread_atexit_impl(void (*function)(void *), void *argument, void *library);

void gt_call_before_exit_handlers(void (*function)(void *)) {
  __cxa_thread_atexit_impl(function, NULL, &last_words);
}
