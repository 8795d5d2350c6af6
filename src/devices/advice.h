#pragma once

/* What to install or set for a GPU that no OpenCL driver offers. */

#include <glib.h>

#define CAS_PCI_DEVICES "/sys/bus/pci/devices"

/* Sentences on the display controllers in that folder; NULL if it has none of a known maker. */
char *cas_advise_on_gpus(const char *pci_folder);
