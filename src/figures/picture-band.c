#include "figures/picture-band.h"

#include "figures/pixels.h"
#include "figures/unit-maps.h"

#define MIN_SIDE 16
#define MAX_SIDE 110

double cas_picture_band_width(const CasDiagram *diagram, CasRect area) {
  return diagram->bands[1].is_picture
             ? floor(CLAMP(fmin(0.15 * area.width, 0.4 * area.height), MIN_SIDE, MAX_SIDE))
             : 0;
}

void cas_make_room_for_picture(CasDiagram *diagram, CasRect area, double width) {
  if (width == 0)
    return;
  CasBand *picture = &diagram->bands[1];
  picture->y = fmin((diagram->bands[0].y + picture->y) / 2,
                    area.y + area.height - width / 2 - CAS_LINE_HEIGHT);
  diagram->bands[0].y = picture->y - width / 2 - 13;
}

void cas_draw_picture_band(CasCanvas *canvas, const CasRun *run, const CasBand *band,
                           double width) {
  CasImageShape shape = run->setup->encoding->pictures->shape;
  CasRect box =
      cas_rect_fit((CasRect){0, band->y - width / 2, width, width}, shape.width, shape.height);
  box.x = round(band->x - box.width);
  cas_draw_pixels(canvas, run->setup->encoding, cas_example_picture(canvas, run), box);
  cas_frame_map(canvas, box, canvas->theme->muted, 1);
  if (cas_text_width(canvas, band->label, CAS_SMALL_TEXT_SIZE) < width + 24)
    cas_draw_text(canvas, band->x - width / 2, box.y + box.height + 2, band->label,
                  (CasTextStyle){0.5, 0, .size = CAS_SMALL_TEXT_SIZE});
}

const float *cas_example_picture(CasCanvas *canvas, const CasRun *run) {
  const CasRows *rows = &cas_plane_of(canvas, run)->rows;
  return rows->n_rows > 0 ? rows->inputs : NULL;
}
