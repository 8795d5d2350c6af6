#pragma once

/* Streams an XML entry of a workbook through GMarkup. Names are given without their prefixes. */

#include "data/formats/reading.h"

typedef struct {
  const char *name;
  int depth;                    /* 1 for the root */
  const char *text;             /* what came since the tag before */
  const char **names, **values; /* a start tag's attributes */
} CasXmlTag;

typedef gboolean CasXmlVisit(gpointer data, const CasXmlTag *tag, GError **error);

typedef struct {
  CasXmlVisit *start;
  CasXmlVisit *end;     /* may be NULL */
  guint64 limit;        /* on the unpacked bytes; 0 for the usual one */
  const gboolean *done; /* may be NULL; once it is set, the rest need not be read */
} CasXmlHandler;

gboolean cas_xml_parse(const CasReading *reading, const char *entry, CasXmlHandler handler,
                       gpointer data, GError **error);

/* "" if it is absent. The name may have a prefix, which must then match too. */
const char *cas_xml_attribute(const CasXmlTag *tag, const char *name);

/* An attribute as a whole number up to G_MAXINT; 0 if it is absent. */
int cas_xml_count(const CasXmlTag *tag, const char *name);

static inline gboolean cas_xml_is(const CasXmlTag *tag, const char *name) {
  return g_str_equal(tag->name, name);
}
