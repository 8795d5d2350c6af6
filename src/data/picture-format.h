#pragma once

#include "core/dataset.h"

/* How a picture becomes numbers. Reference-counted and never changed once shared. */
typedef struct {
  CasImageShape shape; /* that it is brought to */
  char *features;      /* the pretrained network's name, or its file; NULL for the pixels */
  char *checksum;      /* that network's SHA-256, in hexadecimal */
  int n_values;        /* pixels times channels, or features */
  char *column;        /* that names the files; NULL for an array of pictures */
} CasPictureFormat;

CasPictureFormat *cas_picture_format_new(void);
CasPictureFormat *cas_picture_format_ref(CasPictureFormat *format);
void cas_picture_format_unref(CasPictureFormat *format);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPictureFormat, cas_picture_format_unref)
