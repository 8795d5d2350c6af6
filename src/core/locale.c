#include "core/locale.h"

#include <glib/gi18n-lib.h>
#include <locale.h>

void cas_locale_init(void) {
  (void)setlocale(LC_ALL, "");
  /* With no locale set, messages would lose their quotation marks and users' names their accents.
   */
  if (g_strcmp0(setlocale(LC_CTYPE, NULL), "C") == 0)
    (void)setlocale(LC_CTYPE, "C.UTF-8");
  bindtextdomain(GETTEXT_PACKAGE, CAS_LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);
}
