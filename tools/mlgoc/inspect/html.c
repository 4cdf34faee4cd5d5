/* The report as one page, which needs no other file and runs no script. */
#include "emit/emit.h"
#include "facts.h"
#include <mlgo/version.h>
#include <string.h>

static const char STYLE[] =
    ":root { color-scheme: light dark; --page: #fff; --ink: #1c2330; --faint: #626c7c;\n"
    "  --rule: #e1e5ec; --layer: #3468c9; --loop: #1d9478; --other: #9563c7; --port: #c7821a;\n"
    "  --general: #d33c3c; }\n"
    "@media (prefers-color-scheme: dark) {\n"
    "  :root { --page: #14181f; --ink: #dfe4ec; --faint: #939dad; --rule: #2b323e; } }\n"
    "body { max-width: 1180px; margin: 2em auto; padding: 0 1em; background: var(--page);\n"
    "  color: var(--ink); font: 14px/1.4 system-ui, sans-serif; }\n"
    "h1, li { overflow-wrap: anywhere; } h2 { margin: 1.8em 0 .3em; font-size: 1.2em; }\n"
    "p, dt, th, .faint { color: var(--faint); } p { margin: .3em 0 .8em; }\n"
    "dl { display: flex; flex-wrap: wrap; gap: .6em 3em; } dd { margin: 0; font-size: 1.5em; }\n"
    ".steps { display: flex; align-items: flex-end; overflow-x: auto; } .steps svg { flex: none; "
    "}\n"
    "table { flex: 1; width: 100%; min-width: 760px; border-spacing: 0; table-layout: fixed;\n"
    "  font-variant-numeric: tabular-nums; }\n"
    "td, th { height: var(--row); box-sizing: border-box; padding: 0 6px; overflow: hidden;\n"
    "  white-space: nowrap; text-overflow: ellipsis; text-align: left; font-weight: normal;\n"
    "  line-height: 1; box-shadow: inset 0 -1px var(--rule); }\n"
    ".number { text-align: right; } tr:hover, tr:target { background: var(--rule); }\n"
    ".bar { height: 10px; min-width: 1px; background: currentColor; }\n"
    ".layer { color: var(--layer); } .loop { color: var(--loop); } .other { color: var(--other); "
    "}\n"
    ".port { color: var(--port); } .general { color: var(--general); }\n"
    "circle, rect { fill: currentColor; } rect { fill-opacity: .6; stroke: currentColor; }\n"
    "rect:hover { fill-opacity: 1; } path { fill: none; stroke: var(--faint); }\n"
    "line { stroke: var(--rule); } text { fill: var(--faint); font-size: 12px; }\n";

static void write_figure(Compilation *c, Text *text, const char *title, int64_t number) {
  append(c, text, "<div><dt>%s</dt><dd>%s</dd></div>\n", title, with_commas(c, number));
}

static void write_summary(Compilation *c, Text *text, const Facts *facts) {
  const Options *options = &c->options;
  append(c, text,
         "<p>The function <bdi>%s</bdi>, compiled by mlgoc " MLGO_VERSION
         " for %s on %s.</p>\n<dl>\n",
         as_html(c, facts->entry), options->small ? "size" : "speed",
         options->target ? options->target : "any processor");
  write_figure(c, text, "multiply-adds", facts->multiply_adds);
  write_figure(c, text, "bytes of constants", facts->constant_bytes);
  write_figure(c, text, "bytes of scratch", facts->scratch_bytes);
  if (facts->state_bytes)
    write_figure(c, text, "bytes of state", facts->state_bytes);
  if (options->max_rows)
    write_figure(c, text, "rows at most", options->max_rows);
  write_figure(c, text, "steps", (int64_t)facts->steps.count);
  append(c, text, "</dl>\n<p>");
  for (const char *const *pair =
           NAMES("layer", "layers", "general", "layers on the general path", "loop", "loops",
                 "other", "other kernels", "port", "inputs and outputs", NULL);
       *pair; pair += 2)
    append(c, text, "<span class=\"%s\">&#9679;</span>&nbsp;%s &ensp;\n", pair[0], pair[1]);
  append(c, text, "</p>\n");
}

static void write_ports(Compilation *c, Text *text, const char *role, Operations buffers) {
  for (size_t i = 0; i < buffers.count; i++) {
    const char *name = as_html(c, get_string(buffers.items[i], "name"));
    append(c, text,
           "<tr><td class=\"number faint\">%s<td title=\"%s\"><b><bdi>%s</bdi></b>"
           "<td colspan=\"5\">%s\n",
           role, name, name, spell_signal(c, buffers.items[i]));
  }
}

static const char *unless_zero(Compilation *c, int64_t number) {
  return number ? with_commas(c, number) : "";
}

static void write_steps(Compilation *c, Text *text, const Facts *facts) {
  int64_t most = 1, total = 0;
  for (size_t i = 0; i < facts->steps.count; i++) {
    most = larger(most, facts->steps.items[i].multiply_adds);
    total += facts->steps.items[i].multiply_adds;
  }
  append(c, text,
         "<table>\n<tr><th class=\"number\" style=\"width: 3.6em\">step<th>what"
         "<th style=\"width: 24%%\">in the model<th class=\"number\" style=\"width: 8.5em\">"
         "multiply-adds<th class=\"number\" style=\"width: 4.2em\">share"
         "<th style=\"width: 11%%\"><th class=\"number\" style=\"width: 7em\">constants\n");
  write_ports(c, text, "in", facts->inputs);
  for (size_t i = 0; i < facts->steps.count; i++) {
    const StepFacts *step = &facts->steps.items[i];
    const char *layer = step->layer ? as_html(c, step->layer) : "",
               *label = as_html(c, step->label);
    append(c, text,
           "<tr id=\"step%zu\"><td class=\"number faint\">%zu<td title=\"%s\">%s"
           "<td class=\"faint\" title=\"%s\"><bdi>%s</bdi><td class=\"number\">%s",
           i + 1, i + 1, label, label, layer, layer, unless_zero(c, step->multiply_adds));
    if (step->multiply_adds)
      append(c, text,
             "<td class=\"number\">%.1f%%<td><div class=\"bar %s\" style=\"width: %.1f%%\"></div>",
             100 * (double)step->multiply_adds / (double)total, kind_of_step(step),
             100 * (double)step->multiply_adds / (double)most);
    append(c, text, "%s<td class=\"number\">%s\n", step->multiply_adds ? "" : "<td><td>",
           unless_zero(c, step->constant_bytes));
  }
  write_ports(c, text, "out", facts->outputs);
  append(c, text, "</table>\n");
}

static void write_general_path(Compilation *c, Text *text, const Facts *facts) {
  Text items = {0};
  for (size_t i = 0; i < facts->steps.count; i++)
    if (facts->steps.items[i].general_because)
      append(c, &items, "<li><a href=\"#step%zu\">Step %zu</a>: %s.\n", i + 1, i + 1,
             as_html(c, facts->steps.items[i].general_because));
  if (items.count)
    append(c, text,
           "<h2>On the general path</h2>\n<p>These are right, but slow.</p>\n<ul>\n%s</ul>\n",
           items.items);
}

void write_html(Compilation *c, Text *text, const Facts *facts) {
  const char *name = model_name(c);
  append(c, text,
         "<!DOCTYPE html>\n<html lang=\"en\" style=\"--row: %dpx\">\n<meta charset=\"utf-8\">\n"
         "<meta http-equiv=\"Content-Security-Policy\" "
         "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
         "<meta name=\"viewport\" content=\"width=device-width\">\n"
         "<title>%s</title>\n<style>\n%s</style>\n<h1>%s</h1>\n",
         ROW_HEIGHT, name, STYLE, name);
  write_summary(c, text, facts);
  write_general_path(c, text, facts);
  append(c, text, "<h2>Memory plan</h2>\n");
  if (facts->scratch_bytes) {
    append(c, text,
           "<p>Each box is a tensor: where it lies in the scratch, and in which steps it is live. "
           "Two overlap where a step works in place. At most %s bytes are live at once.</p>\n",
           with_commas(c, get_int(c->module, "mlgo.live_bytes")));
    draw_memory(c, text, facts);
  } else {
    append(c, text, "<p>The model needs no scratch.</p>\n");
  }
  append(
      c, text,
      "<h2>Graph</h2>\n<p>Steps are in the order that they run, as they were compiled. "
      "The body of a loop counts once, and so one chunk of open rows. Constants are in bytes.</p>\n"
      "<div class=\"steps\">\n");
  draw_graph(c, text, facts);
  write_steps(c, text, facts);
  append(c, text, "</div>\n</html>\n");
}
