#pragma once

/* Moving along a race's course. Epochs and seconds run on a logarithmic scale, since one racer may
 * need a hundred times as many as another. */

#include "figures/race/race.h"

/* A place as a share of the timeline, from 0 to 1, and back. */
double cas_race_share(const CasRace *race, double place);
double cas_race_place(const CasRace *race, double share);

/* Moves on by `seconds` of replay, slowly enough to see each unit come, as far as all have got. */
double cas_race_advance(const CasRace *race, double place, double seconds);

/* The nearest place after (1) or before (-1) at which a racer finishes a size or a generation, or
 * else that end of the timeline. */
double cas_race_step(const CasRace *race, double place, int direction);

/* Such as "epoch 812". */
char *cas_race_describe_place(const CasRace *race, double place);

/* Writes the whole replay as an animated PNG. The last two are as for cas_figure_film(). */
gboolean cas_race_animate(const CasRace *race, const CasPage *page, const char *path, int *progress,
                          GCancellable *cancellable, GError **error);
