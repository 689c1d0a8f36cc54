#include "app/window/viewstate.h"
