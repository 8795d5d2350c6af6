#include "core/locale.h"

#include "core/places.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

void cas_locale_init(void) {
  (void)setlocale(LC_ALL, "");
  /* With no locale set, messages would lose their quotation marks and users' names their accents.
   */
  if (g_strcmp0(setlocale(LC_CTYPE, NULL), "C") == 0)
    (void)setlocale(LC_CTYPE, "C.UTF-8");
  g_autofree char *catalogues = cas_place_of("po", CAS_LOCALE_DIR);
  bindtextdomain(GETTEXT_PACKAGE, catalogues);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}
