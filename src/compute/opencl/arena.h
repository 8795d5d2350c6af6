#pragma once

/* One buffer that holds the rows of all narrow runs on a device, so that one launch can reach them
 * all. Places and lengths are in bytes. Failures are left with the queue. */

#include "compute/opencl/queue.h"

typedef struct {
  gsize at, size;
} CasStretch;

typedef struct {
  CasClBuffer buffer;
  GArray *taken; /* CasStretch, in order */
} CasArena;

void cas_arena_clear(CasArena *arena, CasClQueue *queue);

/* The buffer may be another afterwards, with the same contents. A size of 0 means failure. */
CasStretch cas_arena_take(CasArena *arena, CasClQueue *queue, gsize size);
void cas_arena_give_back(CasArena *arena, CasStretch stretch);
