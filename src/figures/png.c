#include "figures/png.h"

#include "figures/palette.h"

#include <cairo.h>
#include <string.h>
#include <zlib.h>

#define SIGNATURE_BYTES 8
/* The signature and the header chunk. */
#define HEADER_BYTES (SIGNATURE_BYTES + 25)

#define RGBA_BYTES 4
/* A change of colour that nobody sees, as a squared distance. */
#define UNSEEN_CHANGE 48

static void add_word(GByteArray *bytes, guint32 word) {
  g_byte_array_append(bytes, (const guint8 *)&(guint32){GUINT32_TO_BE(word)}, 4);
}

/* Empties `contents`, for the next chunk. */
static void add_chunk(GByteArray *png, const char *type, GByteArray *contents) {
  add_word(png, contents->len);
  guint start = png->len;
  g_byte_array_append(png, (const guint8 *)type, 4);
  g_byte_array_append(png, contents->data, contents->len);
  add_word(png, crc32(0, png->data + start, png->len - start));
  g_byte_array_set_size(contents, 0);
}

void cas_png_state_resolution(GByteArray *png, double dots_per_metre) {
  guint n_rest = png->len - HEADER_BYTES;
  g_autofree guint8 *rest = g_memdup2(png->data + HEADER_BYTES, n_rest);
  g_autoptr(GByteArray) contents = g_byte_array_new();
  add_word(contents, (guint32)dots_per_metre);
  add_word(contents, (guint32)dots_per_metre);
  g_byte_array_append(contents, &(guint8){1}, 1); /* the unit is the metre */
  g_byte_array_set_size(png, HEADER_BYTES);
  add_chunk(png, "pHYs", contents);
  g_byte_array_append(png, rest, n_rest);
}

static cairo_status_t read_on(void *cursor, unsigned char *data, unsigned length) {
  memcpy(data, *(const guint8 **)cursor, length);
  *(const guint8 **)cursor += length;
  return CAIRO_STATUS_SUCCESS;
}

/* With four bytes a pixel, its rows have no padding. */
static cairo_surface_t *decode(GBytes *picture) {
  const guint8 *cursor = g_bytes_get_data(picture, NULL);
  return cairo_image_surface_create_from_png_stream(read_on, &cursor);
}

static const guint32 *pixels_of(cairo_surface_t *image) {
  return (const guint32 *)cairo_image_surface_get_data(image);
}

typedef struct {
  CasPalette *palette;
  const guint32 *colours;
  gsize width, height;
  guint8 *shown; /* the index of each pixel, after the pictures so far */
} Screen;

/* Adds the picture's compressed rows, whole or transparent where they leave the screen as it is.
 * The palette's indices would be smaller than its colours, but Pillow 9 does not blend those. */
static void add_pixels(GByteArray *contents, Screen *screen, GBytes *picture, gboolean is_whole) {
  cairo_surface_t *image = decode(picture);
  const guint32 *pixel = pixels_of(image);
  guint8 *shown = screen->shown;
  /* Each row starts with its filter, which is none. */
  gsize stride = 1 + RGBA_BYTES * screen->width;
  gsize size = stride * screen->height;
  g_autofree guint8 *rows = g_malloc0(size);
  for (gsize y = 0; pixel && y < screen->height; y++)
    for (gsize x = 0; x < screen->width; x++, pixel++, shown++) {
      int index = cas_palette_index(screen->palette, *pixel);
      if (!is_whole && (index == *shown ||
                        cas_colour_distance(*pixel, screen->colours[*shown]) <= UNSEEN_CHANGE))
        continue;
      *shown = index;
      guint32 rgba = GUINT32_TO_BE(screen->colours[index] << 8 | 0xff);
      memcpy(rows + y * stride + 1 + RGBA_BYTES * x, &rgba, RGBA_BYTES);
    }
  cairo_surface_destroy(image);
  uLongf length = compressBound(size);
  g_autofree guint8 *packed = g_malloc(length);
  compress2(packed, &length, rows, size, Z_BEST_COMPRESSION);
  g_byte_array_append(contents, packed, length);
}

static void count_colours(Screen *screen, const GPtrArray *pictures) {
  for (guint i = 0; i < pictures->len; i++) {
    cairo_surface_t *image = decode(pictures->pdata[i]);
    screen->width = cairo_image_surface_get_width(image);
    screen->height = cairo_image_surface_get_height(image);
    cas_palette_count(screen->palette, pixels_of(image), screen->width * screen->height);
    cairo_surface_destroy(image);
  }
  screen->colours = cas_palette_choose(screen->palette);
}

static void add_header(GByteArray *png, const Screen *screen) {
  static const guint8 eight_bit_rgba[] = {8, 6, 0, 0, 0};
  g_autoptr(GByteArray) contents = g_byte_array_new();
  add_word(contents, screen->width);
  add_word(contents, screen->height);
  g_byte_array_append(contents, eight_bit_rgba, sizeof eight_bit_rgba);
  add_chunk(png, "IHDR", contents);
}

GBytes *cas_png_animate(const GPtrArray *pictures, int milliseconds, int last_milliseconds) {
  g_autoptr(CasPalette) palette = cas_palette_new();
  Screen screen = {.palette = palette};
  count_colours(&screen, pictures);
  g_autofree guint8 *shown = g_malloc0(screen.width * screen.height + 1);
  screen.shown = shown;

  GByteArray *png = g_byte_array_new();
  g_byte_array_append(png, g_bytes_get_data(pictures->pdata[0], NULL), SIGNATURE_BYTES);
  add_header(png, &screen);
  g_autoptr(GByteArray) contents = g_byte_array_new();
  add_word(contents, pictures->len);
  add_word(contents, 0); /* plays: no end */
  add_chunk(png, "acTL", contents);

  /* A viewer that cannot animate shows this one. */
  add_pixels(contents, &screen, pictures->pdata[pictures->len - 1], TRUE);
  add_chunk(png, "IDAT", contents);

  for (guint i = 0; i < pictures->len; i++) {
    add_word(contents, 2 * i);
    add_word(contents, screen.width);
    add_word(contents, screen.height);
    g_byte_array_append(contents, (guint8[8]){0}, 8); /* the offsets */
    add_word(contents,
             (guint32)(i + 1 < pictures->len ? milliseconds : last_milliseconds) << 16 | 1000);
    g_byte_array_append(contents, (guint8[]){0, i > 0}, 2); /* it stays, and blends */
    add_chunk(png, "fcTL", contents);
    add_word(contents, 2 * i + 1);
    add_pixels(contents, &screen, pictures->pdata[i], i == 0);
    add_chunk(png, "fdAT", contents);
  }
  add_chunk(png, "IEND", contents);
  return g_byte_array_free_to_bytes(png);
}
