/* The report as one page. The page's script draws it from data, and sets only text, never markup. */
#include "report.h"

#include <glib.h>

#define EMBED(name, file)                                                                          \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" GPUTOKEN_PAGE "/" file "\"\n"              \
          ".byte 0\n.popsection");                                                                 \
  extern __attribute__((visibility("hidden"))) const char(name)[]

EMBED(gt_page_html, "page.html");
EMBED(gt_page_css, "page.css");
EMBED(gt_page_widgets, "widgets.js");
EMBED(gt_page_js, "page.js");

static json_t *page_data(json_t *report, json_t *sources, json_t *comparison) {
  g_autofree char *heaps = gt_describe_heaps(report);
  return json_pack("{sO sO sO? ss so so so}", "report", report, "sources", sources, "comparison",
                   comparison, "heaps", heaps, "errors", gt_error_findings(report), "leaks",
                   gt_leak_findings(report), "advice", gt_report_advice(report));
}

/* JSON has "<" only within strings, and with none left nothing in it can end its element. */
static char *as_script(const json_t *data) {
  g_autofree char *json = json_dumps(data, JSON_COMPACT);
  GString *script = g_string_new("");
  for (const char *at = json; *at; at++)
    if (*at == '<')
      g_string_append(script, "\\u003c");
    else
      g_string_append_c(script, *at);
  return g_string_free(script, false);
}

char *gt_report_as_html(json_t *report, json_t *sources, json_t *comparison) {
  json_t *data = page_data(report, sources, comparison);
  g_autofree char *script = as_script(data);
  json_decref(data);
  GString *page = g_string_new(gt_page_html);
  g_string_replace(page, "@STYLE@", gt_page_css, 1);
  g_string_replace(page, "@WIDGETS@", gt_page_widgets, 1);
  g_string_replace(page, "@SCRIPT@", gt_page_js, 1);
  g_string_replace(page, "@DATA@", script, 1);
  return g_string_free(page, false);
}
