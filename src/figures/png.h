#pragma once

/* What Cairo leaves out of a PNG file. All of these take files as Cairo writes them. */

#include <glib.h>

/* Without a resolution, a word processor guesses the size. */
void cas_png_state_resolution(GByteArray *png, double dots_per_metre);

/* An endless APNG of the pictures (GBytes), which have one size. The last is shown for longer.
 * To keep it small, they share one palette, and each stores only what it changes. */
GBytes *cas_png_animate(const GPtrArray *pictures, int milliseconds, int last_milliseconds);
