#include "figures/labelled-rows.h"

#include "figures/labels.h"

#include <math.h>

#define MOST_PITCH 44
#define NOTED_PITCH 29
#define NOTE_SIZE 9.5
#define LABEL_GAP 6
#define LABEL_SHARE 0.38
#define AXIS_HEIGHT (2 * CAS_LINE_HEIGHT + 7)

int cas_count_fitting_rows(const CasCanvas *canvas, int count, double least_pitch) {
  return (int)CLAMP((canvas->area.height - AXIS_HEIGHT) / least_pitch, 1, count);
}

static double widest(CasCanvas *canvas, const char *const *texts, int count, double size) {
  double width = 0;
  for (int i = 0; i < count; i++)
    width = fmax(width, texts[i] ? cas_text_width(canvas, texts[i], size) : 0);
  return width + 2;
}

void cas_labelled_rows_begin(CasLabelledRows *rows, CasCanvas *canvas) {
  canvas->area.height = fmin(canvas->area.height, rows->count * MOST_PITCH + AXIS_HEIGHT);
  double pitch = (canvas->area.height - AXIS_HEIGHT) / rows->count;
  gboolean has_notes = rows->notes && pitch >= NOTED_PITCH;
  double size = pitch >= 20 && canvas->area.width >= 400 ? CAS_TEXT_SIZE : CAS_SMALL_TEXT_SIZE;
  double most = LABEL_SHARE * canvas->area.width;
  if (rows->short_labels && widest(canvas, rows->labels, rows->count, size) > most)
    rows->labels = rows->short_labels;
  double width = fmin(fmax(widest(canvas, rows->labels, rows->count, size),
                           has_notes ? widest(canvas, rows->notes, rows->count, NOTE_SIZE) : 0),
                      most);
  rows->left = canvas->area.x;
  canvas->area = cas_rect_inset(canvas->area, width, 0, 0, 0);

  CasAxis *axis = &rows->plot.x;
  double share = fmin(rows->margin / fmax(canvas->area.width - 50, 1), 0.3);
  double extra = (axis->max - axis->min) * share / (1 - 2 * share);
  axis->min -= extra;
  axis->max += extra;
  rows->plot.bare_y = TRUE;
  cas_plot_begin(&rows->plot, canvas);
  rows->pitch = rows->plot.area.height / rows->count;

  double x = rows->plot.area.x - LABEL_GAP;
  for (int i = 0; i < rows->count; i++) {
    double y = rows->plot.area.y + (i + 0.5) * rows->pitch;
    gboolean is_noted = has_notes && rows->notes[i];
    cas_draw_label(canvas, x, is_noted ? y - 6 : y, rows->labels, rows->count, i,
                   (CasTextStyle){1, 0.5, size, .max_width = width});
    if (is_noted)
      cas_draw_text(canvas, x, y + 7, rows->notes[i],
                    (CasTextStyle){1, 0.5, NOTE_SIZE, width, .colour = &canvas->theme->muted});
  }
}

CasRect cas_labelled_row(const CasLabelledRows *rows, int index) {
  CasRect area = rows->plot.area;
  return (CasRect){rows->left, area.y + index * rows->pitch, area.x + area.width - rows->left,
                   rows->pitch};
}

gboolean cas_offer_labelled_row(const CasLabelledRows *rows, CasCanvas *canvas, int index, int id,
                                int selected) {
  CasRect row = cas_labelled_row(rows, index);
  if (id == selected && !canvas->for_print) {
    cas_path_rounded(canvas, row, 4);
    cas_set_colour(canvas, canvas->theme->highlight, 0.2);
    cairo_fill(canvas->cr);
  }
  return cas_add_target(canvas, row, id);
}

void cas_draw_labelled_bar(const CasLabelledRows *rows, CasCanvas *canvas, int index, double value,
                           CasColour colour) {
  double zero = cas_axis_pixel(&rows->plot.x, 0);
  double tip = cas_axis_pixel(&rows->plot.x, value);
  cas_fill_rect(canvas,
                (CasRect){fmin(zero, tip), cas_labelled_row(rows, index).y + 0.17 * rows->pitch,
                          fabs(tip - zero), 0.66 * rows->pitch},
                colour);
}
