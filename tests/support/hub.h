#pragma once

/* A server on this computer that stands in for the Hugging Face hub. Like the hub, it first
 * redirects. HF_ENDPOINT names it, for this process and its children. */

#include <gio/gio.h>

typedef enum {
  CAS_HUB_SERVES,
  CAS_HUB_CUTS_OFF,     /* after half of the file */
  CAS_HUB_STALLS,       /* after half of it, until the client hangs up */
  CAS_HUB_LACKS,        /* with status 404 */
  CAS_HUB_LEADS_ASTRAY, /* to a file: address */
  CAS_HUB_IS_CLOSED,    /* its port takes no connection */
} CasHubManner;

typedef struct CasTestHub CasTestHub;

/* It has the same file in every repository. */
CasTestHub *cas_test_hub_new(CasHubManner manner, GBytes *file);
void cas_test_hub_free(CasTestHub *hub);

/* The path of the next request, for g_free(). Without `waits`, NULL if there has been none. */
char *cas_test_hub_request(CasTestHub *hub, gboolean waits);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasTestHub, cas_test_hub_free)
