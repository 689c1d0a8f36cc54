#pragma once

#include "model/scenario/scenario.h"

#include <QString>

#include <functional>

namespace coalescope {

/// A change that a widget asks for. Widgets never change the scenario themselves.
struct Edit {
    QString name; ///< as in "Undo <name>"
    std::function<void(Scenario&)> apply;
    QString gesture; ///< edits in a row that share one are a single undo step
};

/// A gesture that no earlier edit has, for the start of a drag.
inline QString newGesture()
{
    static quint64 count = 0;
    return QString::number(++count);
}

} // namespace coalescope
