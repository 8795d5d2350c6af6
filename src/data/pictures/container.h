#pragma once

/* What a picture's file says of itself before it is decoded. GdkPixbuf takes some files that are
 * cut off for whole, reads no orientation from a PNG or a WebP, and decodes a WebP of any size. */

#include <glib.h>

#define CAS_PICTURE_HEAD_BYTES 32

typedef struct {
  const char
      *loader; /* GdkPixbuf's name for the format; NULL if it is none of those that are read */
  double width, height; /* 0 where the loader tells them in time */
  gboolean is_cut_off;
  int orientation; /* EXIF's, from 1 to 8; or 0 */
} CasContainer;

/* The first CAS_PICTURE_HEAD_BYTES are enough for `loader`. */
CasContainer cas_container_inspect(const guint8 *bytes, gsize size);
