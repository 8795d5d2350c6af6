/* Permutation importance over the regions of a picture, beside the average picture. */
#include "figures/importance.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/pixels.h"
#include "figures/unit-maps.h"

#define HEADING 18
#define GAP 12
#define SCALE_HEIGHT 46

static CasRect draw_heading(CasCanvas *canvas, CasRect room, CasImageShape image,
                            const char *text) {
  CasRect box = cas_rect_fit(cas_rect_inset(room, GAP / 2.0, HEADING, GAP / 2.0, 2), image.width,
                             image.height);
  cas_draw_text(canvas, box.x + box.width / 2, box.y - 3, text,
                (CasTextStyle){0.5, 1, CAS_SMALL_TEXT_SIZE, room.width, .bold = TRUE});
  return box;
}

static CasColour colour_at(const CasCanvas *canvas, double level) {
  return cas_colour_mix(canvas->theme->paper, canvas->theme->series[0], fmin(fmax(level, 0), 1));
}

static void draw_scale(CasCanvas *canvas, CasRect room, const char *title, double largest) {
  enum { N_STEPS = 32 };
  double width = fmin(0.6 * room.width, 260);
  CasRect bar = {round(room.x + (room.width - width) / 2), round(room.y + 8), width, 10};
  for (int step = 0; step < N_STEPS; step++)
    cas_fill_rect(canvas, cas_patch_box((CasPatch){step, 0, N_STEPS - step, 1}, bar, N_STEPS, 1),
                  colour_at(canvas, step / (N_STEPS - 1.0)));
  cas_frame_map(canvas, bar, canvas->theme->muted, 1);
  g_autofree char *most = g_strdup_printf("%.2g", largest);
  cas_draw_text(canvas, bar.x - 5, bar.y + 5, "0",
                (CasTextStyle){1, 0.5, .size = CAS_SMALL_TEXT_SIZE});
  cas_draw_text(canvas, bar.x + width + 5, bar.y + 5, most,
                (CasTextStyle){0, 0.5, .size = CAS_SMALL_TEXT_SIZE});
  cas_draw_text(canvas, bar.x + width / 2, bar.y + 15, title,
                (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, .max_width = room.width});
}

void cas_paint_importance_map(CasCanvas *canvas, const CasScene *scene) {
  const CasImportance *importance = scene->subject;
  const CasEncoding *encoding = importance->model->encoding;
  const CasRise *rises = (const CasRise *)importance->rises->data;
  CasImageShape image = cas_encoding_image(encoding);
  g_autofree char *shuffles = g_strdup_printf(_("Mean of %d shuffles"), importance->n_shuffles);
  const CasLegendEntry entries[] = {{shuffles, .swatch = CAS_SWATCH_NONE},
                                    {importance->rows, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, entries, G_N_ELEMENTS(entries));
  CasRect room = canvas->area;
  double largest = fmax(rises[0].mean, 0);
  draw_scale(canvas, cas_rect_take_bottom(&room, SCALE_HEIGHT), cas_importance_measure(importance),
             largest);

  double spare = fmax(room.width - 2 * (room.height * image.width / image.height + GAP), 0);
  room = cas_rect_inset(room, spare / 2, 0, spare / 2, 0);
  CasRect map = draw_heading(canvas, cas_rect_take_right(&room, room.width / 2), image,
                             _("What the model relies on"));
  CasRect picture = draw_heading(canvas, room, image, _("The average picture"));
  cas_draw_pixels(canvas, encoding, NULL, picture);
  for (const CasRise *rise = rises; rise < rises + importance->rises->len; rise++) {
    CasPatch patch = cas_importance_region(image, rise->input);
    CasRect cell = cas_patch_box(patch, map, image.width, image.height);
    CasRect place = cas_patch_box(patch, picture, image.width, image.height);
    cas_fill_rect(canvas, cas_rect_inset(cell, 0.5, 0.5, 0.5, 0.5),
                  colour_at(canvas, rise->mean / largest));
    if (!cas_pointer_in(canvas, cell) && !cas_pointer_in(canvas, place))
      continue;
    g_autofree char *name = cas_importance_name(importance, rise->input);
    cas_frame_map(canvas, place, canvas->theme->highlight, 2);
    cas_set_readout(canvas, "%s\n%.4g ± %.2g", name, rise->mean, rise->deviation);
  }
  cas_frame_map(canvas, picture, canvas->theme->muted, 1);
  cas_frame_map(canvas, map, canvas->theme->muted, 1);
}
