#pragma once

/* The few colours that stand best for all those of some pictures. A colour is 0xRRGGBB. */

#include <glib.h>

#define CAS_PALETTE_SIZE 255

typedef struct CasPalette CasPalette;

CasPalette *cas_palette_new(void);
void cas_palette_free(CasPalette *palette);

void cas_palette_count(CasPalette *palette, const guint32 *pixels, gsize n_pixels);

/* Once all are counted. Gives CAS_PALETTE_SIZE colours, which the palette keeps. */
const guint32 *cas_palette_choose(CasPalette *palette);

/* After that: the index of the colour that stands for one that was counted. */
int cas_palette_index(const CasPalette *palette, guint32 pixel);

/* The squared distance. */
int cas_colour_distance(guint32 a, guint32 b);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPalette, cas_palette_free)
