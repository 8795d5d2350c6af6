#include "figures/export.h"

#include "core/error.h"
#include "core/file.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define POINTS_PER_PIXEL 0.75
#define PNG_SCALE 3
#define TITLE_HEIGHT 24
#define PAGE_MARGIN 6

typedef struct {
  double width, height;
} Size;

static Size page_size(const CasFigure *figure) {
  if (figure->zooms || figure->is_large)
    return (Size){760, 520};
  return figure->is_square ? (Size){520, 500} : (Size){600, 380};
}

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned length) {
  g_byte_array_append(bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t paint_page(cairo_surface_t *surface, double scale, const CasFigure *figure,
                                 const CasScene *scene) {
  const CasSetup *setup = scene->run->setup;
  Size size = page_size(figure);
  cairo_t *cr = cairo_create(surface);
  cairo_scale(cr, scale, scale);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(FALSE), size.width, size.height);
  canvas.for_print = TRUE;
  canvas.area = cas_rect_inset(canvas.area, PAGE_MARGIN, PAGE_MARGIN, PAGE_MARGIN, PAGE_MARGIN);
  cas_fill_rect(&canvas, (CasRect){0, 0, size.width, size.height}, canvas.theme->paper);

  g_autofree char *title = g_strdup_printf(_("%s: %s on %s"), cas_figure_title(figure, setup),
                                           setup->algorithm->name, setup->data_name);
  CasRect line = cas_rect_take_top(&canvas.area, TITLE_HEIGHT);
  cas_draw_text(&canvas, line.x, line.y, title,
                (CasTextStyle){.size = 14, .max_width = line.width, .bold = TRUE});
  cas_figure_draw(figure, &canvas, scene);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  return status;
}

static cairo_surface_t *new_surface(const char *path, Size size, GByteArray *bytes) {
  double width = size.width * POINTS_PER_PIXEL;
  double height = size.height * POINTS_PER_PIXEL;
  if (cas_file_has_extension(path, ".pdf"))
    return cairo_pdf_surface_create_for_stream(append, bytes, width, height);
  if (cas_file_has_extension(path, ".png"))
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)size.width * PNG_SCALE,
                                      (int)size.height * PNG_SCALE);
  cairo_surface_t *svg = cairo_svg_surface_create_for_stream(append, bytes, width, height);
  cairo_svg_surface_set_document_unit(svg, CAIRO_SVG_UNIT_PT);
  return svg;
}

gboolean cas_figure_check_path(const char *path, GError **error) {
  return cas_file_has_extension(path, ".svg") || cas_file_has_extension(path, ".pdf") ||
         cas_file_has_extension(path, ".png") ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("A figure’s file name must end in .svg, .pdf or .png."));
}

gboolean cas_figure_export(const CasFigure *figure, const CasScene *scene, const char *path,
                           GError **error) {
  const char *objection = cas_figure_objection(figure, scene->run->setup);
  if (objection)
    return cas_fail(error, CAS_ERROR_FIGURE, _("This run has no “%s” figure: %s."), figure->id,
                    objection);
  if (figure->of_population && !cas_scene_frame(scene)->event.population)
    return cas_fail(error, CAS_ERROR_FIGURE, _("There is no population at this point of the run."));
  if (!cas_figure_check_path(path, error))
    return FALSE;

  gboolean png = cas_file_has_extension(path, ".png");
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_surface_t *surface = new_surface(path, page_size(figure), bytes);
  cairo_status_t status = paint_page(surface, png ? PNG_SCALE : POINTS_PER_PIXEL, figure, scene);
  if (png && status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream(surface, append, bytes);
  cairo_surface_finish(surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  if (status != CAIRO_STATUS_SUCCESS)
    return cas_fail(error, CAS_ERROR_FIGURE, _("The figure could not be drawn: %s."),
                    cairo_status_to_string(status));
  return cas_file_write(path, bytes->data, bytes->len, error);
}
