#pragma once

/* A model in a form that runs without Cascade Lab. */

#include "model/model.h"

#define CAS_USUAL_PREFIX "model"

typedef struct {
  const char *id;
  const char *label; /* untranslated */
  const char *extension;
  /* `prefix` is an identifier: it starts the names in C, and names an ONNX graph. */
  GBytes *(*render)(const CasModel *model, const char *prefix, GError **error);
} CasModelFormat;

/* The registry; NULL past the last. */
const CasModelFormat *cas_model_format_at(int index);

/* By its id or, with a NULL id, by the extension of `path`. */
const CasModelFormat *cas_model_format_find(const char *id, const char *path, GError **error);

/* Fails, saying why, for a model that no format can hold. */
gboolean cas_model_check_export(const CasModel *model, GError **error);

/* What the user must know about that format's file of this model; or NULL. */
const char *cas_model_export_note(const CasModel *model, const CasModelFormat *format);

/* The write is atomic. */
gboolean cas_model_export(const CasModel *model, const CasModelFormat *format, const char *prefix,
                          const char *path, GError **error);

/* What the number that is passed for a field counts, untranslated; empty if that is not known. */
const char *cas_export_unit(const CasField *field);

GBytes *cas_model_to_c(const CasModel *model, const char *prefix, GError **error);
GBytes *cas_model_to_onnx(const CasModel *model, const char *prefix, GError **error);
