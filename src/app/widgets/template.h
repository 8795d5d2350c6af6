#pragma once

/* The resource of a file in ui/, such as CAS_UI("data/data-page"). */
#define CAS_UI(name) "/org/cascadelab/CascadeLab/" name ".ui"
