#include "figures/canvas.h"

#include <math.h>

#define FONT_FAMILY "Cantarell, Sans"
#define MARGIN 8

void cas_canvas_init(CasCanvas *canvas, cairo_t *cr, const CasTheme *theme, double width,
                     double height) {
  *canvas = (CasCanvas){
      cr, theme,
      cas_rect_inset((CasRect){0, 0, width, height}, MARGIN, MARGIN / 2.0, MARGIN, MARGIN / 2.0),
      .targets = g_array_new(FALSE, FALSE, sizeof(CasTarget)),
      .layout = pango_cairo_create_layout(cr)};
  canvas->view = canvas->area;
  canvas->zoom = 1;
  /* Unhinted metrics give one layout on screen and in every export format. */
  PangoContext *context = pango_layout_get_context(canvas->layout);
  cairo_font_options_t *options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options(context, options);
  cairo_font_options_destroy(options);
  pango_context_set_round_glyph_positions(context, FALSE);
  pango_layout_set_ellipsize(canvas->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_auto_dir(canvas->layout, FALSE);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_ROUND);
}

void cas_canvas_clear(CasCanvas *canvas) {
  g_object_unref(canvas->layout);
  g_array_unref(canvas->targets);
  g_clear_pointer(&canvas->memos, g_array_unref);
  g_clear_pointer(&canvas->readings, g_array_unref);
  g_clear_pointer(&canvas->pinned, g_array_unref);
  g_clear_pointer(&canvas->pinned_legend, cairo_pattern_destroy);
  g_free(canvas->readout);
}

static CasRect lay_out(CasCanvas *canvas, const char *text, const CasTextStyle *style) {
  PangoFontDescription *font = pango_font_description_new();
  pango_font_description_set_family_static(font, FONT_FAMILY);
  pango_font_description_set_absolute_size(font, (style->size > 0 ? style->size : CAS_TEXT_SIZE) *
                                                     PANGO_SCALE);
  pango_font_description_set_weight(font, style->bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_layout_set_font_description(canvas->layout, font);
  pango_font_description_free(font);
  pango_layout_set_width(canvas->layout,
                         style->max_width > 0 ? pango_units_from_double(style->max_width) : -1);
  pango_layout_set_text(canvas->layout, text, -1);
  PangoRectangle box;
  pango_layout_get_extents(canvas->layout, NULL, &box);
  return (CasRect){0, 0, pango_units_to_double(box.width), pango_units_to_double(box.height)};
}

void cas_draw_text(CasCanvas *canvas, double x, double y, const char *text, CasTextStyle style) {
  CasRect box = lay_out(canvas, text, &style);
  cairo_save(canvas->cr);
  cas_set_colour(canvas, style.colour ? *style.colour : canvas->theme->ink, 1);
  cairo_translate(canvas->cr, x, y);
  cairo_rotate(canvas->cr, style.angle);
  cairo_move_to(canvas->cr, -style.align_x * box.width, -style.align_y * box.height);
  pango_cairo_show_layout(canvas->cr, canvas->layout);
  cairo_restore(canvas->cr);
  cairo_new_path(canvas->cr);
}

double cas_text_width(CasCanvas *canvas, const char *text, double size) {
  return lay_out(canvas, text, &(CasTextStyle){.size = size}).width;
}

double cas_styled_width(CasCanvas *canvas, const char *text, CasTextStyle style) {
  style.max_width = 0;
  return lay_out(canvas, text, &style).width;
}

CasRect cas_text_box(CasCanvas *canvas, const char *text, CasTextStyle style) {
  return lay_out(canvas, text, &style);
}

void cas_set_colour(CasCanvas *canvas, CasColour colour, double alpha) {
  cairo_set_source_rgba(canvas->cr, colour.red, colour.green, colour.blue, alpha);
}

void cas_draw_line(CasCanvas *canvas, double x1, double y1, double x2, double y2, double width) {
  cairo_set_line_width(canvas->cr, width);
  cairo_move_to(canvas->cr, x1, y1);
  cairo_line_to(canvas->cr, x2, y2);
  cairo_stroke(canvas->cr);
}

void cas_fill_rect(CasCanvas *canvas, CasRect rect, CasColour colour) {
  cas_set_colour(canvas, colour, 1);
  cairo_rectangle(canvas->cr, rect.x, rect.y, rect.width, rect.height);
  cairo_fill(canvas->cr);
}

void cas_path_rounded(CasCanvas *canvas, CasRect rect, double radius) {
  radius = fmin(radius, fmin(rect.width, rect.height) / 2);
  CasRect centres = cas_rect_inset(rect, radius, radius, radius, radius);
  double right = centres.x + centres.width;
  double bottom = centres.y + centres.height;
  cairo_new_sub_path(canvas->cr);
  cairo_arc(canvas->cr, right, centres.y, radius, -G_PI_2, 0);
  cairo_arc(canvas->cr, right, bottom, radius, 0, G_PI_2);
  cairo_arc(canvas->cr, centres.x, bottom, radius, G_PI_2, G_PI);
  cairo_arc(canvas->cr, centres.x, centres.y, radius, G_PI, 3 * G_PI_2);
  cairo_close_path(canvas->cr);
}

void cas_clip(CasCanvas *canvas, CasRect rect) {
  cairo_save(canvas->cr);
  /* Whole pixels keep Cairo on its fast path. */
  cairo_rectangle(canvas->cr, floor(rect.x), floor(rect.y), ceil(rect.width) + 1,
                  ceil(rect.height) + 1);
  cairo_clip(canvas->cr);
}

void cas_set_dash(CasCanvas *canvas, int series) {
  static const double dashes[][4] = {
      {0}, {6, 2.5, 6, 2.5}, {2, 2, 2, 2}, {7, 2, 1.5, 2}, {11, 3, 11, 3}, {3.5, 4, 3.5, 4}};
  int kind = series % (int)G_N_ELEMENTS(dashes);
  cairo_set_dash(canvas->cr, dashes[kind], kind > 0 ? 4 : 0, 0);
}

void cas_draw_marker(CasCanvas *canvas, double x, double y, double radius, int shape,
                     CasColour colour) {
  static const struct {
    int corners;
    double turn, size;
  } polygons[] = {{0, 0, 1}, {4, 0.125, 1.25}, {3, -0.25, 1.4}, {4, 0, 1.3}, {3, 0.25, 1.4}};
  int kind = shape % (int)G_N_ELEMENTS(polygons);
  cairo_new_path(canvas->cr);
  if (polygons[kind].corners == 0)
    cairo_arc(canvas->cr, x, y, radius, 0, 2 * G_PI);
  for (int corner = 0; corner < polygons[kind].corners; corner++) {
    double angle = 2 * G_PI * (polygons[kind].turn + (double)corner / polygons[kind].corners);
    double reach = radius * polygons[kind].size;
    cairo_line_to(canvas->cr, x + reach * cos(angle), y + reach * sin(angle));
  }
  cairo_close_path(canvas->cr);
  cas_set_colour(canvas, colour, 1);
  cairo_fill(canvas->cr);
}

void cas_draw_placeholder(CasCanvas *canvas, const char *text) {
  CasColour muted = canvas->theme->muted;
  CasRect area = canvas->area;
  cas_draw_text(canvas, area.x + area.width / 2, area.y + area.height / 2, text,
                (CasTextStyle){0.5, 0.5, .max_width = area.width, .colour = &muted});
}

gboolean cas_rect_contains(CasRect rect, double x, double y) {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

gboolean cas_pointer_in(const CasCanvas *canvas, CasRect rect) {
  return canvas->has_pointer && cas_rect_contains(rect, canvas->pointer_x, canvas->pointer_y);
}

gboolean cas_add_target(CasCanvas *canvas, CasRect area, int id) {
  g_array_append_vals(canvas->targets, &(CasTarget){area, id, FALSE}, 1);
  return cas_pointer_in(canvas, area);
}

gboolean cas_add_unit_target(CasCanvas *canvas, CasRect area, int unit) {
  g_array_append_vals(canvas->targets, &(CasTarget){area, unit, TRUE}, 1);
  return cas_pointer_in(canvas, area);
}

void cas_set_readout(CasCanvas *canvas, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_free(canvas->readout);
  canvas->readout = g_strdup_vprintf(format, arguments);
  va_end(arguments);
}

CasRect cas_rect_inset(CasRect rect, double left, double top, double right, double bottom) {
  return (CasRect){rect.x + left, rect.y + top, fmax(rect.width - left - right, 1),
                   fmax(rect.height - top - bottom, 1)};
}

CasRect cas_rect_take_top(CasRect *rect, double height) {
  CasRect strip = {rect->x, rect->y, rect->width, height};
  *rect = cas_rect_inset(*rect, 0, height, 0, 0);
  return strip;
}

CasRect cas_rect_take_bottom(CasRect *rect, double height) {
  *rect = cas_rect_inset(*rect, 0, 0, 0, height);
  return (CasRect){rect->x, rect->y + rect->height, rect->width, height};
}

CasRect cas_rect_take_right(CasRect *rect, double width) {
  *rect = cas_rect_inset(*rect, 0, 0, width, 0);
  return (CasRect){rect->x + rect->width, rect->y, width, rect->height};
}

int cas_rect_best_columns(CasRect area, int count, double aspect) {
  int best = 1;
  double largest = 0;
  for (int columns = 1; columns <= count; columns++) {
    double size = fmin(area.width / columns, aspect * area.height / ceil((double)count / columns));
    if (size > largest) {
      best = columns;
      largest = size;
    }
  }
  return best;
}
