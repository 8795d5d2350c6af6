#pragma once

/* One picture in memory, and the decoding of its file. Any thread may use these. */

#include "data/picture-format.h"

#define CAS_MAX_PICTURE_PIXELS 120000000

/* Three bytes a pixel, red, green and blue, a line at a time from the top and with no padding. */
typedef struct {
  int width, height;
  guint8 *pixels;
  gboolean is_grey;            /* its three channels are equal */
  int full_width, full_height; /* of the upright picture that it was made from */
} CasPicture;

typedef enum {
  CAS_FRAME_WITHIN,  /* all of it, in proportion and never enlarged, so it may come out smaller */
  CAS_FRAME_STRETCH, /* all of it, at just that size */
  CAS_FRAME_CENTRE,  /* the middle, at just that size, as a pretrained network takes it */
} CasFraming;

/* Black. */
CasPicture *cas_picture_new(int width, int height);
void cas_picture_free(CasPicture *picture);

/* Upright, and over white where it is transparent. The file's content tells its format. An error is
 * a phrase such as "it is cut off", for the caller to put after the file's name. */
CasPicture *cas_picture_read(const char *path, int width, int height, CasFraming framing,
                             GError **error);
CasPicture *cas_picture_decode(GBytes *file, int width, int height, CasFraming framing,
                               GError **error);

/* Bicubic and antialiased. */
CasPicture *cas_picture_resize(const CasPicture *picture, int width, int height,
                               CasFraming framing);

/* How a model with that format frames a picture, at the size of the format's shape. */
static inline CasFraming cas_picture_framing(const CasPictureFormat *format) {
  return format->features ? CAS_FRAME_CENTRE : CAS_FRAME_STRETCH;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPicture, cas_picture_free)
