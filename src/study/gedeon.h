#pragma once

#include "study/papers/gedeon.h"
