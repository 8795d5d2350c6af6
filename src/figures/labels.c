#include "figures/labels.h"

#include <string.h>

#define ELLIPSIS "…"
/* More characters than this fit in no figure. */
#define MAX_REACH 256
/* What tells a label apart gets this many before its start gets any. */
#define FIRST_REACH 6

typedef struct {
  gunichar *characters;
  glong length;
  gboolean *parts; /* for each: whether another label agrees up to it, and then differs or ends */
} Label;

static void mark_partings(Label *label, const char *text, const char *const *labels, int count) {
  for (int other = 0; other < count; other++) {
    glong shared = 0;
    for (const char *a = text, *b = labels[other]; *a && g_utf8_get_char(a) == g_utf8_get_char(b);
         a = g_utf8_next_char(a), b = g_utf8_next_char(b))
      shared++;
    if (shared < label->length)
      label->parts[shared] = TRUE;
  }
}

/* The first `start` characters, and `reach` of them around each parting: from the start of its
 * word, if that is near. */
static char *abridge(const Label *label, glong start, glong reach) {
  g_autofree gboolean *kept = g_new0(gboolean, label->length + 1);
  for (glong at = 0; at < label->length; at++) {
    kept[at] |= at < start;
    glong first = at;
    while (label->parts[at] && first > MAX(at - reach / 2, 0) &&
           g_unichar_isalnum(label->characters[first - 1]))
      first--;
    for (glong i = first; label->parts[at] && i < MIN(first + reach, label->length); i++)
      kept[i] = TRUE;
  }
  GString *text = g_string_new(NULL);
  for (glong at = 0; at < label->length; at++)
    if (kept[at])
      g_string_append_unichar(text, label->characters[at]);
    else if (at == 0 || kept[at - 1])
      g_string_append(text, ELLIPSIS);
  return g_string_free(text, FALSE);
}

static gboolean fits(CasCanvas *canvas, const char *text, CasTextStyle style) {
  return cas_styled_width(canvas, text, style) <= style.max_width;
}

/* Whether a cut at the end leaves every parting in view, with a few characters after it. */
static gboolean may_end_early(CasCanvas *canvas, const Label *label, CasTextStyle style) {
  glong last = label->length - 1;
  while (last > 0 && !label->parts[last])
    last--;
  g_autofree char *start = abridge(label, last + 4, 0);
  return last == 0 || fits(canvas, start, style);
}

char *cas_shorten_label(CasCanvas *canvas, const char *const *labels, int count, int index,
                        CasTextStyle style) {
  const char *text = labels[index];
  if (style.max_width <= 0 || fits(canvas, text, style))
    return g_strdup(text);
  glong length = 0;
  g_autofree gunichar *characters = g_utf8_to_ucs4_fast(text, -1, &length);
  g_autofree gboolean *parts = g_new0(gboolean, length + 1);
  Label label = {characters, length, parts};
  mark_partings(&label, text, labels, count);
  if (may_end_early(canvas, &label, style))
    return g_strdup(text);
  char *best = NULL;
  for (glong low = 1, high = MIN(length, MAX_REACH); low <= high;) {
    glong reach = (low + high) / 2;
    g_autofree char *shorter = abridge(&label, MAX(reach - FIRST_REACH, 0) / 2, reach);
    if (fits(canvas, shorter, style)) {
      g_free(best);
      best = g_steal_pointer(&shorter);
      low = reach + 1;
    } else {
      high = reach - 1;
    }
  }
  /* Where there is no room for that, a number tells them apart. */
  return best ? best : g_strdup_printf("%d %s", index + 1, text);
}

void cas_draw_label(CasCanvas *canvas, double x, double y, const char *const *labels, int count,
                    int index, CasTextStyle style) {
  g_autofree char *text = cas_shorten_label(canvas, labels, count, index, style);
  cas_draw_text(canvas, x, y, text, style);
}
