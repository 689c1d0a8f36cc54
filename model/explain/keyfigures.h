#pragma once

#include "model/memory/service.h"

namespace coalescope {

struct KeyFigure {
    std::string name;
    std::string actual;
    std::string ideal;
    bool poor = false;
};

/// The three or four numbers that sum a request up, each beside its ideal.
std::vector<KeyFigure> keyFiguresOf(const Service& service);

} // namespace coalescope
