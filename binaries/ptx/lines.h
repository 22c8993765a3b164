/* Reads PTX's line information, for module.c:
 *
 *   .loc 1 7 30
 *   .loc 1 6 47, function_name $L__info_string1, inlined_at 1 7 30
 *   .file 1 "tree.cu"
 *   .section .debug_str { $L__info_string1: .b8 109,97,107,101,0 }
 *
 * Files and names come last, so frames have them only after gt_ptx_finish_lines. */
#ifndef GPUTOKEN_BINARIES_PTX_LINES_H
#define GPUTOKEN_BINARIES_PTX_LINES_H

#include "module.h"

typedef struct gt_ptx_lines gt_ptx_lines;

gt_ptx_lines *gt_ptx_start_lines(gt_ptx_words *words, gt_ptx_module *module);
/* Takes the next directive if it is one of those above. */
bool gt_ptx_accept_line_info(gt_ptx_lines *lines);
void gt_ptx_enter_function(gt_ptx_lines *lines, gt_ptx_word name);
/* Where the reader is in that function. The module owns the frame. */
const gt_ptx_frame *gt_ptx_current_frame(gt_ptx_lines *lines);
/* Frees `lines`. */
void gt_ptx_finish_lines(gt_ptx_lines *lines);

#endif
