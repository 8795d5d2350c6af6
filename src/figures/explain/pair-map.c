/* The mean output over two inputs, in colour, with the rows as dots. */
#include "explain/wording.h"
#include "figures/explain/axes.h"
#include "figures/explain/views.h"
#include "figures/labels.h"
#include "figures/legend.h"

#define STRENGTH 0.85
#define MOST_DOTS 500
#define PIXEL 3
#define LEAST_LABEL_PITCH 11

/* One direction of the map. Named values stand at 0.5, 1.5 and so on. */
typedef struct {
  const CasSweep *sweep;
  char *title;
  GStrv labels; /* NULL along numbers */
  CasAxis axis;
} Side;

static void clear_side(Side *side) {
  g_free(side->title);
  g_strfreev(side->labels);
}

static Side side_of(const CasModel *model, const CasSweep *sweep) {
  Side side = {sweep, cas_column_title(model, sweep->input),
               .labels =
                   cas_sweep_has_labels(model, sweep) ? cas_sweep_labels(model, sweep) : NULL};
  side.axis = side.labels ? (CasAxis){side.title, 0, sweep->count, .tight = TRUE}
                          : cas_sweep_axis(model, sweep, side.title);
  return side;
}

/* Among the sweep's points, with a fraction between two. */
static double place_at(const Side *side, double pixel) {
  const CasSweep *sweep = side->sweep;
  double value = cas_axis_value(&side->axis, pixel);
  if (side->labels)
    return CLAMP(floor(value), 0, sweep->count - 1);
  int below = 0;
  while (below < sweep->count - 2 && sweep->values[below + 1] < value)
    below++;
  return below +
         CLAMP((value - sweep->values[below]) / (sweep->values[below + 1] - sweep->values[below]),
               0, 1);
}

static double mean_at(const CasDependence *self, double across, double up) {
  double mean = 0;
  for (int corner = 0; corner < 4; corner++) {
    int x = (int)across + corner % 2;
    int y = (int)up + corner / 2;
    double weight = (1 - fabs(across - x)) * (1 - fabs(up - y));
    if (weight > 0)
      mean += weight * self->map[y * self->pair[0].count + x];
  }
  return mean;
}

static void draw_colours(CasCanvas *canvas, const CasDependence *self, const Side sides[2],
                         CasRect area, const CasAxis *scale) {
  int columns = (int)CLAMP(area.width / (sides[0].labels ? 1 : PIXEL), 1, 600);
  int rows = (int)CLAMP(area.height / (sides[1].labels ? 1 : PIXEL), 1, 600);
  double factor = cas_output_scale(self->background->model);
  g_autofree guint32 *pixels = g_new(guint32, (gsize)columns * rows);
  g_autofree double *across = g_new0(double, columns);
  for (int x = 0; x < columns; x++)
    across[x] = place_at(&sides[0], area.x + (x + 0.5) * area.width / columns);
  for (int y = 0; y < rows; y++) {
    double up = place_at(&sides[1], area.y + (y + 0.5) * area.height / rows);
    for (int x = 0; x < columns; x++) {
      double share =
          (factor * mean_at(self, across[x], up) - scale->min) / (scale->max - scale->min);
      pixels[y * columns + x] = cas_pixel(
          cas_theme_diverging(canvas->theme, isfinite(share) ? STRENGTH * (2 * share - 1) : 0));
    }
  }
  cas_draw_image(canvas, area, pixels, columns, rows, TRUE);
}

/* NaN for a row that is off the map. Those of one category are scattered over its width. */
static double pixel_of(const Side *side, const CasBackground *background, int row, double stride) {
  double value = cas_background_value(background, row, side->sweep->input);
  for (int p = 0; side->labels && p < side->sweep->count; p++)
    if (value == side->sweep->values[p] || (isnan(value) && isnan(side->sweep->values[p])))
      return cas_axis_pixel(&side->axis, p + 0.25 + fmod(row * stride, 1) / 2);
  return !side->labels && value >= side->axis.min && value <= side->axis.max
             ? cas_axis_pixel(&side->axis, value)
             : NAN;
}

static void draw_dots(CasCanvas *canvas, const CasBackground *background, const Side sides[2]) {
  cas_set_colour(canvas, canvas->theme->ink, 0.45);
  for (int row = 0; row < MIN(background->n_rows, MOST_DOTS); row++) {
    double x = pixel_of(&sides[0], background, row, 0.7548777);
    double y = pixel_of(&sides[1], background, row, 0.5698403);
    if (isnan(x + y))
      continue;
    cairo_arc(canvas->cr, x, y, 1.2, 0, 2 * G_PI);
    cairo_fill(canvas->cr);
  }
}

static GStrv tick_labels(const Side *side) {
  GStrv labels = side->labels ? g_strdupv(side->labels) : g_new0(char *, side->axis.n_ticks + 1);
  for (int tick = 0; !side->labels && tick < side->axis.n_ticks; tick++)
    labels[tick] = cas_axis_label(&side->axis, tick);
  return labels;
}

static double widest_label(CasCanvas *canvas, const Side *side) {
  g_auto(GStrv) labels = tick_labels(side);
  double widest = 0;
  for (int i = 0; labels[i]; i++)
    widest = fmax(widest, cas_text_width(canvas, labels[i], CAS_SMALL_TEXT_SIZE) + 1);
  return widest;
}

/* The style's width is a label's room. `edge` is the coordinate that all of them share. */
static void draw_ticks(CasCanvas *canvas, const Side *side, gboolean is_upright, double edge,
                       CasTextStyle style) {
  g_auto(GStrv) labels = tick_labels(side);
  int count = (int)g_strv_length(labels);
  double last = INFINITY;
  style.size = CAS_SMALL_TEXT_SIZE;
  style.colour = &canvas->theme->muted;
  for (int i = 0; i < count; i++) {
    double at = cas_axis_pixel(&side->axis, side->labels ? i + 0.5 : side->axis.ticks[i]);
    if (fabs(at - last) < LEAST_LABEL_PITCH)
      continue;
    last = at;
    cas_draw_label(canvas, is_upright ? edge : at, is_upright ? at : edge,
                   (const char *const *)labels, count, i, style);
  }
}

static CasRect draw_axes(CasCanvas *canvas, Side sides[2]) {
  CasRect area = cas_rect_inset(canvas->area, 0, 7, CAS_COLOUR_BAR_WIDTH + 12, 0);
  cas_axis_fit(&sides[1].axis, area.height - 2 * CAS_LINE_HEIGHT, 0, 30);
  double left = fmin(widest_label(canvas, &sides[1]), area.width / 3) + 6;
  area = cas_rect_inset(area, CAS_LINE_HEIGHT + left, 0, 0, 0);
  cas_axis_fit(&sides[0].axis, area.x, area.x + area.width, 60);
  double widest = widest_label(canvas, &sides[0]);
  cas_axis_fit(&sides[0].axis, area.x, area.x + area.width, fmax(60, widest + 14));
  double pitch = area.width / sides[0].sweep->count;
  gboolean is_turned = sides[0].labels && pitch < fmin(widest + 4, 50);
  double below = is_turned ? fmin(widest, area.height / 4) + 6 : CAS_LINE_HEIGHT;
  area = cas_rect_inset(area, 0, 0, 0, below + CAS_LINE_HEIGHT);
  double bottom = area.y + area.height;
  cas_axis_fit(&sides[1].axis, bottom, area.y, 30);

  draw_ticks(canvas, &sides[0], FALSE, bottom + 3,
             is_turned ? (CasTextStyle){1, 0.5, .max_width = below - 5, .angle = -G_PI_2}
                       : (CasTextStyle){0.5, 0, .max_width = sides[0].labels ? pitch - 2 : 200});
  draw_ticks(canvas, &sides[1], TRUE, area.x - 5, (CasTextStyle){1, 0.5, .max_width = left});
  g_autofree char *across = cas_axis_title(&sides[0].axis);
  g_autofree char *up = cas_axis_title(&sides[1].axis);
  cas_draw_text(canvas, area.x + area.width / 2, bottom + below, across,
                (CasTextStyle){0.5, 0, .max_width = area.width});
  cas_draw_text(canvas, canvas->area.x, area.y + area.height / 2, up,
                (CasTextStyle){0.5, 0, .max_width = area.height, .angle = -G_PI_2});
  return area;
}

static char *describe_pixel(const Side *side, double pixel) {
  return side->labels ? g_strdup(side->labels[(int)place_at(side, pixel)])
                      : cas_axis_describe(&side->axis, cas_axis_value(&side->axis, pixel));
}

static void read_out(CasCanvas *canvas, const CasDependence *self, const Side sides[2]) {
  g_autofree char *across = describe_pixel(&sides[0], canvas->pointer_x);
  g_autofree char *up = describe_pixel(&sides[1], canvas->pointer_y);
  g_autofree char *mean = cas_output_text(self->background->model, self->output,
                                          mean_at(self, place_at(&sides[0], canvas->pointer_x),
                                                  place_at(&sides[1], canvas->pointer_y)));
  cas_set_readout(canvas, _("%s: %s\n%s: %s\nMean prediction: %s"), sides[0].title, across,
                  sides[1].title, up, mean);
}

static void paint(CasCanvas *canvas, const CasScene *scene) {
  const CasDependence *self = scene->subject;
  const CasModel *model = self->background->model;
  g_autofree char *swept = cas_describe_swept_rows(self);
  g_autofree char *rows = g_strdup_printf(_("Mean over %s"), swept);
  const CasLegendEntry entries[] = {
      {_("Where rows lie"), CAS_SWATCH_MARKER, canvas->theme->muted, 0},
      {rows, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, entries, G_N_ELEMENTS(entries));

  g_autofree char *title = cas_prediction_title(model, self->output);
  CasAxis scale = cas_output_axis(model, self->output, title);
  for (int i = 0; i < self->pair[0].count * self->pair[1].count; i++)
    cas_axis_include(&scale, cas_output_scale(model) * self->map[i]);
  Side sides[2] = {side_of(model, &self->pair[0]), side_of(model, &self->pair[1])};
  CasRect area = draw_axes(canvas, sides);
  draw_colours(canvas, self, sides, area, &scale);
  draw_dots(canvas, self->background, sides);
  cas_draw_colour_bar(canvas, area, scale, STRENGTH);
  if (cas_pointer_in(canvas, area))
    read_out(canvas, self, sides);
  clear_side(&sides[0]);
  clear_side(&sides[1]);
}

static gboolean applies(const CasScene *scene) {
  return ((const CasDependence *)scene->subject)->map != NULL;
}

const CasFigure cas_pair_figure = {
    "pair", N_("Response to two inputs"), .draw = paint, .applies = applies,
    .help = N_("The colour is what the model predicts on average for each pair of values; trust it "
               "only near the dots, which are real rows.")};
