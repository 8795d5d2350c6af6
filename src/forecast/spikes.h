#pragma once

/* Turns the odd lone value that lies far beyond its neighbours, such as a slip of the hand, into a
 * gap. Spikes that are many are the series' nature, and the last value may begin a new level, so
 * those stay. */
void cas_drop_spikes(double *values, int count);
