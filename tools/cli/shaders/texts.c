#include "texts.h"

#include "binaries/checks/sites.h"

json_t *gt_texts_from_tree(const char *tree) {
  g_autoptr(GRegex) literal = g_regex_new("StringLiteral .*?\"gputoken text (\\d+): (.*)\"\r?$",
                                          G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  json_t *texts = json_object();
  for (g_regex_match(literal, tree, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *number = g_match_info_fetch(match, 1);
    g_autofree char *escaped = g_match_info_fetch(match, 2);
    g_autofree char *text = g_strcompress(escaped);
    json_object_set_new(texts, number, gt_json_text(text));
  }
  return texts;
}

/* A host that was written for 0.1.0 binds only the heap for a checked shader that has one. So such a
 * shader needs the check buffer only if it asks for something newer. */
bool gt_wants_check_buffer(const gt_shader_job *job, const json_t *heap_layout,
                           const json_t *texts) {
  const gputoken_options *options = job->invocation->options;
  return options->checked &&
         (!heap_layout || options->checks || json_object_size(texts) ||
          gt_option_given(options, "check-space") || gt_option_given(options, "check-register"));
}

void gt_define_check_options(gt_shader_job *job) {
  const gputoken_options *options = job->invocation->options;
  gt_check_binding binding = gt_check_buffer_binding(
      options, gt_dxc_value(job->options, "spirv") ? GPUTOKEN_SPIRV : GPUTOKEN_DXIL);
  gt_add_dxc_define(job->options, "GPUTOKEN_CHECK_SPACE=%u", binding.space);
  gt_add_dxc_define(job->options, "GPUTOKEN_CHECK_REGISTER=%u", binding.number);
  if (options->checks & GT_CHECK_UNINITIALIZED)
    gt_add_dxc_define(job->options, "GPUTOKEN_CHECK_UNINITIALIZED");
}
