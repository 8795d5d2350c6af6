#pragma once

#include <adwaita.h>

G_DECLARE_FINAL_TYPE(CasApplication, cas_application, CAS, APPLICATION, AdwApplication)

CasApplication *cas_application_new(void);
