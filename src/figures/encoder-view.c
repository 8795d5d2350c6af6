/* The auto-encoder: its layers, and its learning curve. */
#include "figures/encoder-view.h"

#include "algorithms/encoder.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"
#include "figures/readout.h"

#define LAYER_SPACING 50
#define MAX_WIDTH_SHARE 0.24
#define BAR_WIDTH 12
#define MAX_BAR_HEIGHT 300

/* The inputs, then each layer. */
static GArray *layer_sizes(const CasSetup *setup, gboolean whole) {
  GArray *sizes = cas_settings_sizes(setup->settings, "encoder");
  g_array_prepend_vals(sizes, &(int){(int)setup->encoding->inputs->len}, 1);
  for (int i = (int)sizes->len - 2; whole && i >= 0; i--)
    g_array_append_vals(sizes, &(int){g_array_index(sizes, int, i)}, 1);
  return sizes;
}

double cas_encoder_width(const CasSetup *setup, double available) {
  if (cas_encoder_code_size(setup->settings) == 0)
    return 0;
  return fmin(LAYER_SPACING * (1 + cas_settings_int(setup->settings, "encoder")),
              MAX_WIDTH_SHARE * available);
}

static CasRect bar_of(const GArray *sizes, guint layer, CasRect area) {
  int largest = 1;
  for (guint i = 0; i < sizes->len; i++)
    largest = MAX(largest, g_array_index(sizes, int, i));
  double height = fmin(area.height - 4 * CAS_LINE_HEIGHT, MAX_BAR_HEIGHT) *
                  fmax((double)g_array_index(sizes, int, layer) / largest, 0.08);
  return (CasRect){area.x + area.width * (layer + 0.5) / sizes->len - BAR_WIDTH / 2.0,
                   area.y + (area.height - height) / 2, BAR_WIDTH, height};
}

static void draw_funnel(CasCanvas *canvas, CasRect from, CasRect to, CasColour colour) {
  cairo_move_to(canvas->cr, from.x + from.width, from.y);
  cairo_line_to(canvas->cr, to.x, to.y);
  cairo_line_to(canvas->cr, to.x, to.y + to.height);
  cairo_line_to(canvas->cr, from.x + from.width, from.y + from.height);
  cas_set_colour(canvas, colour, 0.22);
  cairo_fill(canvas->cr);
}

static const char *name_of_layer(guint layer, guint code) {
  if (layer == 0)
    return _("inputs");
  if (layer == code)
    return _("code");
  return layer == 2 * code ? _("reconstruction") : "";
}

void cas_draw_encoder(CasCanvas *canvas, const CasSetup *setup, CasRect area, gboolean whole) {
  const CasTheme *theme = canvas->theme;
  g_autoptr(GArray) sizes = layer_sizes(setup, whole);
  guint code = cas_settings_int(setup->settings, "encoder");
  double room = area.width / sizes->len;
  double top = area.y + area.height;
  for (guint layer = 0; layer < sizes->len; layer++) {
    CasRect bar = bar_of(sizes, layer, area);
    top = fmin(top, bar.y);
    if (layer + 1 < sizes->len)
      draw_funnel(canvas, bar, bar_of(sizes, layer + 1, area),
                  layer < code ? theme->series[2] : theme->muted);
    cas_path_rounded(canvas, bar, 3);
    cas_set_colour(canvas, layer == code ? theme->series[2] : theme->paper, 1);
    cairo_fill_preserve(canvas->cr);
    cas_set_colour(canvas, theme->ink, 1);
    cairo_set_line_width(canvas->cr, 1.2);
    cairo_stroke(canvas->cr);
    g_autofree char *size = g_strdup_printf("%d", g_array_index(sizes, int, layer));
    double middle = bar.x + bar.width / 2;
    double below = bar.y + bar.height + 5;
    cas_draw_text(canvas, middle, below, size,
                  (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, .max_width = room});
    /* A name may reach under a nameless layer beside it. */
    const char *name = name_of_layer(layer, code);
    double half =
        fmin(cas_text_width(canvas, name, CAS_SMALL_TEXT_SIZE) + 1, MIN(code, 2) * room) / 2;
    cas_draw_text(canvas, CLAMP(middle, area.x + half, area.x + area.width - half), below + 13,
                  name,
                  (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, 2 * half, .colour = &theme->muted});
  }
  for (int half = 0; half <= whole; half++)
    cas_draw_text(canvas, area.x + room * (0.5 + code * (half + 0.5)), top - 6,
                  half ? _("Decoder") : _("Encoder"), (CasTextStyle){0.5, 1, .bold = TRUE});
}

static void draw_curve(const CasPlot *plot, CasCanvas *canvas, const GArray *curve, CasPart part) {
  g_autofree double *line = g_new(double, 2 * (gsize)curve->len);
  for (gsize i = 0; i < curve->len; i++) {
    line[2 * i] = g_array_index(curve, CasPoint, i).epoch;
    line[2 * i + 1] = g_array_index(curve, CasPoint, i).measures.parts[part].loss;
  }
  cas_plot_line(plot, canvas, line, (int)curve->len, canvas->theme->series[part], part);
  cas_plot_read(plot, canvas, cas_part_label(part), line, (int)curve->len,
                canvas->theme->series[part]);
  if (curve->len == 1)
    cas_draw_marker(canvas, cas_axis_pixel(&plot->x, line[0]), cas_axis_pixel(&plot->y, line[1]), 3,
                    part, canvas->theme->series[part]);
}

void cas_paint_reconstruction(CasCanvas *canvas, const CasScene *scene) {
  const CasSetup *setup = scene->run->setup;
  const GArray *curve = scene->run->reconstruction;
  if (curve->len == 0) {
    cas_draw_placeholder(canvas, _("The encoder is in its first epoch."));
    return;
  }
  int n_parts = setup->n_rows[CAS_VALIDATION] > 0 ? 2 : 1;
  CasPlot plot = {
      .x = {_("Epoch"), 0, cas_settings_int(setup->settings, "encoder-epochs"),
            .whole_numbers = TRUE, .tight = TRUE},
      .y = {_("Mean squared error"), CAS_EMPTY_RANGE, .logarithmic = !scene->linear_loss}};
  CasLegendEntry legend[2];
  for (int part = 0; part < n_parts; part++) {
    legend[part] =
        (CasLegendEntry){cas_part_label(part), CAS_SWATCH_LINE, canvas->theme->series[part], part};
    for (guint i = 0; i < curve->len; i++)
      cas_axis_include(&plot.y,
                       fmaxf(g_array_index(curve, CasPoint, i).measures.parts[part].loss, 1e-12f));
  }
  cas_draw_legend(canvas, legend, n_parts);
  cas_plot_begin(&plot, canvas);
  for (int part = n_parts - 1; part >= 0; part--)
    draw_curve(&plot, canvas, curve, part);
}
