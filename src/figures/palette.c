#include "figures/palette.h"

#include <math.h>

/* Colours are counted in bins of six bits a channel. */
#define N_BINS (1 << 18)

typedef struct {
  guint64 count;
  guint32 colour; /* its commonest, if one has a majority */
  guint32 lead;
  int nearest, distance; /* among the chosen */
} Bin;

struct CasPalette {
  Bin bins[N_BINS];
  guint32 colours[CAS_PALETTE_SIZE];
};

static int bin_of(guint32 pixel) {
  return (int)((pixel >> 6 & 0x3f000) | (pixel >> 4 & 0xfc0) | (pixel >> 2 & 0x3f));
}

CasPalette *cas_palette_new(void) {
  return g_new0(CasPalette, 1);
}

void cas_palette_free(CasPalette *palette) {
  g_free(palette);
}

/* Boyer and Moore's vote keeps the paper's colour, and each line's, exact. */
void cas_palette_count(CasPalette *palette, const guint32 *pixels, gsize n_pixels) {
  for (gsize i = 0; i < n_pixels; i++) {
    Bin *bin = &palette->bins[bin_of(pixels[i])];
    bin->count++;
    if (bin->lead == 0)
      bin->colour = pixels[i];
    bin->lead += bin->colour == pixels[i] ? 1 : -1;
  }
}

int cas_colour_distance(guint32 a, guint32 b) {
  int sum = 0;
  for (int shift = 0; shift < 24; shift += 8) {
    int difference = (int)(a >> shift & 0xff) - (int)(b >> shift & 0xff);
    sum += difference * difference;
  }
  return sum;
}

/* Each next colour is the one that is worst served, weighed by how common it is. */
const guint32 *cas_palette_choose(CasPalette *palette) {
  g_autoptr(GPtrArray) used = g_ptr_array_new();
  for (Bin *bin = palette->bins; bin < palette->bins + N_BINS; bin++) {
    bin->distance = G_MAXINT;
    if (bin->count > 0)
      g_ptr_array_add(used, bin);
  }
  for (int index = 0; index < CAS_PALETTE_SIZE; index++) {
    double most = 0;
    for (guint i = 0; i < used->len; i++) {
      const Bin *bin = used->pdata[i];
      double need = bin->distance * sqrt((double)bin->count);
      if (need > most) {
        most = need;
        palette->colours[index] = bin->colour;
      }
    }
    for (guint i = 0; i < used->len; i++) {
      Bin *bin = used->pdata[i];
      int distance = cas_colour_distance(bin->colour, palette->colours[index]);
      if (distance < bin->distance) {
        bin->distance = distance;
        bin->nearest = index;
      }
    }
  }
  return palette->colours;
}

int cas_palette_index(const CasPalette *palette, guint32 pixel) {
  return palette->bins[bin_of(pixel)].nearest;
}
