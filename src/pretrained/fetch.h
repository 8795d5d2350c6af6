#pragma once

/* Downloading weights. Nothing else in the program uses the network. */

#include "pretrained/catalogue.h"

#include <gio/gio.h>

/* Called on the downloading thread, several times a second, with a fraction from 0 to 1. */
typedef void (*CasFetchProgress)(double fraction, gpointer data);

/* On the Hugging Face hub, or on the server that $HF_ENDPOINT names. */
char *cas_pretrained_address(const CasPretrained *pretrained);

/* Blocks until the weights are at cas_pretrained_path(), and does nothing if they are there and
 * sound. A failure leaves the folder as it was; a cancelled download gives G_IO_ERROR_CANCELLED.
 * `progress` and `cancellable` may be NULL. */
gboolean cas_pretrained_fetch(const CasPretrained *pretrained, CasFetchProgress progress,
                              gpointer data, GCancellable *cancellable, GError **error);
