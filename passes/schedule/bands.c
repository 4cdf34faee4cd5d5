/* Needs tuned layers. Runs a chain of layers a band of rows at a time, so that the tensors between
   them never exist whole. Rows that two bands need are computed twice, so it is done only where
   that costs little and lowers the model's peak by much. */
#include "ir/winograd.h"
#include "passes.h"
#include "targets.h"

#include <math.h>

enum { LONGEST_RUN = 6, MOST_BANDS = 12, LIMITS_TRIED = 16 };

/* The smallest peaks that are worth more code: of a small processor, and of one with caches. */
enum { SMALLEST_PEAK = 8192, CACHE_BYTES = 1 << 20 };

/* One percent more work is worth this many percent of the peak. */
static const double PRICE_OF_WORK = 4;

/* A layer that can be cut. */
typedef struct {
  MlirOperation op;
  Layer layer;
  bool follows;    /* whether it is the only user of the link before it */
  int64_t peak;    /* the bytes that are live while it runs whole */
  int64_t besides; /* those of them that are neither its input nor its output */
} Link;

typedef LIST(Link) Links;

/* In pixels of a tensor. */
typedef struct {
  int64_t first, end;
} Span;

/* The best way to reach a link: the run that ends with it. */
typedef struct {
  double work;
  int length, bands;
} Choice;

static int64_t scratch_bytes(MlirValue value) {
  const MlirOperation op = producer(value);
  const bool is_elsewhere = is_op(op, "mlgo.input") || is_op(op, "mlgo.const") ||
                            !mlirTypeIsATensor(mlirValueGetType(value));
  return is_elsewhere ? 0 : bytes_of(value);
}

/* A pointwise layer is one column, so any span of it is whole rows. */
static Span input_span(const Layer *layer, Span out) {
  const int64_t top = out.first / layer->out_w * layer->stride_h - layer->pad_top;
  const int64_t end = top + mlgo_window_span_h(layer, (out.end - out.first) / layer->out_w);
  return (Span){larger(top, 0) * layer->in_w, smaller(end, layer->in_h) * layer->in_w};
}

static Span whole_rows(const Layer *layer, Span span) {
  return (Span){span.first / layer->out_w * layer->out_w, mlgo_round_up(span.end, layer->out_w)};
}

/* What each link of a run must give for one band. Bands are whole rows of the last window. */
static void find_spans(const Link *run, int length, int band, int bands, Span *spans) {
  int last = length - 1;
  while (last && is_pointwise(&run[last].layer))
    last--;
  const Layer *layer = &run[last].layer;
  const int64_t size = mlgo_divide_up(layer->out_h, bands) * layer->out_w, all = pixel_count(layer);
  spans[length - 1] = (Span){smaller(band * size, all), smaller((band + 1) * size, all)};
  for (int i = length - 1; i > 0; i--)
    spans[i - 1] = whole_rows(&run[i - 1].layer, input_span(&run[i].layer, spans[i]));
}

static int64_t bytes_in(const Link *link, Span span) {
  return (span.end - span.first) * bytes_of(result(link->op)) / pixel_count(&link->layer);
}

static double work_in(const Link *link, int64_t pixels) {
  return (double)pixels * (double)(tap_count(&link->layer) * link->layer.out_c);
}

/* The multiply-adds that cutting a run adds, or infinity if it would not fit in `limit`. */
static double added_work(const Link *run, int length, int bands, int64_t limit) {
  int64_t ends = scratch_bytes(operand(run->op, 0)) + bytes_of(result(run[length - 1].op)),
          besides = 0;
  double work = 0;
  for (int i = 0; i < length; i++) {
    besides = larger(besides, run[i].besides);
    work -= work_in(&run[i], pixel_count(&run[i].layer));
  }
  for (int band = 0; band < bands; band++) {
    Span spans[LONGEST_RUN];
    find_spans(run, length, band, bands, spans);
    for (int i = 0; i < length; i++) {
      const Span in = input_span(&run[i].layer, spans[i]);
      const int64_t passing = (i ? bytes_in(&run[i - 1], spans[i - 1]) : 0) +
                              (i + 1 < length ? bytes_in(&run[i], spans[i]) : 0);
      if (spans[i].first >= spans[i].end || in.first >= in.end || ends + besides + passing > limit)
        return INFINITY;
      work += work_in(&run[i], spans[i].end - spans[i].first);
    }
  }
  return fmax(work, 0) + bands; /* fewer bands are less code */
}

/* The least work that keeps every link within `limit`. `choices[i]` covers the first i links. */
static double choose_runs(Links links, int64_t limit, Choice *choices) {
  choices[0] = (Choice){0};
  for (size_t end = 1; end <= links.count; end++) {
    choices[end] =
        (Choice){links.items[end - 1].peak <= limit ? choices[end - 1].work : INFINITY, 1, 1};
    bool is_over = links.items[end - 1].peak > limit;
    for (int length = 2; length <= LONGEST_RUN && links.items[end - length + 1].follows; length++) {
      const Link *run = &links.items[end - length];
      is_over |= run->peak > limit;
      for (int bands = 2; is_over && isfinite(choices[end - length].work) && bands <= MOST_BANDS;
           bands++) {
        const double work = choices[end - length].work + added_work(run, length, bands, limit);
        if (work < choices[end].work)
          choices[end] = (Choice){work, length, bands};
      }
    }
  }
  return choices[links.count].work;
}

static MlirValue build_part(Compilation *c, MlirValue value, Span span, int64_t channels) {
  const Access access =
      contiguous_access((span.end - span.first) * channels, span.first * channels);
  return build_view(c, value, &access);
}

/* `input` starts at pixel `start` of the link's whole input. */
static MlirValue build_band(Compilation *c, const Link *link, MlirValue input, int64_t start,
                            Span out) {
  const Layer *layer = &link->layer;
  const Span in = input_span(layer, out);
  const int64_t rows = (out.end - out.first) / layer->out_w;
  c->location = mlirOperationGetLocation(link->op);
  Values operands = operands_of(c, link->op);
  operands.items[0] = build_part(c, input, (Span){in.first - start, in.end - start}, layer->in_c);
  const int residual = find_operand(link->op, READS, IN_PLACE);
  if (residual >= 0)
    operands.items[residual] = build_part(c, operands.items[residual], out, layer->out_c);
  const MlirOperation op =
      build(c, name_of(link->op), operands,
            flat_type(c, element_of(result(link->op)), (out.end - out.first) * layer->out_c));
  copy_attributes(link->op, op);
  set_int(op, "in_h", (in.end - in.first) / layer->in_w);
  set_int(op, "out_h", rows);
  const int64_t pad = larger(0, layer->pad_top - out.first / layer->out_w * layer->stride_h);
  if (pad)
    set_int(op, "pad_top", pad);
  else
    mlirOperationRemoveAttributeByName(op, ref("pad_top"));
  if (!is_op(op, "mlgo.compact_conv"))
    set_int(op, "band", smaller(layer->tiling.band, rows));
  return result(op);
}

static void cut_run(Compilation *c, const Link *run, int length, int bands) {
  Values parts = {0};
  move_before(c, run[length - 1].op);
  for (int band = 0; band < bands; band++) {
    Span spans[LONGEST_RUN];
    find_spans(run, length, band, bands, spans);
    MlirValue x = operand(run->op, 0);
    for (int i = 0; i < length; i++)
      x = build_band(c, &run[i], x, i ? spans[i - 1].first : 0, spans[i]);
    PUSH(c, parts, x);
  }
  replace(run[length - 1].op, build_concat(c, 1, parts));
}

/* Winograd's squares would move. */
static bool can_cut(MlirOperation op) {
  return is_kernel(op) && get_int(op, "band") && !winograd_side(op) && get_int(op, "batch") == 1 &&
         !get_int(op, "has_surplus") && !get_int(op, "has_rows") && !get_int(op, "square_rows");
}

/* Also finds the peak of all else, as if no loop were fused. */
static Links find_links(Compilation *c, int64_t *other_peak, double *work) {
  const Operations ops = operations_in(c, c->block);
  Map last_users = {0};
  for (size_t i = 0; i < ops.count; i++)
    for (int j = 0; j < operand_count(ops.items[i]); j++)
      map_put(c, &last_users, operand(ops.items[i], j).ptr, ops.items[i].ptr);
  Links links = {0};
  int64_t live = 0;
  for (size_t i = 0; i < ops.count; i++) {
    const MlirOperation op = ops.items[i];
    const bool is_kept = mlirOperationGetNumResults(op) && map_get(&last_users, result(op).ptr);
    const int64_t made = is_kept ? scratch_bytes(result(op)) : 0;
    live += made;
    if (can_cut(op)) {
      const MlirValue input = operand(op, 0);
      const int64_t all = live + get_int(op, "workspace_bytes");
      const bool is_last = map_get(&last_users, input.ptr) == op.ptr;
      const Link link = {
          op, get_geometry(op),
          .follows = links.count && producer(input).ptr == links.items[links.count - 1].op.ptr &&
                     only_user(input).ptr &&
                     links.items[links.count - 1].layer.out_c == get_int(op, "in_c"),
          .peak = all - (is_last && get_int(op, "overwrites_input") ? scratch_bytes(input) : 0),
          .besides = all - made - scratch_bytes(input)};
      PUSH(c, links, link);
      *work += work_in(&link, pixel_count(&link.layer));
    } else if (is_kernel(op)) {
      *other_peak = larger(*other_peak, live);
    }
    for (int j = 0; j < operand_count(op); j++)
      if (map_get(&last_users, operand(op, j).ptr) == op.ptr) {
        live -= scratch_bytes(operand(op, j));
        map_put(c, &last_users, operand(op, j).ptr, c);
      }
  }
  return links;
}

bool run_in_bands(Compilation *c) {
  const bool is_scarce = machine_for(c->options.target, c->options.small).layout == IN_ROWS;
  const int64_t smallest = is_scarce ? SMALLEST_PEAK : CACHE_BYTES;
  int64_t other_peak = 0, peak = 0, best = 0;
  double work = 0, least = 0.9;
  const Links links = find_links(c, &other_peak, &work);
  for (size_t i = 0; i < links.count; i++)
    peak = larger(peak, links.items[i].peak);
  Choice *choices = NEW(c, Choice, links.count + 1);
  double share = 1;
  for (int i = 0; i < LIMITS_TRIED && peak >= smallest; i++) {
    const int64_t limit = larger(other_peak, (int64_t)((double)peak * (share *= 0.9)));
    const double price =
        (double)limit / (double)peak + PRICE_OF_WORK * choose_runs(links, limit, choices) / work;
    if (price < least)
      least = price, best = limit;
  }
  if (!best)
    return true;
  choose_runs(links, best, choices);
  for (size_t end = links.count; end; end -= (size_t)choices[end].length)
    if (choices[end].length > 1)
      cut_run(c, &links.items[end - (size_t)choices[end].length], choices[end].length,
              choices[end].bands);
  erase_unused(c);
  return true;
}
