/* Spreads a kernel's work-groups over the cores, and turns a fault into a message. */
#include "schedulers.h"
#include "worker.h"

#include <signal.h>

typedef struct dispatch {
  const gt_launch *launch;
  gt_schedule schedule;
  uint64_t next_group, instructions;
  bool cancelled;
  gt_outcome outcome;
} dispatch;

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
static struct sigaction host_handlers[NSIG];

static void on_fault(int signal, siginfo_t *info, void *context) {
  (void)context;
  gt_worker *worker = gt_self;
  if (!worker) {
    sigaction(signal, &host_handlers[signal], NULL);
    if (info->si_code <= 0 || signal == SIGTRAP)
      raise(signal);
    return;
  }
  if (signal == SIGFPE)
    gt_sim_stop(NULL, "divided an integer by zero");
  if (signal == SIGILL || signal == SIGTRAP)
    gt_sim_stop(NULL, "reached code that the compiler found unreachable");
  worker->fault_address = info->si_addr;
  bool on_stack = gt_is_on_stack(worker->lane->coroutine.stack, worker->fault_address);
  gt_sim_stop(NULL, on_stack ? "overflowed its stack" : NULL);
}

static char *describe_failure(const gt_worker *worker) {
  const uint32_t *id = worker->lane->id;
  g_autofree char *reason =
      worker->reason ? g_strdup(worker->reason)
                     : g_strdup_printf("faulted at address 0x%zx", (size_t)worker->fault_address);
  return g_strdup_printf("%s: error: in kernel '%s', thread (%u, %u, %u) of block (%u, %u, %u) %s",
                         worker->place ? worker->place : "gputoken", worker->launch->name, id[0],
                         id[1], id[2], worker->group[0], worker->group[1], worker->group[2],
                         reason);
}

static void run_groups(dispatch *job) {
  gt_self = gt_borrow_worker(job->launch);
  gt_self->cancelled = &job->cancelled;
  for (uint64_t group; !__atomic_load_n(&job->cancelled, __ATOMIC_RELAXED) &&
                       (group = __atomic_fetch_add(&job->next_group, 1, __ATOMIC_RELAXED)) <
                           gt_group_count(job->launch);) {
    gt_set_group(gt_self, group);
    gt_run_group(gt_self);
  }
  __atomic_fetch_add(&job->instructions, gt_return_worker(gt_self), __ATOMIC_RELAXED);
}

static void *work(void *argument) {
  dispatch *job = argument;
  /* The handler needs a stack of its own, since the fault may be that the lane's is full. */
  char signal_stack[64 << 10];
  stack_t before;
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, &before);
  if (sigsetjmp(gt_escape, true)) {
    if (!__atomic_exchange_n(&job->cancelled, true, __ATOMIC_RELAXED))
      job->outcome = (gt_outcome){describe_failure(gt_self), .is_fault = !gt_self->reason};
  } else if (job->schedule.timed) {
    gt_run_timed(job->launch, &job->schedule);
  } else if (job->launch->grid_sync && !job->schedule.seed) {
    gt_run_in_turns(job->launch, &job->schedule);
  } else if (job->schedule.interleaved) {
    gt_run_seeded(job->launch, &job->schedule);
  } else {
    run_groups(job);
  }
  gt_self = NULL;
  sigaltstack(&before, NULL);
  return NULL;
}

/* The caller sees to it that one kernel runs at a time. */
gt_outcome gt_dispatch(const gt_launch *launch) {
  struct sigaction handler = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (size_t i = 0; i < G_N_ELEMENTS(fault_signals); i++)
    sigaction(fault_signals[i], &handler, &host_handlers[fault_signals[i]]);

  dispatch job = {launch, gt_read_schedule()};
  g_autoptr(GPtrArray) threads = g_ptr_array_new();
  bool on_all_cores = !job.schedule.interleaved && !launch->grid_sync;
  while (on_all_cores && threads->len + 1 < MIN(gt_group_count(launch), g_get_num_processors()))
    g_ptr_array_add(threads, g_thread_new("work-groups", work, &job));
  work(&job);
  for (unsigned i = 0; i < threads->len; i++)
    g_thread_join(threads->pdata[i]);
  if (job.schedule.counting_instructions && on_all_cores && !job.outcome.failure)
    gt_print_instructions(launch, job.instructions);

  for (size_t i = 0; i < G_N_ELEMENTS(fault_signals); i++)
    sigaction(fault_signals[i], &host_handlers[fault_signals[i]], NULL);
  return job.outcome;
}
