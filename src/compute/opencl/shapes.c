#include "compute/opencl/shapes.h"

#define NARROW(w, i, d, r, t)                                                                      \
  { #w "x" #i "x" #d, (i)> 1, w, .items = (i), .depth = (d), .run = (r), .team = (t) }

#define STAGED(d, a, h, s, deep, rows, full)                                                       \
  {                                                                                                \
    "staged-" #d "x" #a "-" #h "x" #s "-" #deep "-" #full, TRUE, 4,                                \
        .down = (d), .across = (a), .height = (h), .strips = (s), .slab = (deep),                  \
        .row_items = (rows), .fill = (full)                                                        \
  }

#define DIRECT(w, h, s)                                                                            \
  {                                                                                                \
    "direct-" #w "-" #h "x" #s, FALSE, w, .down = 8, .across = 2, .height = (h), .strips = (s),    \
                                          .row_items = 1                                           \
  }

/* Within each kind, the likelier come first. */
static const CasClShape narrow_shapes[] = {
    NARROW(2, 64, 2, 2, 8),
    NARROW(2, 128, 1, 1, 8),
    NARROW(4, 64, 1, 1, 4),
    NARROW(2, 256, 1, 1, 16),
    NARROW(2, 32, 2, 2, 4),
    NARROW(2, 16, 2, 2, 4),
    NARROW(16, 1, 32, 4, 1),
    NARROW(16, 1, 16, 4, 1),
    NARROW(8, 1, 32, 2, 1),
    NARROW(4, 1, 32, 2, 1),
    {0},
};

static const CasClShape wide_shapes[] = {
    STAGED(16, 16, 8, 2, 8, 64, 2),
    STAGED(16, 16, 4, 1, 16, 64, 4),
    STAGED(16, 8, 8, 2, 8, 64, 4),
    STAGED(16, 16, 8, 1, 16, 64, 1),
    STAGED(8, 8, 8, 2, 8, 64, 8),
    STAGED(4, 4, 4, 1, 8, 16, 2),
    DIRECT(16, 6, 4),
    DIRECT(16, 4, 4),
    DIRECT(8, 4, 2),
    DIRECT(8, 3, 3),
    DIRECT(4, 4, 2),
    {0},
};

#define COLUMNS(i)                                                                                 \
  { "columns-" #i, (i) > 1, (i) > 1 ? 4 : 16, .items = (i), .row_items = (i) }

static const CasClShape general_shapes[] = {COLUMNS(64), COLUMNS(16), COLUMNS(1), {0}};

static const CasClShape *shapes_of(CasPath path) {
  return path == CAS_PATH_GENERAL ? general_shapes
         : path == CAS_PATH_WIDE  ? wide_shapes
                                  : narrow_shapes;
}

static gboolean fits(const CasClShape *shape, const CasClTraits *traits) {
  int items = MAX(shape->items, shape->is_staged ? shape->down * shape->across : 1);
  int slab_floats = shape->slab * (shape->down * shape->height +
                                   (shape->across * shape->strips + 2) * shape->width);
  return items <= traits->max_items &&
         (!shape->is_staged ||
          (int)sizeof(float) * MAX(slab_floats, 8 * items) <= traits->local_bytes);
}

static int unlikelihood(const CasClShape *shape, const CasClTraits *traits) {
  int misfit = shape->is_staged ? 0 : ABS(shape->width - traits->vector_width);
  return misfit + (shape->is_staged != traits->has_local_memory ? 100 : 0);
}

static int compare_shapes(gconstpointer a, gconstpointer b, gpointer traits) {
  return unlikelihood(*(const CasClShape *const *)a, traits) -
         unlikelihood(*(const CasClShape *const *)b, traits);
}

const CasClShape **cas_cl_shapes_for(CasPath path, const CasClTraits *traits) {
  GPtrArray *shapes = g_ptr_array_new();
  for (const CasClShape *shape = shapes_of(path); shape->name; shape++)
    if (fits(shape, traits))
      g_ptr_array_add(shapes, (gpointer)shape);
  g_ptr_array_sort_with_data(shapes, compare_shapes, (gpointer)traits);
  g_ptr_array_add(shapes, NULL);
  return (const CasClShape **)g_ptr_array_free(shapes, FALSE);
}

const CasClShape *cas_cl_shape_find(CasPath path, const char *name) {
  for (const CasClShape *shape = shapes_of(path); shape->name; shape++)
    if (g_strcmp0(shape->name, name) == 0)
      return shape;
  return NULL;
}

char *cas_cl_shape_defines(CasPath path, const CasClShape *shape) {
  if (path == CAS_PATH_GENERAL)
    return g_strdup_printf("-DWIDTH=%d -DROW_ITEMS=%d", shape->width, shape->row_items);
  if (path == CAS_PATH_NARROW)
    return g_strdup_printf("-DWIDTH=%d -DITEMS=%d -DDEPTH=%d -DRUN=%d -DTEAM=%d", shape->width,
                           shape->items, shape->depth, shape->run, shape->team);
  return g_strdup_printf("-DWIDTH=%d -DDOWN=%d -DACROSS=%d -DHEIGHT=%d -DSTRIPS=%d -DSLAB=%d "
                         "-DROW_ITEMS=%d",
                         shape->width, shape->down, shape->across, shape->height, shape->strips,
                         shape->slab, shape->row_items);
}
