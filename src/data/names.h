#pragma once

/* What a column's name says, word by word. */

#include <glib.h>

/* The words of a name in lower case and without accents, less any unit in brackets: "salePrice2
 * ($)" gives sale, price and 2. */
GStrv cas_name_words(const char *name);

/* In a `list`, every word has a space on either side. */
gboolean cas_word_is_in(const char *word, const char *list);
gboolean cas_any_word_is_in(GStrv words, const char *list);

/* Whether the name is just one word of the list. */
gboolean cas_name_is_in(GStrv words, const char *list);

/* Words that several rules go by, in English and the commonest other languages. */
#define CAS_YEAR_WORDS " year yr jahr annee ano anio anno jaar rok год 年 年份 "
#define CAS_MONTH_WORDS " month mnth monat mois mes mese maand месяц 月 "
#define CAS_DAY_WORDS " day tag jour dia giorno dag день 日 "
#define CAS_DATE_WORDS " date datetime timestamp datum fecha дата 日期 "
