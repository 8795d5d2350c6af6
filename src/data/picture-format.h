#pragma once

#include "core/dataset.h"
#include "core/json.h"

#define CAS_USUAL_PICTURE_SIDE 32
#define CAS_MAX_FEATURES_SIDE 1024 /* of what a pretrained network is given */

/* How a picture becomes numbers. Reference-counted and never changed once shared. */
typedef struct {
  CasImageShape shape; /* that it is brought to */
  char *features;      /* the pretrained network's name, or its file; NULL for the pixels */
  char *checksum;      /* that network's SHA-256, in hexadecimal */
  int n_values;        /* pixels times channels, or features */
  float black, white;  /* the range of its pixels' values, and of an array's: 0 and 255 for files */
  char *column;        /* that names the files; NULL for an array of pictures */
} CasPictureFormat;

CasPictureFormat *cas_picture_format_new(void);
CasPictureFormat *cas_picture_format_copy(const CasPictureFormat *format);
CasPictureFormat *cas_picture_format_ref(CasPictureFormat *format);
void cas_picture_format_unref(CasPictureFormat *format);

/* Such as "32 × 32 grey pixels", or "512 features of resnet18". */
char *cas_picture_format_describe(const CasPictureFormat *format);

/* The member "pictures" of the open object. NULL is written as no member, and read so. */
void cas_picture_format_write(const CasPictureFormat *format, JsonBuilder *json);
CasPictureFormat *cas_picture_format_read(CasJsonReader *json, JsonObject *object);

/* Whether a file's name ends as those of pictures do. */
gboolean cas_is_picture_name(const char *name);

/* Those endings, with their dots; NULL past the last. */
const char *cas_picture_extension(int index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPictureFormat, cas_picture_format_unref)
