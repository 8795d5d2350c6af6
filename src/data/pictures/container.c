#include "data/pictures/container.h"

#include <math.h>
#include <string.h>

#define EXIF_MARK "Exif\0"
#define ORIENTATION_TAG 0x112

typedef struct {
  const guint8 *bytes;
  gsize size;
  gboolean is_big_endian;
} Bytes;

/* Bytes past the end read as 0. */
static guint64 number_at(const Bytes *file, guint64 at, int size) {
  guint64 number = 0;
  for (int i = 0; i < size; i++) {
    guint64 place = at + (file->is_big_endian ? i : size - 1 - i);
    number = number << 8 | (place < file->size ? file->bytes[place] : 0);
  }
  return number;
}

static gboolean has_bytes(const Bytes *file, guint64 at, const char *text, gsize size) {
  return at + size <= file->size && memcmp(file->bytes + at, text, size) == 0;
}

#define has_text(file, at, text) has_bytes(file, at, text, sizeof(text) - 1)

static int read_orientation(const Bytes *file, guint64 at, guint64 size) {
  if (at + size > file->size)
    return 0;
  guint64 skipped =
      size >= sizeof EXIF_MARK && has_text(file, at, EXIF_MARK) ? sizeof EXIF_MARK : 0;
  Bytes exif = {file->bytes + at + skipped, size - skipped, has_text(file, at + skipped, "MM")};
  guint64 directory = number_at(&exif, 4, 4);
  for (guint64 i = 0, entry = directory + 2; i < number_at(&exif, directory, 2); i++, entry += 12)
    if (number_at(&exif, entry, 2) == ORIENTATION_TAG) {
      guint64 value = number_at(&exif, entry + 8, number_at(&exif, entry + 2, 2) == 4 ? 4 : 2);
      return value <= 8 ? (int)value : 0;
    }
  return 0;
}

/* Each of these tells whether the file is whole. */

static gboolean walk_png(const Bytes *file, CasContainer *container) {
  container->width = (double)number_at(file, 16, 4);
  container->height = (double)number_at(file, 20, 4);
  for (guint64 at = 8; at + 8 <= file->size; at += 12 + number_at(file, at, 4)) {
    if (has_text(file, at + 4, "IEND"))
      return TRUE;
    if (has_text(file, at + 4, "eXIf"))
      container->orientation = read_orientation(file, at + 8, number_at(file, at, 4));
  }
  return FALSE;
}

/* Segments are stepped over, since a thumbnail in one has an end mark of its own. */
static gboolean walk_jpeg(const Bytes *file, CasContainer *container) {
  for (guint64 at = 2; at + 1 < file->size;) {
    const guint8 *mark = memchr(file->bytes + at, 0xFF, file->size - at - 1);
    if (!mark)
      return FALSE;
    at = mark - file->bytes + 1;
    if (mark[1] == 0xD9)
      return TRUE;
    if (mark[1] < 0xC0 || mark[1] == 0xFF || (mark[1] >= 0xD0 && mark[1] <= 0xD8))
      continue;
    guint64 length = number_at(file, at + 1, 2);
    if (mark[1] == 0xE1 && length > 2 && has_text(file, at + 3, EXIF_MARK) &&
        !container->orientation)
      container->orientation = read_orientation(file, at + 3, length - 2);
    at += 1 + length;
  }
  return FALSE;
}

static guint64 gif_palette_size(guint64 flags) {
  return flags & 0x80 ? 6 << (flags & 7) : 0;
}

/* Only the first frame is used. */
static gboolean walk_gif(const Bytes *file, G_GNUC_UNUSED CasContainer *container) {
  for (guint64 at = 13 + gif_palette_size(number_at(file, 10, 1)); at < file->size; at++) {
    gboolean is_frame = file->bytes[at] == ',';
    at += is_frame ? 11 + gif_palette_size(number_at(file, at + 9, 1)) : 2;
    while (number_at(file, at, 1) > 0)
      at += 1 + number_at(file, at, 1);
    if (is_frame)
      return at < file->size;
  }
  return FALSE;
}

static gboolean walk_webp(const Bytes *file, CasContainer *container) {
  if (has_text(file, 12, "VP8X")) {
    container->width = (double)number_at(file, 24, 3) + 1;
    container->height = (double)number_at(file, 27, 3) + 1;
  } else if (has_text(file, 12, "VP8L")) {
    container->width = (double)(number_at(file, 21, 4) & 0x3FFF) + 1;
    container->height = (double)(number_at(file, 21, 4) >> 14 & 0x3FFF) + 1;
  } else {
    container->width = (double)(number_at(file, 26, 2) & 0x3FFF);
    container->height = (double)(number_at(file, 28, 2) & 0x3FFF);
  }
  for (guint64 at = 12; at + 8 <= file->size; at += 8 + (number_at(file, at + 4, 4) + 1) / 2 * 2)
    if (has_text(file, at, "EXIF"))
      container->orientation = read_orientation(file, at + 8, number_at(file, at + 4, 4));
  return 8 + number_at(file, 4, 4) <= file->size;
}

static gboolean walk_bmp(const Bytes *file, CasContainer *container) {
  gboolean is_old = number_at(file, 14, 4) == 12;
  guint64 compression = is_old ? 0 : number_at(file, 30, 4);
  guint64 width = number_at(file, 18, is_old ? 2 : 4);
  gint64 height = (gint32)(is_old ? number_at(file, 20, 2) : number_at(file, 22, 4));
  container->width = (double)width;
  container->height = (double)ABS(height);
  guint64 line = (width * number_at(file, is_old ? 24 : 28, 2) + 31) / 32 * 4;
  double size = compression == 1 || compression == 2 ? (double)number_at(file, 34, 4)
                                                     : (double)line * container->height;
  return (double)number_at(file, 10, 4) + size <= (double)file->size;
}

/* The next number of a Netpbm file, of so many digits at most; -1 at its end. */
static double next_number(const Bytes *file, gsize *at, int most_digits) {
  for (gboolean in_comment = FALSE; *at < file->size; ++*at) {
    guint8 byte = file->bytes[*at];
    in_comment = byte == '#' || (in_comment && byte != '\n');
    if (!in_comment && g_ascii_isdigit(byte))
      break;
  }
  double number = *at < file->size ? 0 : -1;
  for (; most_digits-- > 0 && *at < file->size && g_ascii_isdigit(file->bytes[*at]); ++*at)
    number = 10 * number + (file->bytes[*at] - '0');
  return number;
}

static gboolean walk_netpbm(const Bytes *file, CasContainer *container) {
  int kind = file->bytes[1] - '1';
  gboolean is_bitmap = kind % 3 == 0;
  gsize at = 2;
  container->width = next_number(file, &at, 10);
  double width = container->width * (kind % 3 == 2 ? 3 : 1);
  double height = container->height = next_number(file, &at, 10);
  double white = is_bitmap ? 1 : next_number(file, &at, 10);
  double line = is_bitmap ? ceil(width / 8) : width * (white > 255 ? 2 : 1);
  if (kind >= 3)
    return (double)at + 1 + line * height <= (double)file->size;
  gint64 count = 0;
  while (next_number(file, &at, is_bitmap ? 1 : 10) >= 0)
    count++;
  return (double)count >= width * height;
}

static gboolean is_netpbm(const Bytes *file) {
  if (file->size < 4 || file->bytes[0] != 'P' || file->bytes[1] < '1' || file->bytes[1] > '6')
    return FALSE;
  gsize at = 2;
  while (at + 1 < file->size && g_ascii_isspace(file->bytes[at]))
    at++;
  return at > 2 && (file->bytes[at] == '#' || g_ascii_isdigit(file->bytes[at]));
}

CasContainer cas_container_inspect(const guint8 *bytes, gsize size) {
  Bytes file = {bytes, size, FALSE};
  const struct {
    const char *loader;
    gboolean (*walk)(const Bytes *file, CasContainer *container);
    gboolean matches, is_big_endian;
  } formats[] = {
      {"png", walk_png, has_text(&file, 0, "\x89PNG"), TRUE},
      {"jpeg", walk_jpeg, has_text(&file, 0, "\xFF\xD8\xFF"), TRUE},
      {"gif", walk_gif, has_text(&file, 0, "GIF87a") || has_text(&file, 0, "GIF89a"), FALSE},
      {"webp", walk_webp, has_text(&file, 0, "RIFF") && has_text(&file, 8, "WEBP"), FALSE},
      {"bmp", walk_bmp, has_text(&file, 0, "BM") && number_at(&file, 14, 4) < 256, FALSE},
      {"pnm", walk_netpbm, is_netpbm(&file), FALSE},
      /* libtiff notices a cut, and applies the orientation. */
      {"tiff", NULL, has_text(&file, 0, "II*\0") || has_text(&file, 0, "MM\0*"), FALSE},
      {"tiff", NULL, has_text(&file, 0, "II+\0") || has_text(&file, 0, "MM\0+"), FALSE}, /* big */
  };
  CasContainer container = {0};
  for (gsize i = 0; i < G_N_ELEMENTS(formats) && !container.loader; i++)
    if (formats[i].matches) {
      file.is_big_endian = formats[i].is_big_endian;
      container.loader = formats[i].loader;
      container.is_cut_off = formats[i].walk && !formats[i].walk(&file, &container);
    }
  return container;
}
