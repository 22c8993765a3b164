/* Gives the library its last words, however the process ends. */
#ifndef GPUTOKEN_ATTACH_ENDING_H
#define GPUTOKEN_ATTACH_ENDING_H

#include <stdbool.h>

typedef struct gt_last_words {
  /* Called first on any signal that would end the process, so it must be safe in a handler. */
  void (*say_quickly)(void);
  /* Each of the others is called once at most, and after a signal gets only a few seconds. */

  /* Reads the devices, at exit or on abort. Says whether the program's destructors might still change
   * what there is to say. */
  bool (*gather)(void);
  /* Makes no call of the GPU's runtime. On any other fatal signal, only this is called. */
  void (*say_all)(bool has_crashed);
} gt_last_words;

/* Call it once the GPU's runtime has started, so that these run before it shuts down. Later calls
 * do nothing, and a forked child says nothing. */
void gt_speak_at_end(gt_last_words words);

/* Calls `function` as this thread ends, or as it begins to exit, before any atexit handler. */
void gt_call_before_exit_handlers(void (*function)(void *));

#endif
