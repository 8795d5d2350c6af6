#pragma once

/* Streams an XML entry of a workbook through GMarkup. Names are given without their prefixes. */

#include "data/formats/reading.h"

typedef struct {
  const char **names;
  const char **values;
} CasXmlAttributes;

typedef struct {
  void (*start)(gpointer data, const char *element, const CasXmlAttributes *attributes);
  /* May be NULL. `text` is what came since the last tag. */
  gboolean (*end)(gpointer data, const char *element, const char *text, GError **error);
} CasXmlHandler;

gboolean cas_xml_parse(const CasReading *reading, const char *entry, CasXmlHandler handler,
                       gpointer data, GError **error);

/* "" if it is absent. */
const char *cas_xml_attribute(const CasXmlAttributes *attributes, const char *name);

/* Appends a piece of a cell's text, in which _x000D_ and the like stand for characters. */
gboolean cas_xml_append_text(GString *cell, const char *text, GError **error);
