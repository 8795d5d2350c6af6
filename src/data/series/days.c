#include "data/series/days.h"

#include "data/typing/date.h"

#define DAYS_TO_1970 719163 /* as GDate counts them */
#define FIRST_DAY (1 - DAYS_TO_1970)
#define LAST_DAY 2932896

static double within_calendar(double days) {
  return fmax(FIRST_DAY, fmin(days, LAST_DAY));
}

double cas_month_of(double days) {
  GDate date;
  g_date_clear(&date, 1);
  g_date_set_julian(&date, (guint32)(within_calendar(days) + DAYS_TO_1970));
  return 12.0 * (g_date_get_year(&date) - 1970) + g_date_get_month(&date) - 1;
}

double cas_month_start(double month) {
  int since_year_0 = (int)fmax(12, fmin(month + 12 * 1970, 12 * 9999 + 11));
  double days = 0;
  cas_date_of(since_year_0 / 12, since_year_0 % 12 + 1, 1, &days);
  return days;
}

GDateTime *cas_moment(double days) {
  g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
  return g_date_time_add(epoch, llround(within_calendar(days) * CAS_DAY_SECONDS * 1000) * 1000);
}
