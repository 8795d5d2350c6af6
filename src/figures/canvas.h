#pragma once

#include "figures/theme.h"

#include <pango/pangocairo.h>

typedef struct {
  double x, y, width, height;
} CasRect;

/* Something in a figure that can be selected. */
typedef struct {
  CasRect area;
  int id;
  gboolean is_unit; /* a hidden unit, whatever else the figure picks */
} CasTarget;

/* Where a figure is painted. Lengths are in pixels at 96 to the inch. */
typedef struct {
  cairo_t *cr;
  const CasTheme *theme;
  CasRect area;
  CasRect view;       /* what is seen of the area, which a zoom makes larger */
  double zoom;        /* by this much */
  gboolean for_print; /* spend time on detail */
  gboolean has_pointer;
  double pointer_x, pointer_y;
  char *readout;                  /* set by the figure: what lies under the pointer */
  GArray *readings;               /* see readout.h; NULL until there is one */
  GArray *pinned;                 /* see pinned-axes.h; likewise */
  cairo_pattern_t *pinned_legend; /* likewise */
  GArray *targets;                /* CasTarget, added by the figure */
  GArray *memos;                  /* see memo.h; NULL until there is one */
  PangoLayout *layout;
} CasCanvas;

void cas_canvas_init(CasCanvas *canvas, cairo_t *cr, const CasTheme *theme, double width,
                     double height);
void cas_canvas_clear(CasCanvas *canvas);

typedef struct {
  double align_x, align_y; /* the point of the text's box that is placed, from 0 to 1 */
  double size;             /* 0 for the usual size */
  double max_width;        /* longer text ends in an ellipsis; 0 for no limit */
  double angle;            /* in radians, clockwise */
  gboolean bold;
  const CasColour *colour; /* NULL for ink */
} CasTextStyle;

#define CAS_TEXT_SIZE 12.0
#define CAS_SMALL_TEXT_SIZE 10.5
#define CAS_LINE_HEIGHT 17.0

/* Text is always plain text, never markup. */
void cas_draw_text(CasCanvas *canvas, double x, double y, const char *text, CasTextStyle style);
double cas_text_width(CasCanvas *canvas, const char *text, double size);
/* In the style's size and weight, however long it is. */
double cas_styled_width(CasCanvas *canvas, const char *text, CasTextStyle style);
/* The size of its box as drawn, over all its lines. */
CasRect cas_text_box(CasCanvas *canvas, const char *text, CasTextStyle style);

void cas_set_colour(CasCanvas *canvas, CasColour colour, double alpha);
void cas_draw_line(CasCanvas *canvas, double x1, double y1, double x2, double y2, double width);
void cas_fill_rect(CasCanvas *canvas, CasRect rect, CasColour colour);
void cas_path_rounded(CasCanvas *canvas, CasRect rect, double radius);

/* Saves the Cairo state and clips; end with cairo_restore(). */
void cas_clip(CasCanvas *canvas, CasRect rect);

/* Series differ by dash and marker as well as by colour. */
void cas_set_dash(CasCanvas *canvas, int series);
void cas_draw_marker(CasCanvas *canvas, double x, double y, double radius, int shape,
                     CasColour colour);

/* In place of a figure that has nothing to show yet. */
void cas_draw_placeholder(CasCanvas *canvas, const char *text);

gboolean cas_pointer_in(const CasCanvas *canvas, CasRect rect);
void cas_set_readout(CasCanvas *canvas, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Returns whether the pointer is on it. */
gboolean cas_add_target(CasCanvas *canvas, CasRect area, int id);
/* The same for a hidden unit, counted as in CasScene. */
gboolean cas_add_unit_target(CasCanvas *canvas, CasRect area, int unit);

/* Cuts a strip off one side of `rect` and returns it. */
CasRect cas_rect_take_top(CasRect *rect, double height);
CasRect cas_rect_take_bottom(CasRect *rect, double height);
CasRect cas_rect_take_right(CasRect *rect, double width);
/* The number of columns that gives `count` cells of these proportions the most room. */
int cas_rect_best_columns(CasRect area, int count, double aspect);

gboolean cas_rect_contains(CasRect rect, double x, double y);
CasRect cas_rect_inset(CasRect rect, double left, double top, double right, double bottom);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasCanvas, cas_canvas_clear)
