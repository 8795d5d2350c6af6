#pragma once

/* The pretrained networks that are known by name, and where their weights are kept. */

#include <glib.h>

typedef struct {
  const char *name;       /* what --features takes */
  const char *title;      /* as in "ResNet-18" */
  const char *repository; /* on the Hugging Face hub */
  const char *licence;
  gsize size;           /* of the file, in bytes */
  const char *checksum; /* its SHA-256, in hexadecimal */
  int n_features;
} CasPretrained;

/* NULL past the last. The first is the one to recommend. */
const CasPretrained *cas_pretrained_at(int index);

/* By name or title, in any letter case, or by checksum; NULL if there is none. */
const CasPretrained *cas_pretrained_find(const char *name);

/* Their names, with commas between. */
char *cas_pretrained_names(void);

/* $CASCADE_LAB_WEIGHTS, or else a folder among the user's data. */
char *cas_pretrained_folder(void);
char *cas_pretrained_path(const CasPretrained *pretrained);

/* Whether a file of the right size is there. This does not read it. */
gboolean cas_pretrained_is_there(const CasPretrained *pretrained);

gboolean cas_pretrained_remove(const CasPretrained *pretrained, GError **error);
