#pragma once

/* Lets runs that would train the same encoder share one. Thread-safe and reference-counted. */

#include "network/network.h"

typedef struct CasEncoderCache CasEncoderCache;

CasEncoderCache *cas_encoder_cache_new(void);
CasEncoderCache *cas_encoder_cache_ref(CasEncoderCache *cache);
void cas_encoder_cache_unref(CasEncoderCache *cache);

/* How many encoders have been put in. */
int cas_encoder_cache_count(CasEncoderCache *cache);

typedef enum {
  CAS_CLAIM_READY, /* the encoder and its curve are given, with new references */
  CAS_CLAIM_YOURS, /* train it, and then call cas_encoder_cache_settle() whatever happens */
  CAS_CLAIM_TAKEN, /* another run is still training it, after a short wait; ask again */
} CasClaim;

CasClaim cas_encoder_cache_claim(CasEncoderCache *cache, const char *key, CasNetwork **encoder,
                                 GArray **curve);

/* A NULL encoder gives the claim up. */
void cas_encoder_cache_settle(CasEncoderCache *cache, const char *key, CasNetwork *encoder,
                              GArray *curve);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasEncoderCache, cas_encoder_cache_unref)
