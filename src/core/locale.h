#pragma once

/* For main(): adopts the user's locale and finds the translations. */
void cas_locale_init(void);
