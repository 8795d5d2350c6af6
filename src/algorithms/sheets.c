#include "algorithms/sheets.h"

#include <math.h>
#include <string.h>

#define PAPER_SIDE 32
#define MIN_PATCH 3

/* The patches that a line of units cuts from a line of cells. */
typedef struct {
  int n_cells, n_units;
  int length;
} Cuts;

/* However small the picture, neighbouring patches overlap, so that no pixel goes unread. */
static Cuts cut_pixels(int n_pixels, int n_units, int paper_length) {
  int least = MAX((n_pixels + n_units - 1) / n_units + 1, MIN_PATCH);
  int length = (int)lround((double)paper_length * n_pixels / PAPER_SIDE);
  return (Cuts){n_pixels, n_units, MIN(MAX(length, least), n_pixels)};
}

/* Half of the patches are placed from each edge, which needs no padding and is symmetric. */
static int first_cell(Cuts cuts, int unit) {
  int from_edge = MIN(unit, cuts.n_units - 1 - unit);
  int spare = cuts.n_cells - cuts.length;
  int start = MIN((int)lround((double)from_edge * cuts.n_cells / cuts.n_units), spare / 2);
  return unit == from_edge ? start : spare - start;
}

typedef struct {
  Cuts across, down;
  int depth; /* nodes a cell */
} Patches;

static Patches patches_of_pixels(CasSheetLayout layout, int sheet) {
  int length = layout.patch + (sheet > 0 ? 4 : 0);
  return (Patches){cut_pixels(layout.image.width, cas_sheet_side(sheet), length),
                   cut_pixels(layout.image.height, cas_sheet_side(sheet), length),
                   layout.image.channels};
}

static Patches patches_of_first_sheet(CasSheetLayout layout) {
  Cuts cuts = {CAS_FIRST_SHEET_SIDE, CAS_LATER_SHEET_SIDE, layout.patch - 2};
  return (Patches){cuts, cuts, 1};
}

static int size_of(Patches patches) {
  return patches.across.length * patches.down.length * patches.depth;
}

static int count_sources(CasSheetLayout layout, int sheet) {
  return size_of(patches_of_pixels(layout, sheet)) +
         (sheet > 0 ? size_of(patches_of_first_sheet(layout)) + sheet - 1 : 0);
}

/* Returns the place after the last one listed. */
static int *list_patch(int *sources, Patches patches, int unit, int first_node) {
  int left = first_cell(patches.across, unit % patches.across.n_units);
  int top = first_cell(patches.down, unit / patches.across.n_units);
  for (int y = top; y < top + patches.down.length; y++)
    for (int i = 0; i < patches.across.length * patches.depth; i++)
      *sources++ = first_node + (y * patches.across.n_cells + left) * patches.depth + i;
  return sources;
}

static void tie_mirror_images(CasNetwork *network, Patches patches) {
  const CasGroup *sheet = &network->groups[network->n_groups - 1];
  int side = patches.across.n_units;
  int width = patches.across.length;
  for (int unit = 0; unit < sheet->n_units; unit++) {
    int partner = unit + side - 1 - 2 * (unit % side);
    int own = sheet->first_weight + unit * cas_group_stride(*sheet) + 1;
    int other = sheet->first_weight + partner * cas_group_stride(*sheet) + 1;
    for (int i = 0; partner < unit && i < size_of(patches); i++) {
      int x = i / patches.depth % width;
      cas_network_tie(network, own + i, other + i + (width - 1 - 2 * x) * patches.depth);
    }
  }
}

static void add_sheet(CasNetwork *network, CasSheetLayout layout) {
  int sheet = network->n_groups;
  int n_units = cas_sheet_side(sheet) * cas_sheet_side(sheet);
  int n_sources = count_sources(layout, sheet);
  Patches pixels = patches_of_pixels(layout, sheet);
  g_autofree int *sources = g_new(int, (gsize)n_units *n_sources);
  int *next = sources;
  for (int unit = 0; unit < n_units; unit++) {
    next = list_patch(next, pixels, unit, 0);
    if (sheet > 0)
      next = list_patch(next, patches_of_first_sheet(layout), unit, network->n_inputs);
    for (int earlier = 1; earlier < sheet; earlier++)
      *next++ = network->groups[earlier].first_node + unit;
  }
  cas_network_add_listed(network, n_units, CAS_ACTIVATION_TANH, n_sources, sources);
  if (layout.is_symmetric)
    tie_mirror_images(network, pixels);
}

CasNetwork *cas_sheets_grow(const CasNetwork *smaller, CasSheetLayout layout, int n_outputs,
                            CasActivation output_activation) {
  int n_inputs = layout.image.width * layout.image.height * layout.image.channels;
  CasNetwork *network = cas_network_new(n_inputs, n_outputs);
  while (network->n_groups < (smaller ? smaller->n_groups : 1))
    add_sheet(network, layout);
  cas_network_add_group(network, n_outputs, output_activation, n_inputs,
                        network->n_nodes - n_inputs);
  if (!smaller)
    return network;

  const CasGroup *outputs = &smaller->groups[smaller->n_groups - 1];
  memcpy(network->weights, smaller->weights, outputs->first_weight * sizeof(float));
  for (int o = 0; o < n_outputs; o++)
    memcpy(cas_network_weights_into(network, network->n_nodes - n_outputs + o),
           cas_network_weights_into(smaller, outputs->first_node + o),
           cas_group_stride(*outputs) * sizeof(float));
  return network;
}

double cas_sheets_count_weights(CasSheetLayout layout, int n_later, int n_outputs) {
  double count = n_outputs;
  for (int sheet = 0; sheet <= n_later; sheet++)
    count += cas_sheet_side(sheet) * cas_sheet_side(sheet) *
             (1.0 + count_sources(layout, sheet) + n_outputs);
  return count;
}

gboolean cas_network_has_sheets(const CasNetwork *network) {
  int n_sheets = network->n_groups - 1;
  gboolean has = n_sheets > 0 && network->weights && !network->members;
  for (int s = 0; has && s < n_sheets; s++) {
    const CasGroup *sheet = &network->groups[s];
    has = sheet->first_source == CAS_LISTED && sheet->activation == CAS_ACTIVATION_TANH &&
          sheet->n_units == cas_sheet_side(s) * cas_sheet_side(s);
  }
  return has && network->groups[n_sheets].n_units == network->n_outputs &&
         network->groups[n_sheets].first_source == network->n_inputs &&
         network->groups[n_sheets].n_sources == cas_network_hidden_units(network);
}
