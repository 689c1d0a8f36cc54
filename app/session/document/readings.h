#pragma once

#include "views/controls/edit.h"

#include <QString>

#include <vector>

namespace coalescope {

struct Workspace;

/// One of two ways to read an input whose meaning is in doubt.
struct Reading {
    QString taken; ///< a sentence
    Edit change; ///< to the other one; its name suits a button
};

/// The doubtful readings behind what is on show.
std::vector<Reading> readingsOf(const Workspace& workspace);

} // namespace coalescope
