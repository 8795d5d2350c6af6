#pragma once

/* Which parts of a picture gave it its prediction. */

#include "data/pictures/picture.h"
#include "explain/contributions.h"

/* Reference-counted and never changed. */
typedef struct {
  CasContributions *contributions;
  CasPicture *picture; /* as the model sees it */
  int width, height;   /* in places: its pixels, or those of the pretrained network's last layer */
  /* Each place's contribution, a line at a time. With the base and `others`, which is that of any
   * columns beside the picture, they add up to the prediction. */
  double *shares;
  double others;
} CasPictureMap;

/* For a model of features, this needs the picture's file and the pretrained weights. */
CasPictureMap *cas_picture_map_new(const CasQuestion *question, GCancellable *cancellable,
                                   GError **error);
void cas_picture_map_unref(CasPictureMap *map);

/* Sentences: which part raises and lowers the prediction most, and the true answer. */
char *cas_picture_map_reasons(const CasPictureMap *map);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPictureMap, cas_picture_map_unref)
