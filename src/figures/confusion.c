#include "figures/confusion.h"

#include "figures/labels.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"
#include "network/metrics.h"

#define MAX_CELL 110
#define MIN_LABEL_SPACING 11
#define MIN_COUNT_CELL 15
#define MIN_CELL 2

typedef struct {
  const GPtrArray *classes;
  CasRect area;
  double cell_width, cell_height;
  double row_labels;    /* their width */
  double column_labels; /* their height */
  gboolean turned;      /* column labels stand upright */
} Layout;

static Layout lay_out(CasCanvas *canvas, const GPtrArray *classes) {
  double widest = 0;
  for (guint c = 0; c < classes->len; c += classes->len / 100 + 1)
    widest = fmax(widest, cas_text_width(canvas, classes->pdata[c], CAS_SMALL_TEXT_SIZE) + 1);
  Layout layout = {classes, .row_labels = fmin(widest, canvas->area.width / 4)};
  CasRect room =
      cas_rect_inset(canvas->area, CAS_LINE_HEIGHT + layout.row_labels + 8, 4, 4, CAS_LINE_HEIGHT);
  double fitting = fmin(room.width / classes->len, MAX_CELL);
  layout.turned = widest > fitting - 4 && fitting < 56;
  layout.column_labels = layout.turned ? fmin(widest, room.height / 4) + 6 : CAS_LINE_HEIGHT;
  room = cas_rect_inset(room, 0, 0, 0, layout.column_labels);
  layout.cell_height = fmin(room.height / classes->len, fitting);
  layout.cell_width = fmin(fitting, fmax(1.5 * layout.cell_height, layout.turned ? 0 : widest + 8));
  double width = layout.cell_width * classes->len;
  double height = layout.cell_height * classes->len;
  layout.area = (CasRect){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2,
                          width, height};
  return layout;
}

static void draw_labels(const Layout *layout, CasCanvas *canvas) {
  CasRect area = layout->area;
  double bottom = area.y + area.height;
  const CasColour *muted = &canvas->theme->muted;
  int stride = (int)ceil(MIN_LABEL_SPACING / layout->cell_height);
  const char *const *names = (const char *const *)layout->classes->pdata;
  int count = (int)layout->classes->len;
  for (int c = 0; c < count; c += stride) {
    double x = area.x + (c + 0.5) * layout->cell_width;
    cas_draw_label(
        canvas, area.x - 5, area.y + (c + 0.5) * layout->cell_height, names, count, c,
        (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, layout->row_labels, .colour = muted});
    if (layout->turned)
      cas_draw_label(canvas, x, bottom + 4, names, count, c,
                     (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, layout->column_labels - 5, -G_PI_2,
                                    .colour = muted});
    else
      cas_draw_label(canvas, x, bottom + 2, names, count, c,
                     (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, layout->cell_width * stride - 2,
                                    .colour = muted});
  }
  cas_draw_text(canvas, area.x + area.width / 2, bottom + layout->column_labels,
                _("Predicted class"), (CasTextStyle){.align_x = 0.5});
  cas_draw_text(canvas, area.x - 8 - layout->row_labels, area.y + area.height / 2,
                _("Actual class"), (CasTextStyle){0.5, 1, .angle = -G_PI_2});
}

static CasRect cell_box(const Layout *layout, const CasConfusion *cell) {
  return (CasRect){layout->area.x + cell->predicted * layout->cell_width,
                   layout->area.y + cell->actual * layout->cell_height, layout->cell_width,
                   layout->cell_height};
}

static void draw_cell(const Layout *layout, CasCanvas *canvas, const CasConfusion *cell,
                      double share) {
  const CasTheme *theme = canvas->theme;
  CasRect box = cell_box(layout, cell);
  double strength = 0.14 + 0.86 * share;
  cas_fill_rect(canvas, box,
                cas_theme_diverging(theme, cell->actual == cell->predicted ? strength : -strength));
  if (box.height >= MIN_COUNT_CELL) {
    g_autofree char *count = g_strdup_printf("%d", cell->count);
    double size = CLAMP(fmin(box.height / 2.5, 1.6 * box.width / (double)strlen(count)), 8, 16);
    cas_draw_text(canvas, box.x + box.width / 2, box.y + box.height / 2, count,
                  (CasTextStyle){0.5, 0.5, size, .colour = strength > 0.65 ? &theme->paper : NULL});
  }
  if (cas_pointer_in(canvas, box))
    cas_set_readout(canvas, _("Actual: %s\nPredicted: %s\nRows: %d (%.1f%% of the class)"),
                    (char *)layout->classes->pdata[cell->actual],
                    (char *)layout->classes->pdata[cell->predicted], cell->count, 100 * share);
}

/* Where classes outnumber the pixels, neighbours share a square. */
static void draw_merged(const Layout *layout, CasCanvas *canvas, const GArray *cells) {
  gsize n_classes = layout->classes->len;
  gsize side = (gsize)CLAMP(layout->area.height / MIN_CELL, 1, n_classes);
  g_autofree double *right = g_new0(double, side *side);
  g_autofree double *wrong = g_new0(double, side *side);
  g_autofree double *rows = g_new0(double, side);
  for (guint i = 0; i < cells->len; i++) {
    const CasConfusion *cell = &g_array_index(cells, CasConfusion, i);
    gsize row = cell->actual * side / n_classes;
    (cell->actual == cell->predicted ? right
                                     : wrong)[row * side + cell->predicted * side / n_classes] +=
        cell->count;
    rows[row] += cell->count;
  }
  g_autofree guint32 *pixels = g_new(guint32, side * side);
  guint32 paper = cas_pixel(canvas->theme->paper);
  for (gsize i = 0; i < side * side; i++) {
    double count = right[i] >= wrong[i] ? right[i] : -wrong[i];
    pixels[i] = count == 0
                    ? paper
                    : cas_pixel(cas_theme_diverging(
                          canvas->theme, copysign(0.14, count) + 0.86 * count / rows[i / side]));
  }
  cas_draw_image(canvas, layout->area, pixels, (int)side, (int)side, FALSE);
}

static void draw_lines(const Layout *layout, CasCanvas *canvas) {
  CasRect area = layout->area;
  guint n_classes = layout->classes->len;
  cas_set_colour(canvas, canvas->theme->grid, 1);
  for (guint c = 0; c <= n_classes; c += layout->cell_height >= 6 ? 1 : n_classes) {
    double x = area.x + c * layout->cell_width;
    double y = area.y + c * layout->cell_height;
    cas_draw_line(canvas, x, area.y, x, area.y + area.height, 1);
    cas_draw_line(canvas, area.x, y, area.x + area.width, y, 1);
  }
}

void cas_draw_confusion(CasCanvas *canvas, const GPtrArray *classes, const GArray *confusion,
                        const int *selected) {
  Layout layout = lay_out(canvas, classes);
  draw_labels(&layout, canvas);

  if (layout.cell_height < MIN_CELL) {
    draw_merged(&layout, canvas, confusion);
    draw_lines(&layout, canvas);
    return;
  }
  const CasConfusion *cells = (const CasConfusion *)confusion->data;
  g_autofree double *class_rows = g_new0(double, layout.classes->len);
  for (guint i = 0; i < confusion->len; i++)
    class_rows[cells[i].actual] += cells[i].count;
  for (guint i = 0; i < confusion->len; i++)
    draw_cell(&layout, canvas, &cells[i], cells[i].count / class_rows[cells[i].actual]);
  draw_lines(&layout, canvas);
  for (guint i = 0; selected && i < confusion->len; i++) {
    int id = cells[i].actual * (int)classes->len + cells[i].predicted;
    CasRect box = cell_box(&layout, &cells[i]);
    cas_add_target(canvas, box, id);
    if (id != *selected)
      continue;
    cas_set_colour(canvas, canvas->theme->ink, 1);
    cairo_set_line_width(canvas->cr, 2.5);
    cairo_rectangle(canvas->cr, box.x, box.y, box.width, box.height);
    cairo_stroke(canvas->cr);
  }
}

void cas_paint_confusion(CasCanvas *canvas, const CasScene *scene) {
  const CasSetup *setup = scene->run->setup;
  const CasFrame *frame = cas_scene_finished_size(scene);
  if (!frame || !frame->confusion) {
    cas_draw_placeholder(canvas, _("No predictions are recorded at this point."));
    return;
  }
  g_autofree char *caption = cas_describe_shown_rows(scene->run, frame);
  const CasLegendEntry legend[] = {{_("Right"), CAS_SWATCH_BLOCK, canvas->theme->positive, 0},
                                   {_("Wrong"), CAS_SWATCH_BLOCK, canvas->theme->negative, 0},
                                   {caption, .swatch = CAS_SWATCH_NONE}};
  if (!scene->is_lane) {
    cas_draw_legend(canvas, legend, G_N_ELEMENTS(legend));
    cas_draw_score(canvas, scene->run, frame);
  }
  cas_draw_confusion(canvas, setup->encoding->classes, frame->confusion, NULL);
}
