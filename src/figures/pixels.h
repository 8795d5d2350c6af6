#pragma once

/* Pictures and weights as images, for networks whose inputs are pixels. */

#include "data/image.h"
#include "figures/canvas.h"
#include "network/network.h"

/* The largest box of those proportions in the middle of `room`. */
CasRect cas_rect_fit(CasRect room, int width, int height);

/* Where a patch lies, when `box` holds all the columns and rows. */
CasRect cas_patch_box(CasPatch patch, CasRect box, int columns, int rows);

/* Fills the box with a row of inputs as a picture; with NULL, with the average picture. */
void cas_draw_pixels(CasCanvas *canvas, const CasEncoding *encoding, const float *inputs,
                     CasRect box);

/* A unit's weights from a grid of nodes. */
typedef struct {
  CasPatch patch; /* that it reads; it has no width if the unit reads none of them */
  int channels;
  float *weights; /* over the patch, as a picture's pixels lie */
} CasWeightImage;

/* The grid's nodes start at `first_node`. */
CasWeightImage cas_weights_from_grid(const CasNetwork *network, int node, int first_node,
                                     CasImageShape grid);

/* From the picture. For a unit that reads only other units, their weights times its own. */
CasWeightImage cas_weights_from_pixels(const CasNetwork *network, int node, CasImageShape image);

void cas_weight_image_clear(CasWeightImage *image);

#define CAS_ALL_CHANNELS (-1) /* added up */

/* Fills the box, in colours that are full for the image's own large weights. */
void cas_draw_weight_image(CasCanvas *canvas, const CasWeightImage *image, int channel,
                           CasRect box);

/* Sets the read-out to the cell under the pointer and its weight. */
void cas_read_out_weight_image(CasCanvas *canvas, const CasWeightImage *image, int channel,
                               CasRect box, const char *name);

/* A line with the two colours' meanings, and `remark` at its end if there is one and it fits. */
void cas_draw_weights_caption(CasCanvas *canvas, CasRect line, const char *remark);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasWeightImage, cas_weight_image_clear)
