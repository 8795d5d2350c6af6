/* A document on pages of A4. */
#include "core/error.h"
#include "report/galley.h"

#include <cairo-pdf.h>

#define PAGE_WIDTH 793.7
#define PAGE_HEIGHT 1122.5
#define POINTS_PER_PIXEL 0.75
#define LEFT ((PAGE_WIDTH - CAS_TEXT_WIDTH) / 2)
#define TOP 62.0
#define TEXT_HEIGHT (PAGE_HEIGHT - TOP - 76)

/* A strip's place. */
typedef struct {
  const CasStrip *strip;
  int page;
  double y;
} Placed;

static const CasStrip *strip_at(const GArray *strips, guint index) {
  return &g_array_index(strips, CasStrip, index);
}

/* Of the strip and those that it is kept with, or of itself if they fit no page. */
static double needed_height(const GArray *strips, guint first) {
  double height = strip_at(strips, first)->height;
  if (first > 0 && strip_at(strips, first - 1)->keeps_next)
    return height;
  for (guint i = first; i + 1 < strips->len && strip_at(strips, i)->keeps_next; i++)
    height += strip_at(strips, i + 1)->gap + strip_at(strips, i + 1)->height;
  return height > TEXT_HEIGHT ? strip_at(strips, first)->height : height;
}

static GArray *paginate(const GArray *strips, double page_height) {
  GArray *placed = g_array_new(FALSE, FALSE, sizeof(Placed));
  Placed next = {0};
  for (guint i = 0; i < strips->len; i++) {
    const CasStrip *strip = strip_at(strips, i);
    if (next.y > 0 && next.y + strip->gap + needed_height(strips, i) > page_height) {
      next = (Placed){.page = next.page + 1};
      if (strip->header >= 0) {
        next.strip = strip_at(strips, strip->header);
        g_array_append_val(placed, next);
        next.y = next.strip->height;
      }
    }
    next.strip = strip;
    next.y += next.y > 0 ? strip->gap : 0;
    g_array_append_val(placed, next);
    next.y += strip->height;
  }
  return placed;
}

static const CasTheme *theme_of(const CasDocument *document) {
  return document->greyscale ? cas_grey_theme() : cas_theme(FALSE);
}

static void paint_plate(cairo_t *cr, const CasDocument *document, const CasMark *mark) {
  cairo_rectangle(cr, 0, 0, mark->area.width, mark->area.height);
  cairo_clip(cr);
  cairo_scale(cr, mark->scale, mark->scale);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, theme_of(document), mark->area.width / mark->scale,
                  mark->area.height / mark->scale);
  canvas.for_print = TRUE;
  cas_figure_draw(mark->plate->figure, &canvas, &mark->plate->scene);
}

static void paint_strip(cairo_t *cr, const CasDocument *document, const Placed *placed,
                        double scale) {
  for (guint i = 0; i < placed->strip->marks->len; i++) {
    const CasMark *mark = &g_array_index(placed->strip->marks, CasMark, i);
    cairo_save(cr);
    cairo_translate(cr, LEFT, TOP);
    cairo_scale(cr, scale, scale);
    cairo_translate(cr, mark->area.x, placed->y + mark->area.y);
    cairo_set_source_rgb(cr, mark->colour.red, mark->colour.green, mark->colour.blue);
    if (mark->plate) {
      paint_plate(cr, document, mark);
    } else if (mark->layout) {
      cairo_move_to(cr, 0, 0);
      pango_cairo_show_layout_line(cr, pango_layout_get_line_readonly(mark->layout, mark->line));
    } else {
      cairo_rectangle(cr, 0, 0, mark->area.width, mark->area.height);
      cairo_fill(cr);
    }
    cairo_restore(cr);
    cairo_new_path(cr);
  }
}

static void end_page(cairo_t *cr, const CasDocument *document, int page, int n_pages) {
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, theme_of(document), PAGE_WIDTH, PAGE_HEIGHT);
  g_autofree char *number = g_strdup_printf(_("Page %d of %d"), page + 1, n_pages);
  CasTextStyle style = {0, 0, 10, CAS_TEXT_WIDTH - 110, .colour = &canvas.theme->muted};
  cas_draw_text(&canvas, LEFT, PAGE_HEIGHT - 52, document->title, style);
  style.align_x = 1;
  cas_draw_text(&canvas, LEFT + CAS_TEXT_WIDTH, PAGE_HEIGHT - 52, number, style);
  cairo_show_page(cr);
}

static void add_bookmark(cairo_t *cr, const Placed *placed) {
  g_autofree char *target = g_strdup_printf("page=%d pos=[0 %d]", placed->page + 1,
                                            (int)(POINTS_PER_PIXEL * (TOP + placed->y - 8)));
  cairo_pdf_surface_add_outline(cairo_get_target(cr), CAIRO_PDF_OUTLINE_ROOT,
                                placed->strip->bookmark, target, 0);
}

static double height_of(const GArray *strips) {
  double height = 0;
  for (guint i = 0; i < strips->len; i++)
    height += strip_at(strips, i)->gap + strip_at(strips, i)->height;
  return height;
}

/* A document of one page is set wider, and shown smaller, until it fits. */
static GArray *set_type(cairo_t *cr, const CasDocument *document, double *scale) {
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, theme_of(document), PAGE_WIDTH, PAGE_HEIGHT);
  for (*scale = 1;; *scale *= 0.96) {
    g_autoptr(GArray) strips =
        cas_galley_new(document, pango_layout_get_context(canvas.layout), CAS_TEXT_WIDTH / *scale);
    if (!document->is_one_page || height_of(strips) * *scale <= TEXT_HEIGHT)
      return g_steal_pointer(&strips);
  }
}

static gboolean paint(cairo_t *cr, const CasDocument *document, GCancellable *cancellable,
                      GError **error) {
  double scale = 1;
  cairo_scale(cr, POINTS_PER_PIXEL, POINTS_PER_PIXEL);
  g_autoptr(GArray) strips = set_type(cr, document, &scale);
  g_autoptr(GArray) all = paginate(strips, TEXT_HEIGHT / scale);
  const Placed *placed = (const Placed *)all->data;
  for (guint i = 0; i < all->len; i++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return FALSE;
    paint_strip(cr, document, &placed[i], scale);
    if (placed[i].strip->bookmark)
      add_bookmark(cr, &placed[i]);
    if (i + 1 == all->len || placed[i + 1].page > placed[i].page)
      end_page(cr, document, placed[i].page, placed[all->len - 1].page + 1);
  }
  return TRUE;
}

static cairo_status_t append(void *bytes, const unsigned char *data, unsigned length) {
  g_byte_array_append(bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

GBytes *cas_document_to_pdf(const CasDocument *document, GCancellable *cancellable,
                            GError **error) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  cairo_surface_t *surface = cairo_pdf_surface_create_for_stream(
      append, bytes, POINTS_PER_PIXEL * PAGE_WIDTH, POINTS_PER_PIXEL * PAGE_HEIGHT);
  /* Later versions may compress the name of the maker. */
  cairo_pdf_surface_restrict_to_version(surface, CAIRO_PDF_VERSION_1_4);
  cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_CREATOR, CAS_REPORT_MAKER);
  cairo_pdf_surface_set_metadata(surface, CAIRO_PDF_METADATA_TITLE, document->title);
  cairo_t *cr = cairo_create(surface);
  gboolean painted = paint(cr, document, cancellable, error);
  cairo_status_t status = cairo_status(cr);
  cairo_destroy(cr);
  cairo_surface_finish(surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status(surface);
  cairo_surface_destroy(surface);
  if (painted && status != CAIRO_STATUS_SUCCESS)
    painted = cas_fail(error, CAS_ERROR_FIGURE, _("The report could not be drawn: %s."),
                       cairo_status_to_string(status));
  return painted ? g_byte_array_free_to_bytes(g_steal_pointer(&bytes)) : NULL;
}
