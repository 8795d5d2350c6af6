#include "compute/opencl/arena.h"

#include "core/error.h"

/* Of any vector, and of a GPU's memory transactions. */
#define ALIGNMENT 128

void cas_arena_clear(CasArena *arena, CasClQueue *queue) {
  cas_cl_context_claim(queue->context, -(gssize)arena->buffer.size);
  cas_cl_queue_release(queue, &arena->buffer);
  g_clear_pointer(&arena->taken, g_array_unref);
}

static gboolean grow_to(CasArena *arena, CasClQueue *queue, gsize size) {
  CasClBuffer *buffer = &arena->buffer;
  gssize more = (gssize)(size - buffer->size);
  if (!cas_cl_context_claim(queue->context, more))
    return FALSE;
  cl_mem grown = cas_cl_queue_try_buffer(queue, size, NULL);
  if (!grown) {
    cas_cl_context_claim(queue->context, -more);
    return FALSE;
  }
  cas_cl_queue_copy(queue, grown, 0, buffer->memory, 0, buffer->size);
  cas_cl_queue_release(queue, buffer);
  *buffer = (CasClBuffer){grown, size};
  return TRUE;
}

CasStretch cas_arena_take(CasArena *arena, CasClQueue *queue, gsize size) {
  if (!arena->taken)
    arena->taken = g_array_new(FALSE, FALSE, sizeof(CasStretch));
  CasStretch stretch = {0, (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT};
  const CasStretch *taken = (const CasStretch *)arena->taken->data;
  guint place = 0;
  for (; place < arena->taken->len && stretch.at + stretch.size > taken[place].at; place++)
    stretch.at = taken[place].at + taken[place].size;
  gsize end = stretch.at + stretch.size;
  if (end <= arena->buffer.size || grow_to(arena, queue, end + arena->buffer.size / 2) ||
      grow_to(arena, queue, end)) {
    g_array_insert_val(arena->taken, place, stretch);
    return stretch;
  }
  g_autofree char *needed = g_format_size(end);
  if (!queue->failure)
    cas_error_set(&queue->failure, CAS_ERROR_DEVICE,
                  _("The OpenCL device has no room for %s of rows."), needed);
  return (CasStretch){0};
}

void cas_arena_give_back(CasArena *arena, CasStretch stretch) {
  for (guint i = 0; stretch.size > 0 && i < arena->taken->len; i++)
    if (g_array_index(arena->taken, CasStretch, i).at == stretch.at)
      g_array_remove_index(arena->taken, i);
}
