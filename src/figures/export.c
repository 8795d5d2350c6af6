#include "figures/export.h"

#include "core/error.h"
#include "core/file.h"
#include "figures/png.h"

#include <cairo-pdf.h>
#include <cairo-svg.h>

#define MM_PER_INCH 25.4
#define PIXELS_PER_INCH 96
#define POINTS_PER_INCH 72
#define TITLE_HEIGHT 22
#define MAX_PNG_PIXELS 1e8

gboolean cas_page_parse_size(CasPage *page, const char *text, GError **error) {
  char *end = NULL;
  if (g_str_equal(text, "one-column") || g_str_equal(text, "two-columns")) {
    page->width_mm = *text == 'o' ? CAS_ONE_COLUMN_MM : CAS_TWO_COLUMNS_MM;
    return TRUE;
  }
  page->width_mm = g_ascii_strtod(text, &end);
  page->height_mm = g_ascii_tolower(*end) == 'x' ? g_ascii_strtod(end + 1, &end) : 0;
  return (!*end && page->width_mm > 0 && page->height_mm > 0) ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("A size is one-column, two-columns, or millimetres such as 120x80."));
}

CasPage cas_page_for(const CasFigure *figure, const CasPage *page) {
  gboolean large = figure->zooms || figure->is_large;
  CasPage filled = *page;
  if (filled.width_mm == 0)
    filled.width_mm = large ? 200 : figure->is_square ? 135 : 160;
  /* Labels and legends take the same room on any page, so a narrow one needs to be taller. */
  if (filled.height_mm == 0)
    filled.height_mm = round(fmax(filled.width_mm * (figure->is_square ? 0.96
                                                     : large           ? 0.68
                                                                       : 0.62),
                                  large ? 90 : 68));
  return filled;
}

CasScene cas_scene_hold(const CasScene *scene) {
  if (scene->run)
    cas_run_ref((CasRun *)scene->run);
  if (scene->study)
    cas_study_ref((CasStudy *)scene->study);
  if (scene->subject)
    scene->subject_type->ref((gpointer)scene->subject);
  return *scene;
}

void cas_scene_release(CasScene *scene) {
  if (scene->run)
    cas_run_unref((CasRun *)scene->run);
  if (scene->study)
    cas_study_unref((CasStudy *)scene->study);
  if (scene->subject)
    scene->subject_type->unref((gpointer)scene->subject);
  *scene = (CasScene){0};
}

char *cas_scene_title(const CasFigure *figure, const CasScene *scene) {
  if (scene->subject && scene->subject_type->describe) {
    g_autofree char *subject = scene->subject_type->describe(scene);
    return g_strdup_printf(_("%s: %s"), _(figure->title), subject);
  }
  if (scene->study) {
    const CasStudyData *data = cas_plan_data(scene->study->plan, scene->dataset);
    g_autofree char *names = figure->of_all_data ? cas_plan_data_names(scene->study->plan) : NULL;
    gboolean renamed = data->task == CAS_TASK_REGRESSION && figure->regression_title;
    return g_strdup_printf(_("%s: %s"), _(renamed ? figure->regression_title : figure->title),
                           names ? names : data->name);
  }
  if (!scene->run)
    return g_strdup(_(figure->title));
  const CasSetup *setup = scene->run->setup;
  return g_strdup_printf(_("%s: %s on %s"), cas_figure_title(figure, setup),
                         setup->algorithm->short_name, setup->data_name);
}

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned length) {
  g_byte_array_append(bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_status_t paint_page(cairo_surface_t *surface, double units_per_inch,
                                 const CasFigure *figure, const CasScene *scene,
                                 const CasPage *page) {
  cairo_t *cr = cairo_create(surface);
  cairo_scale(cr, units_per_inch / PIXELS_PER_INCH, units_per_inch / PIXELS_PER_INCH);
  double width = page->width_mm / MM_PER_INCH * PIXELS_PER_INCH;
  double height = page->height_mm / MM_PER_INCH * PIXELS_PER_INCH;
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, page->greyscale ? cas_grey_theme() : cas_theme(FALSE), width,
                  height);
  canvas.for_print = TRUE;
  cas_fill_rect(&canvas, (CasRect){0, 0, width + 2, height + 2}, canvas.theme->paper);
  if (!page->untitled) {
    g_autofree char *title = cas_scene_title(figure, scene);
    CasRect line = cas_rect_take_top(&canvas.area, TITLE_HEIGHT);
    cas_draw_text(
        &canvas, line.x, line.y + 2, title,
        (CasTextStyle){.size = width < 400 ? 12 : 14, .max_width = line.width, .bold = TRUE});
  }
  cas_figure_draw(figure, &canvas, scene);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  return status;
}

static cairo_surface_t *new_surface(const char *name, double width, double height,
                                    GByteArray *bytes) {
  if (cas_file_has_extension(name, ".pdf"))
    return cairo_pdf_surface_create_for_stream(append, bytes, width, height);
  if (cas_file_has_extension(name, ".png"))
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)round(width), (int)round(height));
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

static gboolean check_page(const CasPage *page, gboolean png, GError **error) {
  if (fmin(page->width_mm, page->height_mm) < CAS_MIN_PAGE_MM ||
      fmax(page->width_mm, page->height_mm) > CAS_MAX_PAGE_MM)
    return cas_fail(error, CAS_ERROR_USAGE, _("A figure’s sides must be from %d to %d mm."),
                    CAS_MIN_PAGE_MM, CAS_MAX_PAGE_MM);
  if (page->dpi < CAS_MIN_DPI || page->dpi > CAS_MAX_DPI)
    return cas_fail(error, CAS_ERROR_USAGE, _("The resolution must be from %d to %d dpi."),
                    CAS_MIN_DPI, CAS_MAX_DPI);
  return !png ||
         page->width_mm * page->height_mm * pow(page->dpi / MM_PER_INCH, 2) <= MAX_PNG_PIXELS ||
         cas_fail(
             error, CAS_ERROR_USAGE,
             _("That would be more than 100 million pixels. Lower the resolution or the size."));
}

static gboolean check_scene(const CasFigure *figure, const CasScene *scene, GError **error) {
  const char *objection =
      scene->study || !scene->run ? NULL : cas_figure_run_objection(figure, scene->run);
  if (objection)
    return cas_fail(error, CAS_ERROR_FIGURE, _("This run has no “%s” figure: %s."), figure->id,
                    objection);
  return !figure->of_population || (scene->run && cas_scene_frame(scene)->event.population) ||
         cas_fail(error, CAS_ERROR_FIGURE, _("There is no population at this point of the run."));
}

GBytes *cas_figure_render(const CasFigure *figure, const CasScene *scene, const CasPage *page,
                          const char *name, GError **error) {
  CasPage filled = cas_page_for(figure, page);
  gboolean png = cas_file_has_extension(name, ".png");
  if (!check_scene(figure, scene, error) || !cas_figure_check_path(name, error) ||
      !check_page(&filled, png, error))
    return NULL;

  double units_per_inch = png ? filled.dpi : POINTS_PER_INCH;
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_surface_t *surface = new_surface(name, filled.width_mm / MM_PER_INCH * units_per_inch,
                                         filled.height_mm / MM_PER_INCH * units_per_inch, bytes);
  cairo_status_t status = paint_page(surface, units_per_inch, figure, scene, &filled);
  if (png && status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_write_to_png_stream(surface, append, bytes);
  cairo_surface_finish(surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  if (status != CAIRO_STATUS_SUCCESS) {
    cas_error_set(error, CAS_ERROR_FIGURE, _("The figure could not be drawn: %s."),
                  cairo_status_to_string(status));
    return NULL;
  }
  if (png)
    cas_png_state_resolution(bytes, round(filled.dpi * 1000 / MM_PER_INCH));
  return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
}

gboolean cas_figure_write(const CasFigure *figure, const CasScene *scene, const CasPage *page,
                          const char *path, GError **error) {
  g_autoptr(GBytes) bytes = cas_figure_render(figure, scene, page, path, error);
  return bytes &&
         cas_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

gboolean cas_figure_export(const CasFigure *figure, const CasScene *scene, const char *path,
                           GError **error) {
  return cas_figure_write(figure, scene, &(CasPage){.dpi = CAS_USUAL_DPI}, path, error);
}
