#include "run/encoder-cache.h"

#include "core/parallel.h"

#define WAIT_MICROSECONDS 50000

typedef struct {
  CasNetwork *encoder; /* NULL while it is being trained */
  GArray *curve;
} Entry;

struct CasEncoderCache {
  GMutex lock;
  GCond settled;
  GHashTable *entries;
  int count;
};

static void free_entry(gpointer data) {
  Entry *entry = data;
  g_clear_pointer(&entry->encoder, cas_network_unref);
  g_clear_pointer(&entry->curve, g_array_unref);
  g_free(entry);
}

CasEncoderCache *cas_encoder_cache_new(void) {
  CasEncoderCache *cache = g_atomic_rc_box_new0(CasEncoderCache);
  g_mutex_init(&cache->lock);
  g_cond_init(&cache->settled);
  cache->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry);
  return cache;
}

CasEncoderCache *cas_encoder_cache_ref(CasEncoderCache *cache) {
  return g_atomic_rc_box_acquire(cache);
}

static void clear_cache(gpointer data) {
  CasEncoderCache *cache = data;
  g_hash_table_unref(cache->entries);
  g_mutex_clear(&cache->lock);
  g_cond_clear(&cache->settled);
}

void cas_encoder_cache_unref(CasEncoderCache *cache) {
  g_atomic_rc_box_release_full(cache, clear_cache);
}

int cas_encoder_cache_count(CasEncoderCache *cache) {
  CAS_LOCK_SCOPE(&cache->lock);
  return cache->count;
}

CasClaim cas_encoder_cache_claim(CasEncoderCache *cache, const char *key, CasNetwork **encoder,
                                 GArray **curve) {
  CAS_LOCK_SCOPE(&cache->lock);
  const Entry *entry = g_hash_table_lookup(cache->entries, key);
  if (!entry) {
    g_hash_table_insert(cache->entries, g_strdup(key), g_new0(Entry, 1));
    return CAS_CLAIM_YOURS;
  }
  if (!entry->encoder) {
    g_cond_wait_until(&cache->settled, &cache->lock, g_get_monotonic_time() + WAIT_MICROSECONDS);
    return CAS_CLAIM_TAKEN;
  }
  *encoder = cas_network_ref(entry->encoder);
  *curve = g_array_ref(entry->curve);
  return CAS_CLAIM_READY;
}

void cas_encoder_cache_settle(CasEncoderCache *cache, const char *key, CasNetwork *encoder,
                              GArray *curve) {
  CAS_LOCK_SCOPE(&cache->lock);
  Entry *entry = g_hash_table_lookup(cache->entries, key);
  if (encoder)
    *entry = (Entry){cas_network_ref(encoder), g_array_copy(curve)};
  else
    g_hash_table_remove(cache->entries, key);
  cache->count += encoder != NULL;
  g_cond_broadcast(&cache->settled);
}
