/* The figures of a model of pictures: the ones that it gets wrong, and what decided one. */
#include "explain/errors.h"
#include "explain/picture-map.h"
#include "explain/wording.h"
#include "figures/explain/views.h"
#include "figures/legend.h"
#include "figures/plot.h"

#define GAP 10
#define LEAST_TILE 88
#define MOST_TILE 200
#define CAPTION_HEIGHT 30
/* A map is laid over at least this many pixels a side, so that it looks smooth. */
#define MAP_SIDE 224
/* The share of the map's colour in a pixel, where it is nothing and where it is strongest. */
#define LEAST_COVER 0.45
#define MOST_COVER 0.85

static CasColour colour_at(const CasPicture *picture, int x, int y, gboolean in_grey) {
  const guint8 *rgb = picture->pixels + 3 * ((gsize)y * picture->width + x);
  double grey = (0.299 * rgb[0] + 0.587 * rgb[1] + 0.114 * rgb[2]) / 255;
  return in_grey ? (CasColour){grey, grey, grey}
                 : (CasColour){rgb[0] / 255.0, rgb[1] / 255.0, rgb[2] / 255.0};
}

/* The largest part of the area that has the picture's proportions, in its middle. */
static CasRect fit(CasRect area, const CasPicture *picture) {
  double scale = fmax(fmin(area.width / picture->width, area.height / picture->height), 0.01);
  double width = scale * picture->width;
  double height = scale * picture->height;
  return (CasRect){area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width,
                   height};
}

static void draw_picture(CasCanvas *canvas, CasRect area, const CasPicture *picture) {
  g_autofree guint32 *pixels = g_new(guint32, (gsize)picture->width * picture->height);
  for (int y = 0; y < picture->height; y++)
    for (int x = 0; x < picture->width; x++)
      pixels[y * picture->width + x] = cas_pixel(colour_at(picture, x, y, canvas->theme->is_grey));
  cas_draw_image(canvas, area, pixels, picture->width, picture->height,
                 area.width < 3 * picture->width);
}

static void draw_captions(CasCanvas *canvas, CasRect tile, const CasErrors *errors, int row) {
  g_autofree char *given = cas_describe_prediction(errors->rows, row, errors->target);
  g_autofree char *truth = cas_describe_actual(errors->rows, row, errors->target);
  g_autofree char *actual = g_strdup_printf(_("actual %s"), truth);
  double middle = tile.x + tile.width / 2;
  CasTextStyle style = {0.5, 0, CAS_SMALL_TEXT_SIZE, tile.width + GAP / 2.0, .bold = TRUE};
  cas_draw_text(canvas, middle, tile.y + tile.height + 2, given, style);
  style.bold = FALSE;
  style.colour = &canvas->theme->muted;
  cas_draw_text(canvas, middle, tile.y + tile.height + 1 + CAPTION_HEIGHT / 2.0, actual, style);
}

static void draw_tile(CasCanvas *canvas, const CasScene *scene, CasRect tile, int rank) {
  const CasErrors *errors = scene->subject;
  const CasPicture *picture = errors->pictures[rank];
  int row = errors->worst[rank];
  if (picture) {
    draw_picture(canvas, fit(tile, picture), picture);
  } else {
    cas_fill_rect(canvas, tile, canvas->theme->grid);
    cas_draw_text(canvas, tile.x + tile.width / 2, tile.y + tile.height / 2, _("Not found"),
                  (CasTextStyle){0.5, 0.5, CAS_SMALL_TEXT_SIZE, .max_width = tile.width});
  }
  draw_captions(canvas, tile, errors, row);
  tile.height += CAPTION_HEIGHT;
  if (row == scene->part) {
    cas_set_colour(canvas, canvas->theme->ink, 1);
    cairo_set_line_width(canvas->cr, 2);
    cas_path_rounded(canvas, cas_rect_inset(tile, -3, -3, -3, -3), 4);
    cairo_stroke(canvas->cr);
  }
  g_autofree char *name = cas_explained_row_name(errors->rows, row);
  g_autofree char *answer = cas_describe_answer(errors->rows, row, errors->target);
  if (cas_add_target(canvas, tile, row))
    cas_set_readout(canvas, "%s\n%s", name, answer);
}

static int count_columns(CasRect area, double side) {
  return MAX((int)(area.width / (side + GAP)), 1);
}

static int count_fitting(CasRect area, double side) {
  return count_columns(area, side) * MAX((int)(area.height / (side + CAPTION_HEIGHT + GAP)), 1);
}

static char *describe_shown(const CasErrors *errors, int count) {
  const char *rows = errors->rows->description;
  if (errors->rows->model->n_classes == 0)
    return g_strdup_printf(_("The %d largest errors in %s"), count, rows);
  if (count < errors->n_wrong)
    return g_strdup_printf(_("The worst %d of %d misclassified in %s"), count, errors->n_wrong,
                           rows);
  return g_strdup_printf(_("%d misclassified in %s"), count, rows);
}

static void paint_misclassified(CasCanvas *canvas, const CasScene *scene) {
  const CasErrors *errors = scene->subject;
  CasRect area = cas_rect_inset(canvas->area, GAP / 2.0, 2 * CAS_LINE_HEIGHT, GAP / 2.0, 0);
  double side = MOST_TILE;
  while (side > LEAST_TILE && count_fitting(area, side) < errors->n_pictures)
    side -= 2;
  int count = MIN(errors->n_pictures, count_fitting(area, side));
  g_autofree char *shown = describe_shown(errors, count);
  cas_draw_legend(canvas, &(CasLegendEntry){shown, .swatch = CAS_SWATCH_NONE}, 1);
  if (count == 0)
    cas_draw_placeholder(canvas, _("Every picture is classified rightly"));
  int columns = count_columns(area, side);
  double left = area.x + (area.width - MIN(columns, count) * (side + GAP) + GAP) / 2;
  for (int rank = 0; rank < count; rank++) {
    int line = rank / columns;
    draw_tile(canvas, scene,
              (CasRect){left + rank % columns * (side + GAP),
                        area.y + line * (side + CAPTION_HEIGHT + GAP), side, side},
              rank);
  }
}

/* Between the middles of the places around a point, which is given in shares of the sides. */
static double share_at(const CasPictureMap *map, double across, double down) {
  double x = CLAMP(across * map->width - 0.5, 0, map->width - 1);
  double y = CLAMP(down * map->height - 0.5, 0, map->height - 1);
  const double *above = map->shares + (gsize)y * map->width;
  const double *below = map->shares + (gsize)ceil(y) * map->width;
  int left = (int)x;
  int right = (int)ceil(x);
  double upper = above[left] + (x - left) * (above[right] - above[left]);
  double lower = below[left] + (x - left) * (below[right] - below[left]);
  return upper + (y - floor(y)) * (lower - upper);
}

static void draw_overlay(CasCanvas *canvas, CasRect area, const CasPictureMap *map, double most) {
  const CasPicture *picture = map->picture;
  int factor = (MAP_SIDE - 1) / MAX(picture->width, picture->height) + 1;
  int width = factor * picture->width;
  int height = factor * picture->height;
  g_autofree guint32 *pixels = g_new(guint32, (gsize)width * height);
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      double value = share_at(map, (x + 0.5) / width, (y + 0.5) / height) / most;
      pixels[y * width + x] =
          cas_pixel(cas_colour_mix(colour_at(picture, x / factor, y / factor, TRUE),
                                   cas_theme_diverging(canvas->theme, value),
                                   LEAST_COVER + (MOST_COVER - LEAST_COVER) * fabs(value)));
    }
  cas_draw_image(canvas, area, pixels, width, height, TRUE);
}

static void draw_title(CasCanvas *canvas, CasRect above, const char *text) {
  cas_draw_text(canvas, above.x + above.width / 2, above.y + above.height + 4, text,
                (CasTextStyle){0.5, 0, .max_width = above.width + GAP / 2.0});
}

static void draw_map_legend(CasCanvas *canvas, const CasContributions *row) {
  const CasModel *model = row->rows->model;
  g_autofree char *name = cas_model_output_name(model, row->output);
  g_autofree char *raises =
      g_strdup_printf(model->n_classes > 0 ? _("Speaks for “%s”") : _("Raises “%s”"), name);
  g_autofree char *rows = g_strdup_printf(_("Against %s"), row->background->description);
  const CasLegendEntry entries[] = {
      {raises, CAS_SWATCH_BLOCK, cas_theme_diverging(canvas->theme, 1), 0},
      {model->n_classes > 0 ? _("Speaks against it") : _("Lowers it"), CAS_SWATCH_BLOCK,
       cas_theme_diverging(canvas->theme, -1), 0},
      {rows, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, entries, G_N_ELEMENTS(entries));
}

static void paint_map(CasCanvas *canvas, const CasScene *scene) {
  const CasPictureMap *map = scene->subject;
  const CasContributions *row = map->contributions;
  const CasModel *model = row->rows->model;
  draw_map_legend(canvas, row);
  CasRect area =
      cas_rect_inset(canvas->area, GAP, GAP, CAS_COLOUR_BAR_WIDTH, CAS_LINE_HEIGHT + GAP);
  CasRect plain = fit((CasRect){area.x, area.y, (area.width - GAP) / 2, area.height}, map->picture);
  plain.x = area.x + (area.width - GAP) / 2 - plain.width;
  CasRect overlaid = {plain.x + plain.width + GAP, plain.y, plain.width, plain.height};
  double most = 1e-12;
  for (int place = 0; place < map->width * map->height; place++)
    most = fmax(most, fabs(map->shares[place]));
  draw_picture(canvas, plain, map->picture);
  draw_overlay(canvas, overlaid, map, most);
  g_autofree char *name = cas_model_output_name(model, row->output);
  g_autofree char *value = cas_output_text(model, row->output, row->prediction);
  g_autofree char *answer = g_strdup_printf(_("“%s”: %s"), name, value);
  draw_title(canvas, plain, _("As the model sees it"));
  draw_title(canvas, overlaid, answer);

  g_autofree char *unit =
      model->n_classes > 0 ? g_strdup(_("points")) : cas_output_title(model, row->output);
  g_autofree char *title =
      g_strdup_printf(model->encoding->pictures->features ? _("A square’s share, in %s")
                                                          : _("A pixel’s share, in %s"),
                      unit);
  double scale = cas_output_scale(model);
  CasAxis axis = {title, .min = -scale * most, .max = scale * most};
  cas_draw_colour_bar(canvas, overlaid, axis, 1);
  if (cas_pointer_in(canvas, overlaid))
    cas_set_readout(canvas, "%s\n%+.3g", title,
                    scale * share_at(map, (canvas->pointer_x - overlaid.x) / overlaid.width,
                                     (canvas->pointer_y - overlaid.y) / overlaid.height));
}

static const char *needs_pictures(const CasSetup *setup) {
  return setup->encoding->pictures ? NULL : _("it did not learn from pictures");
}

const CasFigure cas_misclassified_figure = {
    "misclassified",
    N_("Misclassified pictures"),
    N_("Worst pictures"),
    paint_misclassified,
    needs_pictures,
    CAS_PICKS_PART,
    .is_large = TRUE,
    .help = N_("The pictures that the model gets wrong, the worst first, each with the prediction "
               "above the actual answer.")};

const CasFigure cas_picture_map_figure = {
    "picture-map",
    N_("What decided"),
    .draw = paint_map,
    needs_pictures,
    .is_large = TRUE,
    .help = N_("The stronger the colour, the more that part of the picture moves the prediction "
               "away from the average one.")};

static char *describe(const CasScene *scene) {
  const CasContributions *row = ((const CasPictureMap *)scene->subject)->contributions;
  g_autofree char *name = cas_explained_row_name(row->rows, row->row);
  return g_strdup_printf(_("%s on %s"), scene->run->setup->algorithm->short_name, name);
}

const CasSubjectType cas_picture_map_type = {g_atomic_rc_box_acquire,
                                             (GDestroyNotify)cas_picture_map_unref, describe};
