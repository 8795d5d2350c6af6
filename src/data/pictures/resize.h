#pragma once

#include "data/pictures/picture.h"

#include <math.h>

/* As cas_picture_resize(), of a picture that was decoded at its full size over `reduction`, rounded
 * up. */
CasPicture *cas_picture_resample(const CasPicture *picture, int reduction, int width, int height,
                                 CasFraming framing);

/* From one or three bytes a pixel. */
CasPicture *cas_picture_of_bytes(const guint8 *bytes, CasImageShape shape);

/* The brightness of a pixel, by ITU-R BT.601. */
static inline int cas_luma(const guint8 *pixel) {
  return (19595 * pixel[0] + 38470 * pixel[1] + 7471 * pixel[2] + 0x8000) >> 16;
}

/* A value from `black` to `white` as one from 0 to 255. A gap is black. */
static inline guint8 cas_pixel_byte(double value, double black, double white) {
  return (guint8)fmin(fmax(255 * (value - black) / (white - black), 0) + 0.5, 255);
}
