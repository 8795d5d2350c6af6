#pragma once
#include <stdio.h>
#include <stdlib.h>
#define T(name, value) (getenv("T_" name) ? atof(getenv("T_" name)) : (value))
