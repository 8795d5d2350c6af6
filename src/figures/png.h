#pragma once

/* What Cairo leaves out of a PNG file. All of these take files as Cairo writes them. */

#include <glib.h>

/* Without a resolution, a word processor guesses the size. */
void cas_png_state_resolution(GByteArray *png, double dots_per_metre);

/* An endless APNG of the pictures (GBytes), which have one size. The last is shown for longer.
 * They share one palette. Storing only the changes makes the file far smaller, and browsers play
 * that, but older image libraries, such as Pillow 9, do not. */
GBytes *cas_png_animate(const GPtrArray *pictures, int milliseconds, int last_milliseconds,
                        gboolean stores_changes);
