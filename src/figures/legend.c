#include "figures/legend.h"

#include "figures/labels.h"

#include <math.h>

#define ENTRY_GAP 12
#define LABEL_GAP 4
#define MAX_LABEL_WIDTH 200

void cas_draw_cross(CasCanvas *canvas, double x, double y, double radius, CasColour colour) {
  double width = CLAMP(radius / 2.2, 1, 2.6);
  cas_set_colour(canvas, colour, 1);
  cas_draw_line(canvas, x - radius, y - radius, x + radius, y + radius, width);
  cas_draw_line(canvas, x - radius, y + radius, x + radius, y - radius, width);
}

static double swatch_width(CasSwatch swatch) {
  if (swatch == CAS_SWATCH_NONE)
    return -LABEL_GAP;
  if (swatch == CAS_SWATCH_TICK)
    return 4;
  return swatch == CAS_SWATCH_LINE || swatch == CAS_SWATCH_MARKED_LINE ? 18 : 10;
}

static void draw_swatch(CasCanvas *canvas, const CasLegendEntry *entry, double x, double y) {
  double width = swatch_width(entry->swatch);
  cas_set_colour(canvas, entry->colour, 1);
  if (entry->swatch == CAS_SWATCH_LINE || entry->swatch == CAS_SWATCH_MARKED_LINE) {
    cas_set_dash(canvas, entry->variant);
    cas_draw_line(canvas, x, y, x + width, y, 2);
    cas_set_dash(canvas, 0);
  }
  if (entry->swatch == CAS_SWATCH_MARKER || entry->swatch == CAS_SWATCH_MARKED_LINE)
    cas_draw_marker(canvas, x + width / 2, y, 3.5, entry->variant, entry->colour);
  else if (entry->swatch == CAS_SWATCH_BLOCK)
    cas_fill_rect(canvas, (CasRect){x, y - width / 2, width, width}, entry->colour);
  else if (entry->swatch == CAS_SWATCH_CROSS)
    cas_draw_cross(canvas, x + width / 2, y, 4, entry->colour);
  else if (entry->swatch == CAS_SWATCH_TICK)
    cas_draw_line(canvas, x + width / 2, y - 4, x + width / 2, y + 4, 1.2);
}

static double label_width(CasCanvas *canvas, const CasLegendEntry *entry) {
  return fmin(cas_text_width(canvas, entry->label, CAS_SMALL_TEXT_SIZE) + 1,
              entry->swatch == CAS_SWATCH_NONE ? canvas->area.width : MAX_LABEL_WIDTH);
}

gboolean cas_legend_fits_a_line(CasCanvas *canvas, const CasLegendEntry *entries, int n_entries) {
  double width = -ENTRY_GAP;
  for (const CasLegendEntry *entry = entries; entry < entries + n_entries; entry++)
    width += swatch_width(entry->swatch) + LABEL_GAP + label_width(canvas, entry) + ENTRY_GAP;
  return width <= canvas->area.width;
}

static void draw_entries(CasCanvas *canvas, const CasLegendEntry *entries, int n_entries) {
  CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
  double x = line.x;
  g_autofree const char **labels = g_new0(const char *, n_entries);
  for (int i = 0; i < n_entries; i++)
    labels[i] = entries[i].label;
  for (const CasLegendEntry *entry = entries; entry < entries + n_entries; entry++) {
    double indent = swatch_width(entry->swatch) + LABEL_GAP;
    double label = label_width(canvas, entry);
    if (x > line.x && x + indent + label > line.x + line.width) {
      line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT - 2);
      x = line.x;
    }
    double y = line.y + line.height / 2;
    draw_swatch(canvas, entry, x, y);
    cas_draw_label(
        canvas, x + indent, y, labels, n_entries, (int)(entry - entries),
        (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, label,
                       .colour = entry->swatch == CAS_SWATCH_NONE ? &canvas->theme->muted : NULL});
    x += indent + label + ENTRY_GAP;
  }
}

/* A zoomed figure's first legend is laid out for the view, and painted over its top at the end. */
static void pin(CasCanvas *canvas, const CasLegendEntry *entries, int n_entries) {
  CasRect area = canvas->area;
  CasRect view = canvas->area = canvas->view;
  cairo_push_group(canvas->cr);
  draw_entries(canvas, entries, n_entries);
  double height = canvas->area.y - view.y;
  cairo_set_operator(canvas->cr, CAIRO_OPERATOR_DEST_OVER);
  cas_fill_rect(canvas, (CasRect){0, 0, 2 * view.x + view.width, view.y + height},
                canvas->theme->paper);
  canvas->pinned_legend = cairo_pop_group(canvas->cr);
  canvas->view = canvas->area;
  canvas->area = cas_rect_inset(area, 0, height, 0, 0);
}

void cas_draw_legend(CasCanvas *canvas, const CasLegendEntry *entries, int n_entries) {
  if (n_entries > 0 && canvas->zoom > 1 && !canvas->pinned_legend)
    pin(canvas, entries, n_entries);
  else if (n_entries > 0)
    draw_entries(canvas, entries, n_entries);
}
