#pragma once

#include "model/analysis/bankmap.h"
#include "views/figures/request/picture.h"
#include "views/scene/page.h"

#include <QSizeF>

#include <vector>

namespace coalescope {

/// The arrays side by side, with its bank in each cell, and below each the lanes that meet in a bank.
Scene composeBankMaps(const std::vector<BankMap>& maps, const PictureState& state, const FigureParts& parts,
                      const Theme& theme, const QSizeF& room);

} // namespace coalescope
