#pragma once

#include <adwaita.h>

#define CAS_APPLICATION_ID "org.cascadelab.CascadeLab"
#define CAS_UI(name) "/org/cascadelab/CascadeLab/" name ".ui"

G_DECLARE_FINAL_TYPE(CasApplication, cas_application, CAS, APPLICATION, AdwApplication)

CasApplication *cas_application_new(void);
