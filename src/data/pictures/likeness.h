#pragma once

/* A small summary of a picture, by which its copies are found. */

#include "data/pictures/picture.h"

#define CAS_SKETCH_SIDE 16

typedef struct {
  guint64 digest; /* of the pixels that the model sees */
  int full_width, full_height;
  guint8 sketch[CAS_SKETCH_SIDE * CAS_SKETCH_SIDE]; /* its brightness */
  guint8 colour[3];                                 /* its mean */
  guint8 is_grey;
} CasLikeness;

CasLikeness cas_likeness_of(const CasPicture *picture);

/* For each picture, the first that is the same, perhaps saved at another size or quality; NULL if
 * all differ. `classes` has one for each, from 0 and less than `count`; or it is NULL. */
int *cas_find_copies(const CasLikeness *pictures, int count, const int *classes);

/* Whether it is nowhere brighter than 12 bits can be in a file of 16. */
gboolean cas_is_nearly_black(const CasLikeness *picture);

/* FALSE for small pictures that show the same things in the same places. */
gboolean cas_are_photographs(const CasLikeness *pictures, int count);
