/* Single files of every format, and of every awkward kind. */
#include "tests/pictures/made-pictures.h"

#include <zlib.h>

#define APPEND(bytes, text) g_byte_array_append(bytes, (const guint8 *)(text), sizeof(text) - 1)

static void append_number(GByteArray *bytes, guint32 number, int size, gboolean is_big_endian) {
  for (int i = 0; i < size; i++)
    g_byte_array_append(bytes, &(guint8){number >> 8 * (is_big_endian ? size - 1 - i : i)}, 1);
}

static CasPicture *decode(GByteArray *bytes, int side, CasFraming framing, GError **error) {
  g_autoptr(GBytes) file = g_byte_array_free_to_bytes(bytes);
  return cas_picture_decode(file, side, side, framing, error);
}

static CasPicture *whole(GByteArray *bytes) {
  g_autoptr(GError) error = NULL;
  CasPicture *picture = decode(bytes, 64, CAS_FRAME_WITHIN, &error);
  g_assert_no_error(error);
  return picture;
}

static void assert_fault(GByteArray *bytes, const char *fault) {
  g_autoptr(GError) error = NULL;
  g_assert_null(decode(bytes, 8, CAS_FRAME_STRETCH, &error));
  cas_assert_contains(error->message, fault);
}

static void assert_colour(const CasPicture *picture, int x, int y, guint32 colour, int slack) {
  for (int c = 0; c < 3; c++)
    g_assert_cmpint(ABS(picture->pixels[3 * (y * picture->width + x) + c] -
                        (int)(colour >> (16 - 8 * c) & 255)),
                    <=, slack);
}

/* A letter for each corner, a line at a time. */
static void assert_corners(const CasPicture *picture, const char *letters) {
  for (int i = 0; i < 4; i++)
    assert_colour(picture, i % 2 * (picture->width - 1), i / 2 * (picture->height - 1),
                  (guint32[]){RED, GREEN, BLUE, WHITE}[strcspn("RGBW", (char[]){letters[i], 0})],
                  12);
}

static void assert_flat(GByteArray *bytes, guint32 colour) {
  g_autoptr(CasPicture) picture = whole(bytes);
  assert_colour(picture, 0, 0, colour, 1);
}

/* Codes of three bits, with a reset before each pixel so that they never grow. */
static GByteArray *gif_of_quarters(int width, int height) {
  GByteArray *bytes = bytes_of("GIF89a");
  guint32 size = width | height << 16;
  append_number(bytes, size, 4, FALSE);
  APPEND(bytes, "\x81\0\0\xFF\0\0\0\xFF\0\0\0\xFF\xFF\xFF\xFF,\0\0\0\0");
  append_number(bytes, size, 4, FALSE);
  APPEND(bytes, "\0\2");
  for (int i = 0; i < MIN(width * height, 2048); i += 4) {
    guint32 pixel = 4 | ((i % width >= width / 2) + 2 * (i / width >= height / 2)) << 3;
    append_number(bytes, 3 | 0x41041 * pixel << 8, 4, FALSE);
  }
  APPEND(bytes, "\1\5\0;");
  return bytes;
}

static GByteArray *netpbm_of_quarters(gboolean is_text) {
  g_autoptr(GdkPixbuf) pixbuf = quarters(48, 32);
  GByteArray *bytes = bytes_of(is_text ? "P3\n# 1 2 3\n48 32\n255\n" : "P6 48 32 255\n");
  for (int i = 0; i < 48 * 32 * 3; i++) {
    const guint8 *value = gdk_pixbuf_read_pixels(pixbuf) + i;
    if (is_text)
      g_byte_array_append(bytes, (const guint8 *)(*value ? "255 " : "  0\n"), 4);
    else
      g_byte_array_append(bytes, value, 1);
  }
  return bytes;
}

static GByteArray *file_of_quarters(const char *format) {
  if (*format == 'P')
    return netpbm_of_quarters(format[1] == '3');
  return *format == 'g' ? gif_of_quarters(48, 32) : encode(quarters(48, 32), format);
}

static const char *const formats[] = {"png", "jpeg", "bmp", "tiff", "webp", "gif", "P3", "P6"};

static void test_formats(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_autoptr(CasPicture) picture = whole(file_of_quarters(formats[i]));
    g_assert_cmpint(picture->width * 100 + picture->height, ==, 4832);
    g_assert_false(picture->is_grey);
    assert_corners(picture, "RGBW");
  }
  assert_fault(g_byte_array_new(), "it is empty");
  assert_fault(bytes_of("<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'/>"),
               "no PNG");
  assert_fault(bytes_of("BMI,age,height,weight\n"), "no PNG");
}

static void test_cut_off(void) {
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
    for (int percent = 30; percent < 100; percent += 32) {
      GByteArray *bytes = file_of_quarters(formats[i]);
      /* The end of a TIFF has words that can be done without. */
      guint size = bytes->len * (*formats[i] == 't' ? percent - 10 : percent) / 100;
      assert_fault(g_byte_array_set_size(bytes, size), "cut off");
    }
  /* Cameras put a whole JPEG inside, as a thumbnail, and more after the end. */
  g_autoptr(GByteArray) inner = file_of_quarters("jpeg");
  GByteArray *outer = bytes_of("\xFF\xD8\xFF\xE2");
  append_number(outer, inner->len + 2, 2, TRUE);
  g_byte_array_append(outer, inner->data, inner->len);
  assert_fault(g_byte_array_append(outer, inner->data + 2, inner->len - 40), "it is cut off");
  g_autoptr(CasPicture) picture = whole(APPEND(file_of_quarters("jpeg"), "a film of the moment"));
  assert_corners(picture, "RGBW");
}

static void append_chunk(GByteArray *png, const char *type, const guint8 *data, guint32 size) {
  append_number(png, size, 4, TRUE);
  g_byte_array_append(g_byte_array_append(png, (const guint8 *)type, 4), data, size);
  append_number(png, crc32(0, png->data + png->len - size - 4, size + 4), 4, TRUE);
}

/* `line` is the first, after its filter's byte. */
static GByteArray *png_of(int side, int depth, int kind, const char *line, int size) {
  GByteArray *png = bytes_of("\x89PNG\r\n\x1A\n");
  g_autoptr(GByteArray) head = g_byte_array_new();
  append_number(head, side, 4, TRUE);
  append_number(head, side, 4, TRUE);
  g_byte_array_append(head, (guint8[]){depth, kind, 0, 0, 0}, 5);
  append_chunk(png, "IHDR", head->data, head->len);
  guint8 packed[64];
  uLongf packed_size = sizeof packed;
  g_assert_cmpint(compress(packed, &packed_size, (const Bytef *)line, size), ==, Z_OK);
  append_chunk(png, "IDAT", packed, packed_size);
  append_chunk(png, "IEND", packed, 0);
  return png;
}

typedef struct {
  int width, height, bits, samples, photometric, orientation, alpha;
} Tiff;

static GByteArray *tiff_of(Tiff tiff, const void *pixels, int size) {
  const int tags[][2] = {
      {256, tiff.width},       {257, tiff.height}, {258, tiff.bits},
      {262, tiff.photometric}, {273, 8},           {274, MAX(tiff.orientation, 1)},
      {277, tiff.samples},     {279, size},        {338, tiff.alpha}};
  GByteArray *bytes = APPEND(g_byte_array_new(), "II*\0");
  append_number(bytes, 8 + size, 4, FALSE);
  g_byte_array_append(bytes, pixels, size);
  int count = G_N_ELEMENTS(tags) - !tiff.alpha;
  append_number(bytes, count, 2, FALSE);
  for (int i = 0; i < count; i++) {
    append_number(bytes, tags[i][0] | 3 << 16, 4, FALSE);
    append_number(bytes, 1, 4, FALSE);
    append_number(bytes, tags[i][1], 4, FALSE);
  }
  return APPEND(bytes, "\0\0\0\0");
}

static void test_alpha(void) {
  assert_flat(png_of(1, 8, 6, "\0\x10\x20\x30\0", 5), WHITE);
  assert_flat(png_of(1, 8, 6, "\0\xC8\0\0\x80", 5), 0xE37F7F);
  assert_flat(png_of(1, 8, 4, "\0\xC8\x80", 3), 0xE3E3E3);
  assert_flat(tiff_of((Tiff){1, 1, 8, 4, 2, .alpha = 2}, "\xC8\0\0\x80", 4), 0xE37F7F);
  assert_flat(tiff_of((Tiff){1, 1, 8, 4, 2, .alpha = 1}, "\x64\0\0\x80", 4), 0xE37F7F);
  assert_flat(tiff_of((Tiff){1, 1, 8, 2, 1, .alpha = 2}, "\xC8\x80", 2), 0xE3E3E3);
}

static void test_sixteen_bits(void) {
  assert_flat(png_of(1, 16, 0, "\0\x80\x10", 3), 0x808080);
  assert_flat(png_of(1, 16, 2, "\0\xC0\x01\x80\x02\x40\x03", 7), 0xC08040);
  assert_flat(tiff_of((Tiff){1, 1, 16, 1, .photometric = 1}, "\x10\x80", 2), 0x808080);
  assert_flat(bytes_of("P5 1 1 65535\n\x80\x10"), 0x808080);
  assert_flat(bytes_of("P5 1 1 4095\n\x08\x01"), 0x808080);
}

/* One flat block of Adobe's inverted inks: half magenta and all yellow. */
static GByteArray *cmyk_jpeg(void) {
  GByteArray *bytes = APPEND(g_byte_array_new(), "\xFF\xD8\xFF\xEE\0\x0E"
                                                 "Adobe\0\x64\0\0\0\0\0\xFF\xDB\0\x43\0");
  for (int i = 0; i < 64; i++)
    APPEND(bytes, "\x08");
  return APPEND(bytes,
                "\xFF\xC0\0\x14\x08\0\x08\0\x08\4\1\x11\0\2\x11\0\3\x11\0\4\x11\0"
                "\xFF\xC4\0\x1C\0\0\0\0\x09\0\0\0\0\0\0\0\0\0\0\0\0\0\1\2\3\4\5\6\7\x08"
                "\xFF\xC4\0\x14\x10\1\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
                "\xFF\xDA\0\x0E\4\1\0\2\0\3\0\4\0\0\x3F\0\x7F\xE0\x43\xF9\xFF\0\xBF\xFF\xD9");
}

static void test_cmyk(void) {
  assert_flat(cmyk_jpeg(), 0xFF8000);
  assert_flat(tiff_of((Tiff){1, 1, 8, 4, .photometric = 5}, "\0\x7F\xFF\0", 4), 0xFF8000);
}

static GByteArray *exif_of(int orientation, gboolean is_big_endian) {
  GByteArray *exif = bytes_of(is_big_endian ? "MM" : "II");
  const guint32 fields[][2] = {{42, 2}, {8, 4},           {1, 2}, {274, 2}, {3, 2},
                               {1, 4},  {orientation, 2}, {0, 4}, {0, 2}};
  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    append_number(exif, fields[i][0], (int)fields[i][1], is_big_endian);
  return exif;
}

static GByteArray *turned(const char *format, int orientation) {
  g_autoptr(GByteArray) plain = file_of_quarters(format);
  g_autoptr(GByteArray) exif = exif_of(orientation, orientation % 2);
  GByteArray *bytes = g_byte_array_new();
  guint head = *format == 'j' ? 2 : *format == 'p' ? 33 : 12;
  g_byte_array_append(bytes, plain->data, head);
  if (*format == 'j') {
    append_number(APPEND(bytes, "\xFF\xE1"), exif->len + 8, 2, TRUE);
    g_byte_array_append(APPEND(bytes, "Exif\0\0"), exif->data, exif->len);
  } else if (*format == 'p') {
    append_chunk(bytes, "eXIf", exif->data, exif->len);
  } else {
    APPEND(bytes, "VP8X\x0A\0\0\0\x08\0\0\0\x2F\0\0\x1F\0\0");
  }
  g_byte_array_append(bytes, plain->data + head, plain->len - head);
  if (*format == 'w') {
    append_number(APPEND(bytes, "EXIF"), exif->len, 4, FALSE);
    g_byte_array_append(bytes, exif->data, exif->len);
    memcpy(bytes->data + 4, &(guint32){GUINT32_TO_LE(bytes->len - 8)}, 4);
  }
  return bytes;
}

static void test_orientation(void) {
  static const char *const upright[] = {"RGBW", "GRWB", "WBGR", "BWRG",
                                        "RBGW", "BRWG", "WGBR", "GWRB"};
  g_autoptr(GdkPixbuf) pixbuf = quarters(48, 32);
  for (int orientation = 1; orientation <= 8; orientation++) {
    GByteArray *files[] = {turned("jpeg", orientation), turned("png", orientation),
                           turned("webp", orientation),
                           tiff_of((Tiff){48, 32, 8, 3, 2, orientation, 0},
                                   gdk_pixbuf_read_pixels(pixbuf), 48 * 32 * 3)};
    for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
      g_autoptr(CasPicture) picture = whole(files[i]);
      g_assert_cmpint(picture->full_width, ==, orientation >= 5 ? 32 : 48);
      assert_corners(picture, upright[orientation - 1]);
    }
  }
}

/* None of these has its pixels, so decoding would give another fault. */
static void test_pixel_limit(void) {
  static const char fault[] = "its 16000 × 16000 pixels are past the limit of 120 million";
  assert_fault(png_of(16000, 8, 0, "", 1), fault);
  assert_fault(gif_of_quarters(16000, 16000), fault);
  assert_fault(bytes_of("P5 16000 16000 255\n"), fault);
  assert_fault(tiff_of((Tiff){16000, 16000, 8, 1, .photometric = 1}, "ab", 2), fault);
  assert_fault(APPEND(g_byte_array_new(), "RIFF\x12\0\0\0WEBPVP8L\5\0\0\0\x2F\x7F\xFE\x9F\x0F\0"),
               fault);
  GByteArray *bmp = file_of_quarters("bmp");
  memcpy(bmp->data + 18, (guint8[]){0x80, 0x3E, 0, 0, 0x80, 0x3E, 0, 0}, 8);
  assert_fault(bmp, fault);
  GByteArray *jpeg = cmyk_jpeg();
  memcpy(jpeg->data + 92, (guint8[]){0x3E, 0x80, 0x3E, 0x80}, 4);
  assert_fault(jpeg, fault);
  assert_fault(bytes_of("P5 70000 1 255\n"), "past the limit of 65535 a side");
}

static CasPicture *ramps(int width, int height) {
  CasPicture *picture = cas_picture_new(width, height);
  for (int i = 0; i < 3 * width * height; i++)
    picture->pixels[i] = (i / 3 % width * 37 + i / 3 / width * 91 + i % 3 * 50) % 256;
  return picture;
}

/* The checksums are those of Pillow's bicubic resize(), with timm's crop for the centre. */
static void test_resizing(void) {
  static const struct {
    int width, height, side;
    CasFraming framing;
    guint32 checksum;
  } cases[] = {
      {100, 75, 32, CAS_FRAME_STRETCH, 0x437F2DAB},  {5, 7, 32, CAS_FRAME_STRETCH, 0x1AAA3BA2},
      {100, 100, 224, CAS_FRAME_CENTRE, 0x5FB47072}, {400, 301, 224, CAS_FRAME_CENTRE, 0x26C77B6D},
      {250, 333, 224, CAS_FRAME_CENTRE, 0xFE69B9B5},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasPicture) picture = ramps(cases[i].width, cases[i].height);
    int side = cases[i].side;
    g_autoptr(CasPicture) resized = cas_picture_resize(picture, side, side, cases[i].framing);
    g_assert_cmphex(crc32(0, resized->pixels, 3 * side * side), ==, cases[i].checksum);
  }
  g_autoptr(CasPicture) thin = ramps(3000, 2);
  g_autoptr(CasPicture) within = cas_picture_resize(thin, 100, 100, CAS_FRAME_WITHIN);
  g_assert_cmpint(within->width * 100 + within->height, ==, 10001);
}

/* A JPEG is reduced as it is decoded, and a PNG is not. */
static void test_large_jpeg(void) {
  g_autoptr(CasPicture) reduced =
      decode(encode(quarters(603, 401), "jpeg"), 16, CAS_FRAME_CENTRE, NULL);
  g_autoptr(CasPicture) exact =
      decode(encode(quarters(603, 401), "png"), 16, CAS_FRAME_CENTRE, NULL);
  g_assert_cmpint(reduced->full_width * 1000 + reduced->full_height, ==, 603401);
  int gap = 0;
  for (int i = 0; i < 16 * 16 * 3; i++)
    gap += ABS(reduced->pixels[i] - exact->pixels[i]);
  g_assert_cmpint(gap, <, 1500);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/decoding/formats", test_formats);
  g_test_add_func("/decoding/cut-off", test_cut_off);
  g_test_add_func("/decoding/alpha", test_alpha);
  g_test_add_func("/decoding/sixteen-bits", test_sixteen_bits);
  g_test_add_func("/decoding/cmyk", test_cmyk);
  g_test_add_func("/decoding/orientation", test_orientation);
  g_test_add_func("/decoding/pixel-limit", test_pixel_limit);
  g_test_add_func("/decoding/resizing", test_resizing);
  g_test_add_func("/decoding/large-jpeg", test_large_jpeg);
  return g_test_run();
}
