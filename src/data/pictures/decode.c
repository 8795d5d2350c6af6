#include "data/pictures/decode.h"

#include "core/error.h"
#include "data/pictures/container.h"
#include "data/pictures/resize.h"

#include <errno.h>
#include <fcntl.h>
#include <gdk-pixbuf/gdk-pixbuf.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_SIDE 65535
#define PIECE_BYTES 65536
/* A JPEG is decoded at a half, a quarter or an eighth, while that leaves this many times the pixels
 * that are wanted along each side. The rest is resampled, which then hides the difference. */
#define SPARE_DETAIL 3
#define MAX_REDUCTION 8

GBytes *cas_picture_map(const char *path, GError **error) {
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) {
    cas_error_set(error, CAS_ERROR_DATA, "%s",
                  errno == ENOENT ? _("there is no such file") : _("it cannot be opened"));
    return NULL;
  }
  struct stat status;
  g_autoptr(GMappedFile) mapped = fstat(file, &status) == 0 && S_ISREG(status.st_mode)
                                      ? g_mapped_file_new_from_fd(file, FALSE, NULL)
                                      : NULL;
  close(file);
  if (!mapped)
    cas_error_set(error, CAS_ERROR_DATA, "%s", _("it cannot be opened"));
  return mapped ? g_mapped_file_get_bytes(mapped) : NULL;
}

gboolean cas_is_picture_file(const char *path) {
  g_autoptr(GBytes) file =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? cas_picture_map(path, NULL) : NULL;
  gsize size = 0;
  const guint8 *bytes = file ? g_bytes_get_data(file, &size) : NULL;
  return cas_container_inspect(bytes, MIN(size, CAS_PICTURE_HEAD_BYTES)).loader != NULL;
}

static gboolean check_size(double width, double height, GError **error) {
  if (width * height > CAS_MAX_PICTURE_PIXELS)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("its %.0f × %.0f pixels are past the limit of %d million"), width, height,
                    CAS_MAX_PICTURE_PIXELS / 1000000);
  return MAX(width, height) <= MAX_SIDE ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("its %.0f × %.0f pixels are past the limit of %d a side"), width, height,
                  MAX_SIDE);
}

typedef struct {
  int least_side; /* that a reduction must leave; 0 if there can be none */
  int width, height;
  int reduction;
  gboolean is_too_large;
} Sizing;

static void choose_size(GdkPixbufLoader *loader, int width, int height, Sizing *sizing) {
  sizing->width = width;
  sizing->height = height;
  sizing->is_too_large = !check_size(width, height, NULL);
  int *reduction = &sizing->reduction;
  while (sizing->least_side > 0 && *reduction < MAX_REDUCTION &&
         MIN(width, height) / (2 * *reduction) >= sizing->least_side)
    *reduction *= 2;
  /* A size of zero ends the loading. At any but libjpeg's own sizes, the loader would resample. */
  if (sizing->is_too_large)
    gdk_pixbuf_loader_set_size(loader, 0, 0);
  else if (*reduction > 1)
    gdk_pixbuf_loader_set_size(loader, (width + *reduction - 1) / *reduction,
                               (height + *reduction - 1) / *reduction);
}

static GdkPixbuf *load(GBytes *file, const char *format, Sizing *sizing, GError **error) {
  g_autoptr(GdkPixbufLoader) loader = gdk_pixbuf_loader_new_with_type(format, NULL);
  if (!loader) {
    cas_error_set(error, CAS_ERROR_DATA, _("GdkPixbuf’s “%s” loader is not installed"), format);
    return NULL;
  }
  g_signal_connect(loader, "size-prepared", G_CALLBACK(choose_size), sizing);
  gsize size = 0;
  const guint8 *bytes = g_bytes_get_data(file, &size);
  g_autoptr(GError) failure = NULL;
  for (gsize at = 0; at < size && !failure && !sizing->is_too_large; at += PIECE_BYTES)
    gdk_pixbuf_loader_write(loader, bytes + at, MIN(PIECE_BYTES, size - at), &failure);
  gdk_pixbuf_loader_close(loader, failure ? NULL : &failure);
  GdkPixbuf *pixbuf = failure || sizing->is_too_large ? NULL : gdk_pixbuf_loader_get_pixbuf(loader);
  if (check_size(sizing->width, sizing->height, error) && !pixbuf)
    cas_error_set(error, CAS_ERROR_DATA, "%s",
                  _("it is damaged or cut off, or of a kind that cannot be decoded"));
  return pixbuf ? g_object_ref(pixbuf) : NULL;
}

/* libtiff multiplies colours by their alpha, but not greys. */
static gboolean may_be_premultiplied(const GdkPixbuf *pixbuf) {
  const guint8 *pixels = gdk_pixbuf_read_pixels(pixbuf);
  gsize size = gdk_pixbuf_get_has_alpha(pixbuf) ? gdk_pixbuf_get_byte_length(pixbuf) : 0;
  for (gsize at = 0; at + 3 < size; at += 4)
    if (pixels[at] > pixels[at + 3])
      return FALSE;
  return TRUE;
}

/* EXIF's orientations from 5 on have lines for columns. */
static CasPicture *stand_upright(const GdkPixbuf *pixbuf, int orientation,
                                 gboolean is_premultiplied) {
  gboolean is_turned = orientation >= 5;
  int width = (is_turned ? gdk_pixbuf_get_height : gdk_pixbuf_get_width)(pixbuf);
  int height = (is_turned ? gdk_pixbuf_get_width : gdk_pixbuf_get_height)(pixbuf);
  gssize channels = gdk_pixbuf_get_n_channels(pixbuf);
  gssize across = is_turned ? gdk_pixbuf_get_rowstride(pixbuf) : channels;
  gssize down = is_turned ? channels : gdk_pixbuf_get_rowstride(pixbuf);
  const guint8 *corner = gdk_pixbuf_read_pixels(pixbuf);
  if (orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7) {
    corner += (width - 1) * across;
    across = -across;
  }
  if (orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8) {
    corner += (height - 1) * down;
    down = -down;
  }
  CasPicture *picture = cas_picture_new(width, height);
  guint8 *to = picture->pixels;
  int colour = 0;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++, to += 3) {
      const guint8 *from = corner + y * down + x * across;
      int alpha = channels == 4 ? from[3] : 255;
      int share = is_premultiplied ? 255 : alpha;
      for (int c = 0; c < 3; c++)
        to[c] = alpha == 255 ? from[c] : MIN((from[c] * share + 127) / 255 + 255 - alpha, 255);
      colour |= (to[0] ^ to[1]) | (to[0] ^ to[2]);
    }
  picture->is_grey = colour == 0;
  return picture;
}

CasPicture *cas_picture_decode(GBytes *file, int width, int height, CasFraming framing,
                               GError **error) {
  gsize size = g_bytes_get_size(file);
  CasContainer container = cas_container_inspect(g_bytes_get_data(file, NULL), size);
  if (!check_size(container.width, container.height, error))
    return NULL;
  if (!container.loader || container.is_cut_off) {
    cas_error_set(error, CAS_ERROR_DATA, "%s",
                  container.loader ? _("it is cut off")
                  : size == 0      ? _("it is empty")
                                   : _("it is no PNG, JPEG, PGM, BMP, GIF, TIFF or WebP picture"));
    return NULL;
  }
  gboolean is_jpeg = g_str_equal(container.loader, "jpeg");
  gboolean is_tiff = g_str_equal(container.loader, "tiff");
  Sizing sizing = {is_jpeg ? SPARE_DETAIL * MAX(width, height) : 0, .reduction = 1};
  g_autoptr(GdkPixbuf) pixbuf = load(file, container.loader, &sizing, error);
  if (!pixbuf)
    return NULL;
  const char *left_to_do = is_tiff ? gdk_pixbuf_get_option(pixbuf, "orientation") : NULL;
  int orientation = left_to_do ? g_ascii_digit_value(*left_to_do) : container.orientation;
  g_autoptr(CasPicture) upright =
      stand_upright(pixbuf, orientation, is_tiff && may_be_premultiplied(pixbuf));
  g_clear_object(&pixbuf);
  if (sizing.reduction > 1) {
    upright->full_width = orientation >= 5 ? sizing.height : sizing.width;
    upright->full_height = orientation >= 5 ? sizing.width : sizing.height;
  }
  return cas_picture_resample(upright, sizing.reduction, width, height, framing);
}

CasPicture *cas_picture_read(const char *path, int width, int height, CasFraming framing,
                             GError **error) {
  g_autoptr(GBytes) file = cas_picture_map(path, error);
  return file ? cas_picture_decode(file, width, height, framing, error) : NULL;
}
