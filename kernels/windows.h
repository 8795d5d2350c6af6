/* Sliding windows over pictures. This file is both C and OpenCL C. */
#ifndef CAS_WINDOWS_H
#define CAS_WINDOWS_H

/* Pictures lie one after another, a line at a time, with each pixel's channels together. Their
 * windows are numbered in the same order. */
typedef struct {
  int width, height, channels;
  int size, stride; /* a window reaches size / 2 past the edges */
  int across, down; /* windows a picture */
} CasWindows;

#endif
